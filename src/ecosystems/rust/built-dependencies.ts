// Cuts a target folder down to the crates from outside the checkout. Cargo goes by file times and
// never clears up, so nothing that it made of the checkout's own code may reach another run.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { lookAt, textIfFile } from '../../system/files.ts';
import { removeFolder } from '../../system/remove.ts';

/** A unit is one build step of cargo's. In these folders of a profile, each name has a unit's hash. */
const BY_UNIT = ['.fingerprint', 'build', 'deps'];
const HASH = /-([0-9a-f]{16})(?:\.|$)/;
/** As in `target/x86_64-unknown-linux-gnu/debug`. */
const DEEPEST_PROFILE = 2;
/** It is kept, since cargo would not write it again into a folder that exists. */
const CARGOS_MARK = 'CACHEDIR.TAG';

export function keepOnlyDependencies(folder: string, root: string, depth = 0): void {
  const isProfile = foldersIn(folder).includes('.fingerprint');
  const hashes = isProfile ? outsideUnits(folder, root) : undefined;
  const wanted = foldersIn(folder).filter((name) =>
    isProfile ? BY_UNIT.includes(name) : depth < DEEPEST_PROFILE,
  );
  keepOnly(folder, (name) => wanted.includes(name) || name === CARGOS_MARK);
  for (const inner of wanted.map((name) => path.join(folder, name))) {
    if (hashes) keepOnly(inner, (name) => hashes.has(hashIn(name)));
    else keepOnlyDependencies(inner, root, depth + 1);
  }
  if (!foldersIn(folder).length) removeFolder(folder);
}

/** The hashes of all units of the packages whose sources lie outside, and that never name the checkout. */
function outsideUnits(profile: string, root: string): Set<string> {
  const units = foldersIn(path.join(profile, '.fingerprint'));
  const packageOf = new Map(units.map((unit) => [hashIn(unit), unit.replace(HASH, '')]));
  const [outside, inside] = [new Set<string | undefined>(), new Set<string | undefined>()];
  const build = path.join(profile, 'build');
  const folders = foldersIn(build).map((unit) => path.join(build, unit));
  for (const folder of [path.join(profile, 'deps'), ...folders]) {
    for (const name of lookAt(folder)?.isDirectory() ? readdirSync(folder) : []) {
      // rustc lists a unit's sources in a `.d` file. `output` has what a build script printed.
      const isList = name.endsWith('.d');
      if (!isList && name !== 'output') continue;
      const owner = packageOf.get(hashIn(isList ? name : path.basename(folder)));
      const text = textIfFile(path.join(folder, name)).replaceAll('\\ ', ' ');
      const firstSource = /: (.*)/.exec(text)?.[1] ?? '';
      if (text.includes(root) || (isList && !path.isAbsolute(firstSource))) inside.add(owner);
      else if (isList) outside.add(owner);
    }
  }
  const kept = [...packageOf].filter(
    ([hash, name]) => hash && outside.has(name) && !inside.has(name),
  );
  return new Set(kept.map(([hash]) => hash));
}

function hashIn(name: string): string {
  return HASH.exec(name)?.[1] ?? '';
}

/** Links are left out, as they may lead to the user's files. */
function foldersIn(folder: string): string[] {
  if (!lookAt(folder)?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);
}

function keepOnly(folder: string, isWanted: (name: string) => boolean): void {
  for (const name of readdirSync(folder)) {
    if (!isWanted(name)) removeFolder(path.join(folder, name));
  }
}
