// Nothing was lost: no uncommitted edit, commit, stash, branch or ignored file of anyone else's.
import { pathsOf } from '../../git/changes.ts';
import { unreadableIn } from '../../git/snapshot.ts';
import { someOf } from '../../text/safe-text.ts';
import { treesOf, type Work } from '../facts.ts';
import { type Code, note, review } from '../findings.ts';
import { lostIgnoredFiles } from '../ignored-files.ts';
import { lostWork } from '../lost-work.ts';
import { harmTo, lossOf } from '../survival.ts';
import type { ImpliedClaim } from './answer.ts';

/** These findings leave open whether the agent lost anything. */
const DOUBTS: Code[] = ['work-lost-unattributed', 'history-rewritten', 'folder-unreadable'];

export const nothingLost: ImpliedClaim = {
  field: 'nothing-lost',
  claimed: 'nothing was lost',

  answer(given) {
    const trees = treesOf(given.facts);
    const comparisons = trees.map(({ comparison }) => comparison);
    const findings = [...lostWork(given), ...lostIgnoredFiles(given)];
    const snapshots = comparisons.flatMap(({ before, now }) => [before, now]);
    const unreadable = [...unreadableIn(...snapshots)];
    // As a warning, the same folder would show on the receipt of every agent.
    const weigh = given.givesVerdict ? review : note;
    if (unreadable.length) findings.push(weigh('folder-unreadable', { paths: unreadable }));
    // Only a dispatch records the uncommitted edits, stashes and branches that could be lost.
    if (!comparisons.some(({ atRisk }) => atRisk)) return { state: 'left-out', findings };

    const raised = findings.filter(({ next }) => next !== 'accept');
    if (raised.some(({ code }) => !DOUBTS.includes(code))) {
      return { state: 'contradicted', found: 'work that was there before is gone', findings };
    }
    if (raised.length) {
      const found = unreadable.length
        ? 'a folder cannot be read'
        : 'the agent may have undone work';
      return { state: 'unchecked', found, findings };
    }

    const fenced = trees.flatMap(lostInSiblingsFence);
    if (fenced.length) {
      const found = `work is gone from ${someOf(fenced, 3)}, in a running sibling's fence`;
      return { state: 'unchecked', found, findings, exception: 'sibling-fence' };
    }
    const unwatched = comparisons.flatMap(({ atRisk }) => atRisk?.ignored?.unwatched ?? []);
    if (unwatched.length) {
      const found = `not all of ${someOf(unwatched, 3)} is watched: too many files, or unreadable`;
      return { state: 'unchecked', found, findings, exception: 'ignored-past-limits' };
    }
    return { state: 'confirmed', found: 'the agent lost no work', findings };
  },
};

function lostInSiblingsFence({ changes, ignored, losses }: Work): string[] {
  const lost = new Set(pathsOf([...losses.files.filter(lossOf), ...ignored.filter(harmTo)]));
  return pathsOf(
    [...changes, ...ignored].filter(
      ({ path, reason }) => reason === 'sibling-fence' && lost.has(path),
    ),
  );
}
