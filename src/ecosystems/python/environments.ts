// Virtual environments. A checkout gets copies, as `pip install -e .` would point the user's own
// at a folder that is about to be removed.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { lookAt, namesIn } from '../../system/files.ts';
import { insideRoot, locate, realPath } from '../../system/paths.ts';
import { withSlashedWords } from '../../system/printed-paths.ts';
import { runShell } from '../../system/shell.ts';
import { withFoldersMoved } from '../../text/move-folders.ts';
import type { FreshCheckout, InstalledPackages, Isolation, TreeSince } from '../ecosystem.ts';
import { withPythonShim } from './shim.ts';

const MANIFEST =
  /^(?:pyproject\.toml|setup\.(?:py|cfg)|Pipfile|.*(?:requirements|constraints).*\.txt)$/;
const LOCKFILE = /^(?:(?:uv|poetry|pdm|Pipfile)\.lock|pylock\.toml)$/;
const PYTHON_TOOL = /\b(?:python[\d.]*|pip3?|pytest|uv|poetry|tox|nox)\b/;
/** The groups of `~/envs/shop/bin/` are `~` and `/envs/shop`. A folder may start with a drive. */
const PROGRAM_IN_FOLDER =
  /(~|\$HOME|\$\{HOME\})?((?:(?<=^|\s)[A-Za-z]:)?[\w./-]+)\/(?:bin|Scripts)\//g;
/** The folder in `#!/shop/.venv/bin/python`, or in `VIRTUAL_ENV="/shop/.venv"`. */
const ENVIRONMENT_IN_SCRIPT = /\/[^\n"']*?(?=\/bin\/python)|(?<=VIRTUAL_ENV=["']?)\/[^\n"']+/g;

/** As `requests>=2`, Poetry's `requests = "^2"`, or a bare `"requests",` in a list. */
const REQUIREMENT =
  /[\w.-]+(?:\[[^\]\n]*\])? *(?:[<>=~!]=|[<>@]) *\w[^"'\n]*|^[\w.-]+ *= *(?:["'][\^~<>=*\d]|\{).*|^\s+["']?[\w.[\]-]+["']?,?$|(?:dependencies|requires) *= *\[.+/gm;

/** Larger files are libraries such as torch's, which installers replace and never write into. */
const LARGEST_COPIED_BYTES = 32 * 1024 * 1024;
const LARGEST_SCRIPT_BYTES = 256 * 1024;

/** `copies` has the copy of each environment, by every path that the original is known under. */
export async function lendEnvironments(checkout: FreshCheckout): Promise<Isolation> {
  const { root, trees, toolsFolder, files, commands, hasSetup } = checkout;
  const usesPython =
    files.some((file) => file.endsWith('.py') || MANIFEST.test(path.basename(file))) ||
    commands.some(({ run }) => PYTHON_TOOL.test(run));
  if (!usesPython) return {};

  const copies = new Map<string, string>();
  const chosen = await chosenByVersionManager(checkout);
  const inUse = [...activeEnvironments(), ...chosen, ...namedInCommands(checkout)];
  for (const original of [...(hasSetup ? [] : besideManifests(checkout)), ...inUse]) {
    const place = locate(trees, original)?.path;
    const copy =
      copies.get(realPath(original)) ??
      (place ? path.join(root, place) : path.join(toolsFolder, `python-${copies.size}`));
    copies.set(original, copy).set(realPath(original), copy);
    if (insideRoot(root, copy) !== undefined) await copyEnvironment(original, copy, checkout);
  }
  // A script may name yet another environment. The shim refuses to install into one that is older
  // than the checkout.
  const madeAt = lookAt(root)!.birthtimeMs || Date.now();
  const env = withPythonShim({ RETURNSLIP_CHECKOUT: `${madeAt / 1000} ${root}` }, {});
  for (const original of chosen) {
    env.PATH = [path.join(copies.get(original)!, 'bin'), process.env.PATH].join(path.delimiter);
  }
  return { env, copies };
}

async function copyEnvironment(
  original: string,
  copy: string,
  checkout: FreshCheckout,
): Promise<void> {
  if (lookAt(copy)?.isSymbolicLink()) rmSync(copy);
  if (!lookAt(copy)) {
    await checkout.mirror(original, copy, LARGEST_COPIED_BYTES);
    writeFileSync(path.join(copy, '.gitignore'), '*\n');
  }
  pointScriptsAt(copy, [original, realPath(original)]);
}

export function isEnvironment(folder: string): boolean {
  return lookAt(path.join(folder, 'pyvenv.cfg')) !== undefined;
}

function activeEnvironments(): string[] {
  const onPath = (process.env.PATH ?? '').split(path.delimiter).map((each) => path.dirname(each));
  return [process.env.VIRTUAL_ENV ?? '', ...onPath]
    .filter((folder) => path.isAbsolute(folder) && isEnvironment(folder))
    .map((folder) => path.resolve(folder));
}

/** pyenv and asdf put only their `shims` on PATH, and choose the environment as Python starts. */
async function chosenByVersionManager({ lenders, signal }: FreshCheckout): Promise<string[]> {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const first = folders.find((folder) => lookAt(path.join(folder, 'python3')));
  if (!first || path.basename(first) !== 'shims') return [];
  const lines: string[] = [];
  const command = 'python3 -I -c "import sys; print(sys.prefix)"';
  await runShell({
    command,
    cwd: lenders[0]!,
    seconds: 10,
    signal,
    onLine: (line) => lines.push(line),
  });
  return lines.filter((line) => path.isAbsolute(line) && isEnvironment(line));
}

/** As in `.venv/bin/pytest`, `.venv\Scripts\pytest.exe` or `~/envs/shop/bin/python`. */
function namedInCommands({ commands, lenders }: FreshCheckout): string[] {
  return commands.flatMap(({ run, cwd = '.' }) =>
    [...withSlashedWords(run).matchAll(PROGRAM_IN_FOLDER)].flatMap(
      ([, home, folder = '']) =>
        lenders
          .map((tree) => path.resolve(tree, cwd, home ? homedir() + folder : folder))
          .find(isEnvironment) ?? [],
    ),
  );
}

/** The environments that a script, a Makefile or `uv run` finds by their place in the project. */
function besideManifests({ files, lenders }: FreshCheckout): string[] {
  const manifests = files.filter((file) => MANIFEST.test(path.basename(file)));
  const folders = new Set(['.', ...manifests.map((file) => path.dirname(file))]);
  return [...folders].flatMap(
    (folder) =>
      lenders.map((tree) => environmentsIn(path.join(tree, folder))).find((all) => all.length) ??
      [],
  );
}

function environmentsIn(folder: string): string[] {
  return namesIn(folder)
    .map((name) => path.join(folder, name))
    .filter(isEnvironment);
}

/** `pip`, `pytest` and `activate` each hold the absolute path of their environment. */
function pointScriptsAt(copy: string, originals: string[]): void {
  const scripts = ['bin', 'Scripts']
    .flatMap((folder) =>
      namesIn(path.join(copy, folder)).map((name) => path.join(copy, folder, name)),
    )
    .filter((file) => insideRoot(copy, file) !== undefined)
    .filter((file) => lookAt(file)?.isFile() && lookAt(file)!.size < LARGEST_SCRIPT_BYTES);
  for (const script of scripts) {
    const text = readFileSync(script, 'utf8');
    if (text.includes('\0')) continue;
    // An environment that was itself copied from another tree still names that tree's.
    const named = text.match(ENVIRONMENT_IN_SCRIPT);
    const folders = [...originals, ...(named?.filter(isEnvironment) ?? [])];
    const moved = withFoldersMoved(text, new Map(folders.map((folder) => [folder, copy])));
    if (moved !== text) writeFileSync(script, moved);
  }
}

export const pythonPackages: InstalledPackages = {
  files: new RegExp(`${MANIFEST.source}|${LOCKFILE.source}`),

  declaredIn(name, text) {
    const isList = name.endsWith('.txt') || LOCKFILE.test(name);
    const lines = isList ? text.split('\n') : (text.match(REQUIREMENT) ?? []);
    return lines
      .map((line) => line.replace(/(?:^|\s)#.*|,\s*$/g, '').trim())
      .filter((line) => isList || !/^version\b/.test(line));
  },

  mayBeInstalledSince(root, folder, time) {
    const nearby = [folder, '.'].flatMap((each) => environmentsIn(path.join(root, each)));
    const folders = [...nearby, ...activeEnvironments()].flatMap(sitePackagesOf);
    // An install adds or removes a `.dist-info` folder. A global Python is not looked at.
    return !folders.length || folders.some((each) => (lookAt(each)?.mtimeMs ?? 0) > time);
  },
};

/** A package from a folder (`direct_url.json`) is left out, as every install writes its record anew. */
export function updatedPackages({ root, time }: TreeSince): string[] {
  const isNew = (file: string): boolean => (lookAt(file)?.mtimeMs ?? 0) > time;
  const records = [...new Set([...environmentsIn(root), ...activeEnvironments()])]
    .filter((environment) => !isNew(path.join(environment, 'pyvenv.cfg')))
    .flatMap(sitePackagesOf)
    .flatMap((folder) => namesIn(folder).map((name) => path.join(folder, name)));
  return records
    .filter((record) => record.endsWith('.dist-info') && isNew(record))
    .filter((record) => !lookAt(path.join(record, 'direct_url.json')))
    .map((record) => path.basename(record, '.dist-info'));
}

function sitePackagesOf(environment: string): string[] {
  const versions = namesIn(path.join(environment, 'lib')).map((name) => path.join('lib', name));
  return [...versions, 'Lib']
    .map((folder) => path.join(environment, folder, 'site-packages'))
    .filter((folder) => lookAt(folder));
}
