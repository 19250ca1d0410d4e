import path from 'node:path';
import type { Entry } from '../contract/snapshot.ts';
import { lookAt } from '../system/files.ts';
import { foldersAbove } from '../text/folders.ts';
import { toEntry } from './entry.ts';
import { askGit, git, gitBytes, records } from './run.ts';

/** A path that may differ from HEAD. */
export interface Suspect {
  committed: Entry;
  /** The mode that git sees on disk, where it tracks the file. */
  mode?: string;
  /** The file's entry in the index. */
  indexed?: Entry;
  /** The same entry, but set only if git found the file on disk to be equal to it. */
  staged?: Entry;
  isUnmerged?: boolean;
}

export interface Status {
  head: string | null;
  branch: string | null;
  suspects: Map<string, Suspect>;
  ignored: string[];
  unreadable: string[];
}

const STATUS = [
  ...['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'],
  ...['--untracked-files=all', '--ignored=matching', '--ignore-submodules=none'],
];

export async function readStatus(root: string): Promise<Status> {
  let unreadable: string[] = [];
  const [output, unwatched] = await Promise.all([
    git(root, STATUS, { onWarnings: (stderr) => (unreadable = deniedIn(stderr)) }),
    readUnwatched(root),
  ]);
  const status: Status = { head: null, branch: null, suspects: unwatched, ignored: [], unreadable };

  // A record starts with `#` for a header, `1` for a changed file, `u` for an unmerged one, `?` for
  // an untracked one and `!` for an ignored one. git-status(1) has the fields.
  for (const record of records(output, '\0')) {
    const fields = record.split(' ');
    const pathAfter = (count: number): string => fields.slice(count).join(' ');
    const [kind, state = ''] = fields;
    if (kind === '#') {
      if (state === 'branch.oid' && fields[2] !== '(initial)') status.head = pathAfter(2);
      if (state === 'branch.head' && fields[2] !== '(detached)') status.branch = pathAfter(2);
    } else if (kind === '1') {
      const [, , , headMode, indexMode, mode, headId, indexId] = fields;
      const file = pathAfter(8);
      const indexed = toEntry(indexMode, indexId);
      const suspect: Suspect = { committed: toEntry(headMode, headId), mode, indexed };
      if (state.endsWith('.') && !unwatched.has(file)) suspect.staged = indexed;
      status.suspects.set(file, suspect);
    } else if (kind === 'u') {
      // Mid-merge, stage 2 is HEAD's side.
      status.suspects.set(pathAfter(10), {
        committed: toEntry(fields[4], fields[8]),
        mode: fields[6],
        isUnmerged: true,
      });
    } else if (kind === '?') {
      const file = pathAfter(1).replace(/\/$/, '');
      if (!status.suspects.has(file)) status.suspects.set(file, { committed: null });
    } else if (kind === '!') {
      status.ignored.push(pathAfter(1));
    }
  }
  return status;
}

/** Files marked assume-unchanged or skip-worktree, whose edits `status` does not show. */
async function readUnwatched(root: string): Promise<Map<string, Suspect>> {
  const unwatched = new Map<string, Suspect>();
  // `-v` tags such a file with a small letter or `S`. There is seldom one, and the list is long, so
  // it is first searched without being decoded or split.
  const tagged = (await gitBytes(root, ['ls-files', '-v', '-z'])).toString('latin1');
  if (!/^[a-zS] /.test(tagged) && !/\0[a-zS] /.test(tagged)) return unwatched;

  const [listing, sparse] = await Promise.all([
    git(root, ['ls-files', '-v', '-s', '-z']),
    askGit(root, ['config', '--type=bool', 'core.sparseCheckout']),
  ]);
  for (const record of records(listing, '\0')) {
    if (!/^[a-zS] /.test(record)) continue;
    const [tag = '', mode, id] = record.split(/[ \t]/, 3);
    const file = record.slice(record.indexOf('\t') + 1);
    // A sparse checkout leaves files out on purpose. In any other, a missing file was deleted.
    const isLeftOut =
      sparse === 'true' && tag.toUpperCase() === 'S' && !lookAt(path.join(root, file));
    if (!isLeftOut) unwatched.set(file, { committed: toEntry(mode, id), mode });
  }
  return unwatched;
}

/**
 * The outermost paths that git could not read. It still exits 0, and prints
 * `warning: could not open directory 'a/': Permission denied` or `a/b: Permission denied`.
 */
function deniedIn(warnings: string): string[] {
  const denied =
    /^(?:warning: could not open directory '(.*)'|(?!warning: )(.*)): Permission denied$/gm;
  const paths = new Set([...warnings.matchAll(denied)].map(([, folder, file]) => folder ?? file!));
  return [...paths].filter(
    (name) => !foldersAbove(name.slice(0, -1)).some((above) => paths.has(above)),
  );
}
