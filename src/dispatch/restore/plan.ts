// Which files a restore has to write, and which it cannot.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ReturnslipError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { pathsOf } from '../../git/changes.ts';
import { covers, hasContent, isStatOnly, MODE, sameEntry, statId } from '../../git/entry.ts';
import { ignoredEntriesOf } from '../../git/ignored.ts';
import { hasId } from '../../git/intact.ts';
import type { ObjectStore } from '../../git/objects.ts';
import { takeSnapshot, unreadableIn } from '../../git/snapshot.ts';
import { WRITE_AHEAD_LOG } from '../../observe/harm/write-ahead-log.ts';
import { canRead, lookAt, permissionsOf } from '../../system/files.ts';
import {
  isOwnName,
  foldCase,
  ignoresCase,
  pathKeyIn,
  spellingOnDisk,
} from '../../system/letter-case.ts';
import { foldersAbove } from '../../text/folders.ts';
import { ABSENT, CHANGED_MEANWHILE, fileAt, fingerprintAt } from './current.ts';
import { takenAlong } from './other-spellings.ts';
import { permissionsFor } from './permissions.ts';
import type { RestoreSource } from './source.ts';
import {
  type Listing,
  type Version,
  versionOfIgnored,
  versionsIn,
  type Write,
} from './versions.ts';
import { describeObstacles, type Obstacle } from './writer.ts';

export interface RestorePlan {
  versions: Write[];
  obstacles: Obstacle[];
}

export function refusal(obstacles: Obstacle[]): ReturnslipError {
  const reasons = describeObstacles(obstacles);
  return new ReturnslipError('input', `cannot restore ${reasons}. Nothing was changed.`);
}

export async function planRestore(
  store: ObjectStore,
  source: RestoreSource,
  named: string[],
): Promise<RestorePlan> {
  const { root } = store.repository;
  const { versions: wanted, unlisted } = await wantedVersions(root, source, named);
  const obstacles = source.unwatched
    .filter((folder) =>
      [...wanted.keys()].some((file) => isUnder(file, folder) && !named.includes(file)),
    )
    .map((folder) => ({ path: folder, reason: 'it had too many files for all to be copied' }));
  const known = new Set([...wanted.keys()].flatMap((file) => [file, ...foldersAbove(file)]));

  for (const name of named) {
    if (wanted.has(name)) continue;
    const unknown = unlisted.find((prefix) => isUnder(`${name}/`, prefix) || isUnder(prefix, name));
    if (unknown !== undefined) obstacles.push({ path: name, reason: whyUnlisted(unknown) });
    else if (name !== '' && !known.has(`${name}/`)) {
      refuseToRemove(root, source, name);
      wanted.set(name, { path: name, entry: null, prefix: '' });
    }
  }

  // A fingerprint reads the whole file, so only the files that differ get one. A change during the
  // comparison is noticed by size and time.
  const stampOf = (name: string): string | undefined => {
    const stat = lookAt(path.join(root, name));
    return stat && statId(stat);
  };
  const stamps = new Map([...wanted.keys()].map((name) => [name, stampOf(name)]));
  const versions: Write[] = [];
  for (const version of await differing(store, [...wanted.values()])) {
    const hasChanged = stampOf(version.path) !== stamps.get(version.path);
    const reason = hasChanged ? CHANGED_MEANWHILE : obstacleTo(root, version);
    if (reason) obstacles.push({ path: version.path, reason });
    else versions.push({ ...version, seen: fingerprintAt(root, version.path) });
  }
  const plan = { versions, obstacles };
  if (!ignoresCase(root)) return plan;
  return withOccupantsRemoved(root, await withOtherSpellings(root, source, plan));
}

/** On a disk that ignores case, `.env` can be written only once `.ENV` is saved and removed. */
function withOccupantsRemoved(root: string, plan: RestorePlan): RestorePlan {
  const planned = new Set(pathsOf(plan.versions));
  const obstacles = [...plan.obstacles];
  const versions = plan.versions.flatMap((version): Write[] => {
    if (!version.entry || version.seen !== ABSENT) return [version];
    const name = spellingOnDisk(root, version.path);
    if (planned.has(name) || !fileAt(root, name)) return [version];
    const removal = { path: name, entry: null, prefix: version.prefix };
    const reason = obstacleTo(root, removal);
    if (reason) obstacles.push({ path: name, reason });
    return reason ? [] : [{ ...removal, seen: fingerprintAt(root, name) }, version];
  });
  return { versions, obstacles };
}

/** On a disk that ignores case, `Button.js` is removed only if a recorded `button.js` can be written. */
async function withOtherSpellings(
  root: string,
  { snapshot }: RestoreSource,
  plan: RestorePlan,
): Promise<RestorePlan> {
  const removals = pathsOf(plan.versions.filter(({ entry }) => !entry));
  if (!removals.length) return plan;
  const recorded = [...(await versionsIn(root, snapshot, [''])).versions.values()];
  let { versions } = plan;
  const obstacles = [...plan.obstacles];
  for (const version of takenAlong(removals, recorded, foldCase)) {
    const { path: name } = version;
    if (versions.some((each) => each.path === name)) continue;
    const known = obstacles.find((each) => each.path === name);
    const reason = known?.reason ?? obstacleTo(root, version);
    if (reason) {
      versions = versions.filter((each) => foldCase(each.path) !== foldCase(name));
      if (!known) obstacles.push({ path: name, reason });
    } else versions = [...versions, { ...version, seen: fingerprintAt(root, name) }];
  }
  return { versions, obstacles };
}

async function wantedVersions(
  root: string,
  { snapshot, uncommitted, ignored, harmed, only }: RestoreSource,
  named: string[],
): Promise<Listing> {
  const files = uncommitted.filter(({ disk }) => disk?.mode !== MODE.gitlink);
  const isNamed = (file: string): boolean =>
    !named.length || named.some((name) => isUnder(file, name));
  const paths = only?.filter(isNamed) ?? (named.length ? named : pathsOf(files));
  const { versions, unlisted } = await versionsIn(root, snapshot, paths);

  // A path in `only` that the snapshot lacks did not exist then, so restoring removes it.
  for (const name of only ? paths : []) {
    if (!versions.has(name) && !unlisted.length) {
      versions.set(name, { path: name, entry: null, prefix: '' });
    }
  }
  // Only `uncommitted` has the exact bytes of the files that others changed between two legs.
  for (const { path: name, raw, permissions } of files) {
    const version = versions.get(name);
    if (version) versions.set(name, { ...version, raw, permissions });
  }
  // A database that has only been used is not set back, unless it is asked for by its own name.
  const asked = new Set([...named, ...harmed.filter(isNamed)]);
  for (const file of ignored.filter(({ path: name }) => asked.has(name) && !versions.has(name))) {
    versions.set(file.path, versionOfIgnored(file));
    // SQLite needs the write-ahead log from the same moment. A newer log would damage the database.
    const name = file.path + WRITE_AHEAD_LOG;
    const log = ignored.find((each) => each.path === name);
    if (file.raw) {
      versions.set(name, log ? versionOfIgnored(log) : { path: name, entry: null, prefix: '' });
    }
  }
  return { versions, unlisted };
}

/** A named file that the record lacks is removed, but only if it surely did not exist then. */
function refuseToRemove(root: string, { snapshot, only }: RestoreSource, name: string): void {
  const refuse = (reason: string): never => {
    throw refusal([{ path: name, reason }]);
  };
  const stat = lookAt(path.join(root, name));
  const keyOf = pathKeyIn(root);
  const key = keyOf(name);
  const ignored = new Set([...ignoredEntriesOf(snapshot), '.git/'].map(keyOf));
  const unreadable = new Set([...unreadableIn(snapshot)].map(keyOf));
  if (only) refuse('the record does not hold it');
  if (ignored.has(key) || covers(ignored, `${key}/`)) {
    refuse('git ignored it, and the baseline has no copy of it to bring back');
  }
  if (covers(unreadable, `${key}/`)) refuse('it could not be read at the baseline');
  if (!stat) refuse('there is no such file now, and the baseline has none');
  if (stat?.isDirectory()) refuse('the baseline has no file in that folder');
  if (key.split('/').includes('.git') || !isOwnName(root, name)) {
    refuse('git does not know it by that name');
  }
}

function whyUnlisted(prefix: string): string {
  return prefix
    ? `the committed files of ${prefix} cannot be read. Run \`git submodule update --init\``
    : "the baseline's commit was pruned";
}

async function differing(store: ObjectStore, versions: Version[]): Promise<Version[]> {
  const { root } = store.repository;
  // Without its exact bytes, a file has to be compared as git sees it, through any filters.
  const filtered = pathsOf(versions.filter(({ entry, raw }) => hasContent(entry) && !raw));
  const now = filtered.length
    ? await versionsIn(root, await takeSnapshot(store, { watch: filtered }), filtered)
    : undefined;

  return versions.filter((version) => {
    const { path: name, entry, raw } = version;
    const file = path.join(root, name);
    const stat = fileAt(root, name);
    if (!entry) return stat !== undefined;
    if (isStatOnly(entry)) return !stat || statId(stat) !== entry.oid;
    if (!raw) return !sameEntry(entry, now?.versions.get(name)?.entry ?? null);
    if (!stat?.isFile() || stat.size > LIMITS.keptFileBytes || !canRead(file)) return true;
    return !hasId(readFileSync(file), raw) || permissionsFor(version, stat) !== permissionsOf(stat);
  });
}

function obstacleTo(root: string, { path: name, entry }: Version): string | undefined {
  if (isStatOnly(entry)) return 'no copy was kept: it was too large, or keep_ignored is off';
  const isTooLarge = (fileAt(root, name)?.size ?? 0) > LIMITS.keptFileBytes;
  return isTooLarge ? 'it cannot be saved first: it is too large. Move it away' : undefined;
}

function isUnder(file: string, name: string): boolean {
  return name === '' || file === name || file.startsWith(name.endsWith('/') ? name : `${name}/`);
}
