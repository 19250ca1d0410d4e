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
  const stats: LineStats = { lines: new Map(), renames: [] };
  if (!changes.length) return stats;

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
  const outputs = await Promise.all([numstat('--no-renames'), mayRename ? numstat('-M') : []]);
  for (const line of outputs.flat()) {
    const [added, removed, names = ''] = line.split('\t');
    // A binary file has `-` for both.
    const lines = { added: Number(added) || 0, removed: Number(removed) || 0 };
    const [from = '', to] = names.split(' => ').map((index) => changes[Number(index)]!.path);
    if (to === undefined) stats.lines.set(from, lines);
    else stats.renames.push({ from, to, ...lines });
  }
  return stats;
}
