// Looks over what a verdict depends on, and runs none of the user's checks.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { configuredChecks, type NamedCheck } from '../checks/select.ts';
import type { HostName } from '../contract/agent.ts';
import type { Config } from '../contract/config.ts';
import { errnoOf, messageOf } from '../contract/errors.ts';
import { CONFIG_PATH } from '../contract/fence.ts';
import { LIMITS } from '../contract/limits.ts';
import { ECOSYSTEMS } from '../ecosystems/index.ts';
import { mainCheckout, openRepository, type Repository } from '../git/repository.ts';
import { git } from '../git/run.ts';
import { isInstalledInCodex } from '../hosts/codex/install.ts';
import { configFilesIn, loadConfig } from '../settings/config.ts';
import { probeWriting, stateFolder } from '../store/files.ts';
import { lastHeartbeat } from '../store/heartbeat.ts';
import { isOnPath } from '../system/on-path.ts';
import { PLUGIN_ROOT } from '../system/plugin-root.ts';
import { runShell } from '../system/shell.ts';

export interface Diagnosis {
  subject: string;
  state: 'ok' | 'warning' | 'error';
  /** What was found and, unless all is well, the fix. */
  detail: string;
}

const OLDEST_GIT = '2.31';
/** An older one ignores a hook's `args`, so no hook runs. */
const OLDEST_CLAUDE = '2.1.139';

export async function doctor(cwd: string): Promise<Diagnosis[]> {
  // The launcher has refused an old Node, and mended a stale build, before this can run.
  const diagnoses: Diagnosis[] = [
    { subject: 'node', state: 'ok', detail: process.version },
    examineBuild(),
  ];
  let subject = 'git';
  try {
    diagnoses.push(await examineGit(cwd), ...(await examineClaude(cwd)));
    subject = 'repository';
    const repository = await openRepository(cwd);
    diagnoses.push({ subject, state: 'ok', detail: repository.root });
    diagnoses.push(examineState(repository), ...examineHooks(repository));
    subject = 'config';
    const checkout = mainCheckout(repository);
    const config = loadConfig(checkout);
    diagnoses.push(examineConfig(checkout, config));
    for (const check of configuredChecks(config)) {
      diagnoses.push(await examineCheck(repository.root, check));
    }
  } catch (error) {
    diagnoses.push({ subject, state: 'error', detail: messageOf(error) });
  }
  return diagnoses;
}

function examineBuild(): Diagnosis {
  const subject = 'build';
  const file = path.join(PLUGIN_ROOT, 'bin', 'build-state.cjs');
  const { mendBundles } = createRequire(file)(file) as { mendBundles: () => void };
  try {
    mendBundles();
  } catch (error) {
    return { subject, state: 'error', detail: `${messageOf(error)}.` };
  }
  return {
    subject,
    state: 'ok',
    detail: `current and whole, in ${path.join(PLUGIN_ROOT, 'dist')}`,
  };
}

async function examineGit(cwd: string): Promise<Diagnosis> {
  const version = versionIn(await git(cwd, ['version'])) ?? '';
  if (isOlder(version, OLDEST_GIT)) {
    return {
      subject: 'git',
      state: 'error',
      detail: `${version}. Install ${OLDEST_GIT} or later.`,
    };
  }
  return { subject: 'git', state: 'ok', detail: version };
}

/** Nothing where there is none: returnslip also works without it. */
async function examineClaude(cwd: string): Promise<Diagnosis[]> {
  const lines: string[] = [];
  if (isOnPath('claude')) {
    await runShell({
      command: 'claude --version',
      cwd,
      seconds: 10,
      onLine: (line) => lines.push(line),
    });
  }
  const version = versionIn(lines.find((line) => line.includes('Claude Code')) ?? '');
  if (!version) return [];
  const subject = 'Claude Code';
  if (!isOlder(version, OLDEST_CLAUDE)) return [{ subject, state: 'ok', detail: version }];
  const detail = `${version} cannot run the plugin's hooks. Update to ${OLDEST_CLAUDE} or later.`;
  return [{ subject, state: 'warning', detail }];
}

function versionIn(text: string): string | undefined {
  return /\d+\.\d+\S*/.exec(text)?.[0];
}

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}

function examineState(repository: Repository): Diagnosis {
  const folder = stateFolder(repository);
  const inner = ['dispatches', 'objects', 'pending', 'jobs'].map((name) => path.join(folder, name));
  const needed = existsSync(folder)
    ? [folder, ...inner.filter(existsSync)]
    : [repository.commonDir];
  for (const each of needed) {
    try {
      probeWriting(each);
    } catch (error) {
      const detail = `cannot write in ${each} (${errnoOf(error)}), so nothing can be recorded. Make it writable.`;
      return { subject: 'state', state: 'error', detail };
    }
  }
  return { subject: 'state', state: 'ok', detail: folder };
}

function examineHooks(repository: Repository): Diagnosis[] {
  const examine = (subject: string, host: HostName, fix: string): Diagnosis => {
    const last = lastHeartbeat(repository, host);
    if (last) return { subject, state: 'ok', detail: `last ran at ${last.toISOString()}` };
    return { subject, state: 'warning', detail: `none has run here. ${fix}` };
  };
  const claude = examine(
    'hooks',
    'claude',
    'Enable the plugin with /plugin in Claude Code, then dispatch an agent.',
  );
  if (!isInstalledInCodex(repository.root)) return [claude];
  const fix = isOnPath('returnslip')
    ? 'Codex skips untrusted hooks in silence. Start `codex` here, and trust them.'
    : 'Put returnslip on PATH. Then start `codex` here, and trust them.';
  // Someone who uses only Codex need not hear of Claude Code.
  return [...(claude.state === 'ok' ? [claude] : []), examine('Codex hooks', 'codex', fix)];
}

function examineConfig(checkout: string, config: Config): Diagnosis {
  const subject = 'config';
  const [file, shadowed] = configFilesIn(checkout);
  if (shadowed) {
    return {
      subject,
      state: 'warning',
      detail: `${file} is read, and ${shadowed} is not. Keep one.`,
    };
  }
  if (file && configuredChecks(config).length) return { subject, state: 'ok', detail: file };
  const fix = file ? `Add one to ${file}.` : 'Run `returnslip init`.';
  return {
    subject,
    state: 'warning',
    detail: `no checks, so a claim of green tests goes unchecked. ${fix}`,
  };
}

async function examineCheck(
  root: string,
  { name, run, cwd = '.', timeout_seconds: seconds = 0 }: NamedCheck,
): Promise<Diagnosis> {
  const subject = `check ${name}`;
  const folder = path.resolve(root, cwd);
  const fault = (problem: string): Diagnosis => ({
    subject,
    state: 'error',
    detail: `${problem}, or mend ${CONFIG_PATH}.`,
  });
  if (!existsSync(folder)) return fault(`there is no folder ${cwd}. Make it`);

  const program = /^(?:\w+=\S* +)*([\w./-]+)(?: |$)/.exec(run)?.[1];
  const lookUp = `${process.platform === 'win32' ? 'where' : 'command -v'} ${program}`;
  // `cd` is no program, which only a POSIX shell overlooks.
  const found =
    program &&
    program !== 'cd' &&
    (await runShell({ command: lookUp, cwd: folder, seconds: 10, onLine: () => {} }));
  if (found && (found.kind !== 'exited' || found.status !== 0)) {
    return fault(`${program} is not on PATH. Install it`);
  }

  const [known] = ECOSYSTEMS.flatMap((ecosystem) => ecosystem.faultIn?.(run, folder) ?? []);
  if (known) return fault(known);
  if (seconds > LIMITS.hookSeconds) {
    const detail =
      `its timeout is ${seconds} s, but a hook ends all checks after ${LIMITS.hookSeconds} s, ` +
      'and the return is then ungraded. Lower it, or grade from a shell.';
    return { subject, state: 'warning', detail };
  }
  return { subject, state: 'ok', detail: `${run} (not run)` };
}
