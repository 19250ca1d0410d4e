// CI tests a branch merged with its base, whose own edits may have moved a file's lines.
import type { Coverage, FileCoverage } from '../../contract/coverage.ts';
import { type Hunk, hunksOf } from '../../git/blob-diff.ts';
import { diffCommits } from '../../git/changes.ts';
import type { ObjectStore } from '../../git/objects.ts';

/** Renumbers the coverage of HEAD's files to the lines that they have at the branch's commit. */
export async function beforeMerge(
  store: ObjectStore,
  commit: string,
  coverage: Coverage,
): Promise<Coverage> {
  const differences = await diffCommits(store.repository.root, 'HEAD', commit);
  const moved = coverage.files.filter(({ path }) => differences.has(path));
  const pairs = moved.map(({ path }) => differences.get(path)!);
  const hunks = await hunksOf(store, pairs);
  const files = coverage.files.map((file): FileCoverage => {
    const own = hunks[moved.indexOf(file)] ?? [];
    const renumbered = (lines: number[]): number[] =>
      lines.flatMap((line) => lineAfter(own, line) ?? []);
    return { path: file.path, ran: renumbered(file.ran), missed: renumbered(file.missed) };
  });
  return { ...coverage, files };
}

/** Undefined for a line that a hunk replaces. */
function lineAfter(hunks: Hunk[], line: number): number | undefined {
  let shift = 0;
  for (const { from, to, added } of hunks) {
    if (line <= from) break;
    if (line <= to) return undefined;
    shift += added.length - (to - from);
  }
  return line + shift;
}
