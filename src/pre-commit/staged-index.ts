import { ownSidecars, readIndexText } from '../artifact/index-text.ts';
import { askGit } from '../git/run.ts';
import type { PendingCommit } from '../git/staged.ts';
import { someOf } from '../text/safe-text.ts';

/** Gives a reason for each index that is unfinished as staged. `indexes` maps paths to dispatch ids. */
export async function unsoundIndexes(
  { repository, index: env }: PendingCommit,
  indexes: Map<string, string | undefined>,
): Promise<string[]> {
  const stagedText = (file: string): Promise<string | undefined> =>
    askGit(repository.root, ['cat-file', 'blob', `:0:${file}`], { env });
  const reasons: string[] = [];
  for (const [index, dispatch] of indexes) {
    const text = (await stagedText(index)) ?? '';
    const sidecars = ownSidecars(text, index, repository.root);
    const missing: string[] = [];
    for (const sidecar of sidecars) if (!(await stagedText(sidecar))) missing.push(sidecar);

    const name = dispatch ? `${index}, of dispatch ${dispatch},` : index;
    if (readIndexText(text).inProgress) {
      reasons.push(
        `${name} is still marked Run status: in progress. Let it be finished, or unstage it.`,
      );
    } else if (missing.length) {
      reasons.push(
        `${name} lacks its sidecar ${someOf(missing)}. Stage that too, or unstage the index.`,
      );
    } else if (dispatch && !sidecars.length) {
      reasons.push(`${name} names no sidecar. Let it be finished, or unstage it.`);
    }
  }
  return reasons;
}
