// What a check's environment gains and loses. Its command is never changed.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { textIfFile } from '../system/files.ts';
import { PLUGIN_ROOT } from '../system/plugin-root.ts';
import { runProcess } from '../system/process.ts';
import type { CheckRun, Place } from './run.ts';
import { mayRunTests, type NamedCheck } from './select.ts';

/** With one of these set, jest and vitest leave out the files that pass. */
const AGENT_SIGNS = ['CLAUDECODE', 'CLAUDE_CODE', 'AI_AGENT', 'CODEX_SANDBOX', 'CODEX_THREAD_ID'];

/** Has pytest list every test, the failures last. */
const PYTEST_LIST = '-rpxXsfE';

/** The folder of a `sitecustomize.py`, which every Python imports from its path as it starts. */
const PYTHON_SHIM = path.join(PLUGIN_ROOT, 'shims');

export function environmentFor(baseCommit: string | null): NodeJS.ProcessEnv {
  const unset = Object.fromEntries(AGENT_SIGNS.map((name) => [name, undefined]));
  return { ...unset, RETURNSLIP_BASE: baseCommit ?? '' };
}

export function withPythonShim(
  variables: NodeJS.ProcessEnv,
  env: NodeJS.ProcessEnv,
): NodeJS.ProcessEnv {
  const folders = (env.PYTHONPATH ?? process.env.PYTHONPATH)?.split(path.delimiter) ?? [];
  const PYTHONPATH = [...new Set([PYTHON_SHIM, ...folders])].filter(Boolean).join(path.delimiter);
  return { PYTHONPATH, ...variables };
}

/** The same place, with the three runners that name no passing test by default asked to do so. */
export async function verbose({ root, env }: Place, check: NamedCheck): Promise<Place> {
  if (!mayRunTests(check.name, check.run)) return { root, env };
  const cwd = path.resolve(root, check.cwd ?? '.');
  const isIn = (name: string): boolean =>
    [cwd, root].some((folder) => existsSync(path.join(folder, name)));
  const recipes = check.run.includes('make') ? textIfFile(path.join(cwd, 'Makefile')) : '';
  const commands = `${check.run}\n${recipes}`;
  const isGo = isIn('go.mod') || isIn('go.work') || /\bgo test\b/.test(commands);
  const more = {
    PYTEST_ADDOPTS:
      `${env.PYTEST_ADDOPTS ?? process.env.PYTEST_ADDOPTS ?? ''} ${PYTEST_LIST}`.trim(),
    ...(isGo && { GOFLAGS: `${await goFlags(cwd)} -v`.trim() }),
    ...(/\bunittest\b/.test(commands) && withPythonShim({ RETURNSLIP_UNITTEST: 'verbose' }, env)),
  };
  return { root, env: { ...env, ...more } };
}

/** Whether a run failed over what `verbose` added. */
export function choked({ log }: CheckRun): boolean {
  return log.includes(PYTEST_LIST) || log.includes('$GOFLAGS');
}

/** The variable would hide the flags that `go env -w` has saved. */
async function goFlags(cwd: string): Promise<string> {
  let flags = '';
  const onOutput = (text: string, stream: string): void => {
    if (stream === 'stdout') flags += text;
  };
  await runProcess({ command: ['go', 'env', 'GOFLAGS'], cwd, seconds: 10, onOutput });
  return flags.trim() || (process.env.GOFLAGS ?? '');
}
