// A second checkout of a project can import the first one's code: through an editable install, or
// through the links of a workspace in `node_modules`. Its tests then pass whatever it holds.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { foldersAbove } from '../git/entry.ts';
import { askGit } from '../git/run.ts';
import { locate } from '../system/paths.ts';
import { runShell } from '../system/shell.ts';
import { withPythonShim } from './environment.ts';
import type { CheckRun } from './run.ts';
import { mayRunTests, type NamedCheck } from './select.ts';

const PYTHON_PROJECT = ['pyproject.toml', 'setup.py', 'setup.cfg'];
const COMPILED_SOURCE = /\.(?:c|cc|cpp|cxx|h|hpp|pyx|pxd|rs)$/;

/** The project's other trees, and what is being checked in this one. */
export interface Checkout {
  root: string;
  others: string[];
  changed: string[];
}

/** The variables that make Python use this tree's code. */
export function pointingAt(checkout: Checkout, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const { root, others } = checkout;
  if (!others.length || !isPython(checkout)) return {};
  return withPythonShim({ RETURNSLIP_TREES: [root, ...others].join(path.delimiter) }, env);
}

/** Why a check cannot be made to test this tree's code, if it cannot. */
export async function whyForeign(
  checkout: Checkout,
  check: NamedCheck,
): Promise<string | undefined> {
  const { root, others, changed } = checkout;
  if (!others.length || !isPython(checkout) || !mayRunTests(check.name, check.run)) {
    return undefined;
  }

  if (changed.some((file) => COMPILED_SOURCE.test(file)) && !(await hasExtension(root))) {
    for (const other of others) {
      if (await hasExtension(other)) {
        return `it would import the extension that was built in ${other}`;
      }
    }
  }
  const ownPath = /\bPYTHONPATH=(\S*)/.exec(check.run)?.[1];
  const dropsShim =
    ownPath?.includes('PYTHONPATH') === false || /python\S* -[IE]\b/.test(check.run);
  if (!dropsShim) return undefined;
  const cwd = path.resolve(root, check.cwd ?? '.');
  const named = ownPath?.replace(/["']|\$\{?PWD\}?\/?/g, '').split(path.delimiter) ?? [];
  const foreign = (await importPathOf(cwd))
    .filter((folder) => !/site-packages|lib.python/.test(folder))
    .map((folder) => locate([root, ...others], folder))
    .filter((place) => place !== undefined)
    .filter((place) => place.root !== root)
    .find(
      (place) => !named.some((name) => path.resolve(cwd, name) === path.join(root, place.path)),
    );
  return foreign && `its command sets Python's path, and would import from ${foreign.root}`;
}

function isPython({ root, changed }: Checkout): boolean {
  const folders = new Set(['', ...changed.flatMap(foldersAbove)]);
  return [...folders].some((folder) =>
    PYTHON_PROJECT.some((name) => existsSync(path.join(root, folder, name))),
  );
}

async function hasExtension(root: string): Promise<boolean> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  return /\.(?:so|pyd)\0/.test((await askGit(root, args).catch(() => '')) ?? '');
}

async function importPathOf(cwd: string): Promise<string[]> {
  const folders: string[] = [];
  const command = `python3 -c "import sys; print(*sys.path, sep=chr(10))"`;
  await runShell({ command, cwd, seconds: 10, onLine: (line) => folders.push(line) });
  return folders.filter((folder) => path.isAbsolute(folder));
}

/** A run of another tree's code shows nothing, whether it passed or failed. */
export function doubtForeign(
  runs: CheckRun[],
  checks: NamedCheck[],
  checkout: Checkout,
): Promise<CheckRun[]> {
  return Promise.all(
    runs.map(async (run, at) => ({
      ...run,
      inconclusive: await whyForeign(checkout, checks[at]!),
    })),
  );
}
