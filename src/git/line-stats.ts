import { differOf } from './blob-diff.ts';
import type { Change } from './changes.ts';
import { hasContent } from './entry.ts';
import type { ObjectStore } from './objects.ts';
import { records } from './run.ts';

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

/** Has git count lines and pair renames. */
export async function measureChanges(store: ObjectStore, all: Change[]): Promise<LineStats> {
  const changes = all.filter(
    ({ before, after, inside }) =>
      !inside && [before, after].every((entry) => !entry || hasContent(entry)),
  );
  if (!changes.length) return { lines: new Map(), renames: [], rewrites: [] };

  const diff = await differOf(store, changes);
  const numstat = async (renames: string): Promise<string[]> =>
    records(await diff('--numstat', '-l0', renames), '\n');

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
