import type { Change } from './changes.ts';
import { MODE } from './entry.ts';
import { isObjectId, reading, writing, type ObjectStore } from './objects.ts';
import { git, records } from './run.ts';

export interface Lines {
  added: number;
  removed: number;
}

export interface Rename extends Lines {
  from: string;
  to: string;
}

export interface LineStats {
  /** By path, with a rename counted as a deletion and a creation. Absent where unmeasurable. */
  lines: Map<string, Lines>;
  renames: Rename[];
  /** Pairs that share some content, if too little for git to call them renames. */
  rewrites: Rename[];
}

/** Has git count lines and pair renames, on two flat trees that hold just these changes. */
export async function measureChanges(store: ObjectStore, all: Change[]): Promise<LineStats> {
  const changes = all.filter(
    ({ before, after, inside }) =>
      !inside &&
      [before, after].every(
        (entry) => !entry || (isObjectId(entry.oid) && entry.mode !== MODE.gitlink),
      ),
  );
  if (!changes.length) return { lines: new Map(), renames: [], rewrites: [] };

  const { root } = store.repository;
  const listing = (side: 'before' | 'after'): string =>
    changes
      .map(({ [side]: entry }, index) =>
        entry ? `${entry.mode} blob ${entry.oid}\t${index}\n` : '',
      )
      .join('');
  const input = `${listing('before')}\n${listing('after')}\n`;
  const trees = await git(root, ['mktree', '--missing', '--batch'], { input, env: writing(store) });
  const numstat = async (renames: string): Promise<string[]> => {
    const args = ['diff-tree', '--numstat', '-l0', renames, ...records(trees, '\n')];
    return records(await git(root, args, { env: reading(store) }), '\n');
  };

  const mayRename = ['created', 'deleted'].every((kind) =>
    changes.some((each) => each.kind === kind),
  );
  const [plain, renamed = [], rewritten = []] = await Promise.all(
    ['--no-renames', ...(mayRename ? ['-M', '-M20%'] : [])].map(numstat),
  );
  const read = (line: string): Rename => {
    const [added, removed, names = ''] = line.split('\t');
    const [from = '', to = ''] = names.split(' => ').map((index) => changes[Number(index)]!.path);
    // A binary file has `-` for both.
    return { from, to, added: Number(added) || 0, removed: Number(removed) || 0 };
  };
  return {
    lines: new Map(plain!.map(read).map((lines) => [lines.from, lines])),
    renames: renamed.map(read).filter(({ to }) => to),
    rewrites: rewritten.map(read).filter(({ to }) => to),
  };
}
