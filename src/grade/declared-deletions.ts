// Works out whether the return declares each deleted file. "Moved" declares one only if its content is
// found elsewhere.
import { type Change, mayHoldRename } from '../git/changes.ts';
import { measureChanges } from '../git/line-stats.ts';
import { type Edit, measureSurvival } from '../observe/harm/survival.ts';
import type { Observed } from '../observe/observe.ts';
import { type Declaration, wordingOfDeletion } from '../rules/deletions.ts';
import { lossOf } from '../rules/survival.ts';

interface ReturnWording {
  text: string;
  /** The paths in the report's lists of files. */
  listed: ReadonlySet<string>;
  /** Without a report nothing is listed, so any new name stands for the old one. */
  owesReport: boolean;
}

export async function declaredDeletions(
  { comparison: { store, root }, changes }: Observed,
  { text, listed, owesReport }: ReturnWording,
): Promise<Map<string, Declaration>> {
  const deleted = changes.filter(({ kind }) => kind === 'deleted');
  const wordingOf = ({ path }: Change): ReturnType<typeof wordingOfDeletion> =>
    listed.has(path) ? 'declared' : wordingOfDeletion(text, path, root);
  const wordings = new Map(deleted.map((change) => [change, wordingOf(change)]));
  const undeclared = deleted.filter((change) => wordings.get(change) !== 'declared');
  const saidToBeMoved = undeclared.filter((change) => wordings.get(change) === 'moved');
  const [{ rewrites }, moved] = await Promise.all([
    measureChanges(store, undeclared.length && mayHoldRename(changes) ? changes : []),
    saidToBeMoved.length
      ? measureSurvival(store, saidToBeMoved.map(asEdit), { files: changes })
      : [],
  ]);
  const renamed = new Set(rewrites.map(({ from }) => from));
  const underListedName = new Set(
    rewrites.filter(({ to }) => !owesReport || listed.has(to)).map(({ from }) => from),
  );
  const survived = new Set(moved.filter((file) => !lossOf(file)).map(({ path }) => path));

  return new Map(
    [...wordings].map(([{ path }, wording]): [string, Declaration] => {
      if (underListedName.has(path)) return [path, 'declared'];
      if (wording !== 'moved') return [path, wording];
      return [path, renamed.has(path) || survived.has(path) ? 'declared' : 'named'];
    }),
  );
}

/** The whole file, as one edit that is now gone from its place. */
function asEdit({ path, before }: Change): Edit {
  return { path, without: null, with: before, now: null };
}
