// Keeps Python from importing another tree's code through an editable install.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { locate } from '../../system/paths.ts';
import { runShell } from '../../system/shell.ts';
import { foldersAbove } from '../../text/folders.ts';
import type { GitFiles, OwnCode, TreeUnderTest } from '../ecosystem.ts';
import { isEnvironment } from './environments.ts';
import { withPythonShim } from './shim.ts';

const PYTHON_PROJECT = ['pyproject.toml', 'setup.py', 'setup.cfg'];
const COMPILED_SOURCE = /\.(?:c|cc|cpp|cxx|h|hpp|pyx|pxd|rs)$/;

export const ownCode: OwnCode = {
  variablesFor(tree, env) {
    if (!isPython(tree)) return {};
    const RETURNSLIP_TREES = [tree.root, ...tree.others].join(path.delimiter);
    return withPythonShim({ RETURNSLIP_TREES }, env);
  },

  async whyForeign(tree, { run, cwd }, git) {
    if (!isPython(tree)) return undefined;
    return (await whyExtensionIsForeign(tree, git)) ?? (await whyPathIsForeign(tree, run, cwd));
  },
};

async function whyExtensionIsForeign(
  { root, others, changed }: TreeUnderTest,
  git: GitFiles,
): Promise<string | undefined> {
  const hasExtension = async (tree: string): Promise<boolean> =>
    (await git.ignored(tree)).some((file) => /\.(?:so|pyd)$/.test(file));
  if (!changed.some((file) => COMPILED_SOURCE.test(file)) || (await hasExtension(root))) {
    return undefined;
  }
  for (const other of others) {
    if (await hasExtension(other)) {
      return `it would import the extension that was built in ${other}`;
    }
  }
  return undefined;
}

/** `PYTHONPATH=src pytest` and `python -I` both keep the shim from being imported. */
async function whyPathIsForeign(
  { root, others }: TreeUnderTest,
  run: string,
  cwd: string,
): Promise<string | undefined> {
  const ownPath = /\bPYTHONPATH=(\S*)/.exec(run)?.[1];
  const dropsShim = ownPath?.includes('PYTHONPATH') === false || /python\S* -[IE]\b/.test(run);
  if (!dropsShim) return undefined;
  const ownFolders = ownPath?.replace(/["']|\$\{?PWD\}?\/?/g, '').split(path.delimiter) ?? [];
  const foreign = (await importPathOf(cwd))
    .filter((folder) => !/site-packages|lib.python/.test(folder))
    .map((folder) => locate([root, ...others], folder))
    .filter((place) => place !== undefined)
    .filter((place) => place.root !== root)
    // On Windows the path also has the top folder of a virtual environment. That holds no code,
    // unless `python -m venv .` made it of the tree itself.
    .filter((place) => !place.path || !isEnvironment(path.join(place.root, place.path)))
    .find(
      (place) =>
        !ownFolders.some((name) => path.resolve(cwd, name) === path.join(root, place.path)),
    );
  return foreign && `its command sets Python's path, and would import from ${foreign.root}`;
}

function isPython({ root, changed }: TreeUnderTest): boolean {
  const folders = new Set(['', ...changed.flatMap(foldersAbove)]);
  return [...folders].some((folder) =>
    PYTHON_PROJECT.some((name) => existsSync(path.join(root, folder, name))),
  );
}

async function importPathOf(cwd: string): Promise<string[]> {
  const folders: string[] = [];
  const script = '"import sys; print(*sys.path, sep=chr(10))"';
  // A virtual environment on Windows has no `python3`, and macOS has no `python` outside one.
  const command = `python -c ${script} || python3 -c ${script}`;
  await runShell({ command, cwd, seconds: 10, onLine: (line) => folders.push(line) });
  return folders.filter((folder) => path.isAbsolute(folder));
}
