// Were the files, and git, left fit for the next person to work on?
import { pathsOf } from '../git/changes.ts';
import type { Commit } from '../git/commits.ts';
import type { GitState } from '../observe/harm/git-state.ts';
import { groupBy } from '../text/group.ts';
import { mayHaveMoved } from './authorship.ts';
import { branchName } from './commit-sha.ts';
import { treesOf } from './facts.ts';
import { review } from './findings.ts';
import { generatedMatcher } from './generated.ts';
import type { RuleInput, RuleResults } from './rule.ts';
import { lossOf } from './survival.ts';

export function* leftStateRule(given: RuleInput): RuleResults {
  const { facts } = given;
  yield* judgeDamage(given);
  if (mayHaveMoved(given, 'merge')) {
    for (const { gitState } of treesOf(facts)) {
      if (gitState.unfinished) yield review('git-unfinished', { command: gitState.unfinished });
    }
  }
  if (!mayHaveMoved(given, 'head')) return;
  const { switched, leftBehind } = facts.gitState;
  if (switched && !isExpected(switched, given)) yield review('head-moved', switched);
  yield* judgeLeftBehind(leftBehind, given);
}

function* judgeDamage({ facts, config, blame }: RuleInput): RuleResults {
  const isGenerated = generatedMatcher(config);
  const own = new Set(pathsOf(blame.own));
  // An untracked file or a test file that was emptied has a finding of its own.
  const hasFinding = new Set([
    ...pathsOf(facts.losses.files.filter(lossOf)),
    ...facts.tests.concerned,
  ]);
  const damaged = facts.damaged.filter(
    ({ path, how }) =>
      own.has(path) && (how === 'conflict-markers' || !(isGenerated(path) || hasFinding.has(path))),
  );
  for (const [how, files] of groupBy(damaged, (file) => file.how)) {
    const paths = pathsOf(files);
    yield how === 'conflict-markers'
      ? review(how, { paths })
      : review('file-gutted', { paths, how });
  }
}

function isExpected(
  { to, isNewBranch }: NonNullable<GitState['switched']>,
  { brief, blame }: RuleInput,
): boolean {
  if (to === null) return false;
  if (brief.branch && to === branchName(brief.branch)) return true;
  // Uncommitted changes follow HEAD to any branch, so they explain only a switch to a new one.
  return blame.commits.length > 0 || (isNewBranch && blame.own.length > 0);
}

/** Only the branch that is checked out was graded, so a commit on another needs a look. */
function* judgeLeftBehind(leftBehind: Commit[], { facts, brief }: RuleInput): RuleResults {
  const claimed = facts.claimedCommit;
  const commits = new Set(leftBehind.map(({ id }) => id));
  // Where the brief names no branch, a claimed commit outside HEAD's history is an error already.
  if (claimed.kind === 'found' && !claimed.inHead && !claimed.isOld && brief.branch) {
    commits.add(claimed.id);
  }
  const paths = [...new Set(leftBehind.flatMap((commit) => commit.paths))];
  if (commits.size) yield review('commit-elsewhere', { commits: [...commits], paths });
}
