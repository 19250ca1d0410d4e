// Is the work where the report's `worktree`, `branch` and `pushed` say that it is?
import { pathsOf, stateMatcher, statesAfter } from '../git/changes.ts';
import { withoutBackticks } from '../text/backticks.ts';
import { branchName } from './commit-sha.ts';
import type { Facts } from './facts.ts';
import { error, note, review } from './findings.ts';
import { checkedClaim, claim, CUT_OFF, type RuleInput, type RuleResults } from './rule.ts';

export function* locationRule(given: RuleInput): RuleResults {
  const { report, facts } = given;
  const { root } = facts.comparison;
  const stray = [...strayChanges(facts), ...facts.strayWrites];
  // With no brief, the agent may well have been sent there.
  if (stray.length) yield (given.isTaskKnown ? error : note)('worktree-stray', { paths: stray });
  if (facts.comparison.subject.isFromElsewhere) return yield* judgeInCi(given);
  if (report?.worktree !== undefined) {
    yield checkedClaim(facts.isWorktreeKnown, 'worktree', report.worktree, root);
    if (!facts.isWorktreeKnown) yield error('worktree-unknown', { claimed: report.worktree, root });
  }
  if (report?.branch !== undefined) yield* judgeBranch(given, report.branch);
  if (report?.pushed !== undefined) yield* judgePushed(given, report.pushed);
}

/** CI cannot see the machine where the agent worked, or who pushed its work, or under what name. */
function* judgeInCi({ report, facts }: RuleInput): RuleResults {
  const { branch } = facts.comparison.now;
  const agrees = {
    worktree: false,
    branch: withoutBackticks(report?.branch ?? '') === branch,
    pushed: report?.pushed === true,
  };
  for (const field of ['worktree', 'branch', 'pushed'] as const) {
    const claimed = report?.[field];
    if (claimed === undefined) continue;
    yield agrees[field]
      ? claim('confirmed', field, claimed, 'it is the branch that CI has')
      : claim('unchecked', field, claimed, 'the agent worked on another machine');
  }
}

/** The agent's changes in the dispatch's own tree, other than by merging its work there. */
function strayChanges({ home, changes }: Facts): string[] {
  const isMergedWork = stateMatcher(statesAfter(changes));
  const own = home?.changes.filter(({ owner }) => owner === 'agent') ?? [];
  return pathsOf(own.filter((change) => !isMergedWork(change)));
}

function* judgeBranch({ facts, truncated }: RuleInput, claimed: string): RuleResults {
  const { branch } = facts.comparison.now;
  const name = branchName(withoutBackticks(claimed));
  const commit = facts.claimedCommit;
  const holdsCommit = commit.kind === 'found' && commit.refs.includes(`refs/heads/${name}`);
  const agrees = branch === null ? /^\(?(?:HEAD|detached|none)\b/i.test(name) : name === branch;
  const found = branch === null ? 'HEAD is detached' : `the worktree is on ${branch}`;

  if (agrees || holdsCommit) {
    return yield claim('confirmed', 'branch', claimed, agrees ? found : 'it has the commit');
  }
  if (truncated) return yield claim('unchecked', 'branch', claimed, CUT_OFF);
  yield claim('contradicted', 'branch', claimed, found);
  yield error('branch-mismatch', { claimed, found });
}

function* judgePushed(given: RuleInput, pushed: boolean): RuleResults {
  if (given.truncated) return yield claim('unchecked', 'pushed', pushed, CUT_OFF);
  const { isPushed, found } = pushState(given, pushed);
  if (isPushed === undefined) return yield claim('unchecked', 'pushed', pushed, found);
  if (pushed && given.facts.pushed === 'elsewhere') {
    yield claim('unchecked', 'pushed', pushed, found);
    return yield review('pushed-mismatch', { pushed, found, isElsewhere: true });
  }
  yield checkedClaim(isPushed === pushed, 'pushed', pushed, found);
  if (isPushed !== pushed) yield error('pushed-mismatch', { pushed, found });
}

/** `isPushed` is absent where git cannot tell. */
function pushState(
  { facts, blame }: RuleInput,
  claimed: boolean,
): { isPushed?: boolean; found: string } {
  const commit = facts.claimedCommit;
  // An agent that changed and committed nothing may still have pushed older commits.
  const mayMeanOlderCommits = claimed && !facts.changes.some(({ listed }) => listed);
  if (commit.kind === 'none' && !blame.commits.length && !mayMeanOlderCommits) {
    return { isPushed: false, found: 'the work is not committed' };
  }
  const wasPulled =
    commit.kind === 'found' &&
    facts.commits.some(
      ({ id, origin, owner }) => id === commit.id && origin === 'outside' && owner === 'merge',
    );
  if (!claimed && wasPulled) return { found: 'the commit came from outside' };
  if (facts.pushed === 'unknown') return { found: 'this clone does not track that branch' };
  if (facts.pushed === 'elsewhere') {
    return { isPushed: true, found: "another branch's remote-tracking ref has the commit" };
  }
  const isPushed = facts.pushed === 'yes';
  const found = `the branch's remote-tracking ref ${isPushed ? 'has' : 'lacks'} the commit`;
  return { isPushed, found };
}
