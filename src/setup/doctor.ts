// Looks over what a verdict depends on, and runs none of the user's checks.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { configuredChecks, type NamedCheck } from '../checks/select.ts';
import { wasUnreadable } from '../checks/unreadable.ts';
import type { Config } from '../contract/config.ts';
import { errnoOf, messageOf } from '../contract/errors.ts';
import { CONFIG_PATH } from '../contract/fence.ts';
import type { Host } from '../contract/host.ts';
import { LIMITS } from '../contract/limits.ts';
import { ECOSYSTEMS } from '../ecosystems/index.ts';
import { mainCheckout, openRepository, type Repository } from '../git/repository.ts';
import { git } from '../git/run.ts';
import { hosts } from '../hosts/registry.ts';
import { UNREADABLE } from '../render/check-runs.ts';
import { configFilesIn, loadConfig } from '../settings/config.ts';
import { probeWriting, stateFolder } from '../store/files.ts';
import { lastHeartbeat } from '../store/heartbeat.ts';
import { givenUpAt } from '../store/slow-baseline.ts';
import { isOnPath } from '../system/executables.ts';
import { PLUGIN_ROOT } from '../system/plugin-root.ts';
import { chooseShell, type ShellName } from '../system/shell-choice.ts';
import { runShell } from '../system/shell.ts';

interface Diagnosis {
  subject: string;
  state: 'ok' | 'warning' | 'error';
  /** What was found and, unless all is well, the fix. */
  detail: string;
}

const OLDEST_GIT = '2.31';

export async function doctor(cwd: string): Promise<Diagnosis[]> {
  // The launcher has refused an old Node, and mended a stale build, before this can run.
  const diagnoses: Diagnosis[] = [
    { subject: 'node', state: 'ok', detail: process.version },
    examineBuild(),
  ];
  // An error that is thrown is reported under the subject that was being examined.
  let subject = 'git';
  try {
    diagnoses.push(await examineGit(cwd));
    for (const host of hosts) diagnoses.push(...(await examineVersion(host, cwd)));
    subject = 'repository';
    const repository = await openRepository(cwd);
    diagnoses.push({ subject, state: 'ok', detail: repository.root });
    diagnoses.push(
      examineState(repository),
      ...(await examineHooks(repository)),
      ...examineBaseline(repository),
    );
    subject = 'config';
    const checkout = mainCheckout(repository);
    const config = loadConfig(checkout);
    diagnoses.push(examineConfig(checkout, config), ...examineOtherCommands(config));
    for (const check of configuredChecks(config)) {
      diagnoses.push(await examineCheck(repository, check));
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
  const detail = `current and whole, in ${path.join(PLUGIN_ROOT, 'dist')}`;
  return { subject, state: 'ok', detail };
}

async function examineGit(cwd: string): Promise<Diagnosis> {
  const version = versionIn(await git(cwd, ['version'])) ?? '';
  if (isOlder(version, OLDEST_GIT)) {
    const detail = `${version}. Install ${OLDEST_GIT} or later.`;
    return { subject: 'git', state: 'error', detail };
  }
  return { subject: 'git', state: 'ok', detail: version };
}

/** Nothing for a host that is not on PATH: returnslip also works without one. */
async function examineVersion({ title: subject, setup }: Host, cwd: string): Promise<Diagnosis[]> {
  if (!setup.version || !isOnPath(setup.version.program)) return [];
  const { program, oldest } = setup.version;
  const lines: string[] = [];
  await runShell({
    command: `${program} --version`,
    cwd,
    seconds: 10,
    onLine: (line) => lines.push(line),
  });
  const version = versionIn(lines.find((line) => line.includes(subject)) ?? '');
  if (!version) return [];
  if (!isOlder(version, oldest)) return [{ subject, state: 'ok', detail: version }];
  const detail = `${version} cannot run the plugin's hooks. Update to ${oldest} or later.`;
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

function examineBaseline(repository: Repository): Diagnosis[] {
  const at = givenUpAt(repository);
  if (!at) return [];
  const detail =
    `a turn's baseline took over ${LIMITS.baselineSeconds} s and was given up, last at ` +
    `${at.toISOString()}. Such turns are not checked. Have git ignore large untracked folders, ` +
    `or set main_agent: false in ${CONFIG_PATH}.`;
  return [{ subject: 'turns', state: 'warning', detail }];
}

async function examineHooks(repository: Repository): Promise<Diagnosis[]> {
  const examine = (subject: string, host: Host): Diagnosis => {
    const last = lastHeartbeat(repository, host);
    if (last) return { subject, state: 'ok', detail: `last ran at ${last.toISOString()}` };
    return { subject, state: 'warning', detail: `none has run here. ${host.setup.howToEnable()}` };
  };
  const ofPlugin: Diagnosis[] = [];
  const ofProject: Diagnosis[] = [];
  for (const host of hosts) {
    const { projectFiles } = host.setup;
    if (!projectFiles) ofPlugin.push(examine('hooks', host));
    else if (await projectFiles.areInstalled(repository.root)) {
      ofProject.push(examine(`${host.title} hooks`, host));
    }
  }
  // Someone who has set up another host need not hear that the plugin is unused.
  return [...ofPlugin.filter(({ state }) => state === 'ok' || !ofProject.length), ...ofProject];
}

function examineConfig(checkout: string, config: Config): Diagnosis {
  const subject = 'config';
  const [file, shadowed] = configFilesIn(checkout);
  if (shadowed) {
    const detail = `${file} is read, and ${shadowed} is not. Keep one.`;
    return { subject, state: 'warning', detail };
  }
  if (file && configuredChecks(config).length) return { subject, state: 'ok', detail: file };
  const fix = file ? `Add one to ${file}.` : 'Run `returnslip init`.';
  const detail = `no checks, so a claim of green tests goes unchecked. ${fix}`;
  return { subject, state: 'warning', detail };
}

/** Reports `setup` or a counter only if no shell here can run its command. */
function examineOtherCommands({ setup, counters = {} }: Config): Diagnosis[] {
  const ofCounters = Object.entries(counters).map(([name, { run }]) => ({
    subject: `counter ${name}`,
    command: run,
  }));
  return [{ subject: 'setup', command: setup }, ...ofCounters].flatMap(({ subject, command }) => {
    const start = command === undefined ? undefined : chooseShell({ command });
    if (!start || 'shell' in start) return [];
    return { subject, state: 'error', detail: `${start.refusal}.` };
  });
}

async function examineCheck(repository: Repository, check: NamedCheck): Promise<Diagnosis> {
  const { name, run, cwd = '.', timeout_seconds: seconds = 0 } = check;
  const subject = `check ${name}`;
  const folder = path.resolve(repository.root, cwd);
  const fault = (problem: string): Diagnosis => ({
    subject,
    state: 'error',
    detail: `${problem}, or mend ${CONFIG_PATH}.`,
  });
  if (!existsSync(folder)) return fault(`there is no folder ${cwd}. Make it`);

  const start = chooseShell({ command: run, shell: check.shell });
  if ('refusal' in start) return { subject, state: 'error', detail: `${start.refusal}.` };
  // The first word, after any `NAME=value`.
  const program = /^(?:\w+=\S* +)*([\w./-]+)(?: |$)/.exec(run)?.[1];
  if (program && !(await canFind(program, start.shell, folder))) {
    return fault(`${program} is not on PATH. Install it`);
  }

  const [knownFault] = ECOSYSTEMS.flatMap((ecosystem) => ecosystem.faultIn?.(run, folder) ?? []);
  if (knownFault) return fault(knownFault);
  if (seconds > LIMITS.hookSeconds) {
    const detail =
      `its timeout is ${seconds} s, but a hook ends all checks after ${LIMITS.hookSeconds} s, ` +
      'and the return is then ungraded. Lower it, or grade from a shell.';
    return { subject, state: 'warning', detail };
  }
  if (wasUnreadable(repository, check)) {
    return { subject, state: 'warning', detail: `in its last run, ${UNREADABLE}` };
  }
  return { subject, state: 'ok', detail: `${run} (not run)` };
}

async function canFind(program: string, shell: ShellName, cwd: string): Promise<boolean> {
  // `cd` is built into the shell, and `where` finds only files.
  if (program === 'cd') return true;
  const command = `${shell === 'cmd' ? 'where' : 'command -v'} ${program}`;
  const ending = await runShell({ command, shell, cwd, seconds: 10, onLine: () => {} });
  return ending.kind === 'exited' && ending.status === 0;
}
