// `worktree`, `branch` and `pushed`.
import { pathsOf, stateMatcher, statesAfter } from '../git/changes.ts';
import { withoutBackticks } from '../text/backticks.ts';
import type { Facts } from './facts.ts';
import { error, note, review } from './findings.ts';
import { claim, CUT_OFF, type RuleInput, type RuleResults } from './rule.ts';

export function* locationRule(given: RuleInput): RuleResults {
  const { report, facts } = given;
  const { root } = facts.comparison;
  const stray = [...strayChanges(facts), ...facts.strayWrites];
  // With no brief, the agent may well have been sent there.
  if (stray.length) yield (given.isTaskKnown ? error : note)('worktree-stray', { paths: stray });
  if (facts.comparison.subject.isFromElsewhere) return yield* judgeFromAfar(given);
  if (report?.worktree !== undefined) {
    yield claim(
      facts.isWorktreeKnown ? 'confirmed' : 'contradicted',
      'worktree',
      report.worktree,
      root,
    );
    if (!facts.isWorktreeKnown) yield error('worktree-unknown', { claimed: report.worktree, root });
  }
  if (report?.branch !== undefined) yield* judgeBranch(given, report.branch);
  if (report?.pushed !== undefined) yield* judgePushed(given, report.pushed);
}

/** CI cannot see the machine where the agent worked, or who pushed its work, or under what name. */
function* judgeFromAfar({ report, facts }: RuleInput): RuleResults {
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
  const name = withoutBackticks(claimed).replace(/^refs\/heads\//, '');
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
  const [isPushed, found] = pushState(given, pushed);
  if (isPushed === undefined) return yield claim('unchecked', 'pushed', pushed, found);
  if (pushed && given.facts.pushed === 'elsewhere') {
    yield claim('unchecked', 'pushed', pushed, found);
    return yield review('pushed-mismatch', { pushed, found, isElsewhere: true });
  }
  yield claim(isPushed === pushed ? 'confirmed' : 'contradicted', 'pushed', pushed, found);
  if (isPushed !== pushed) yield error('pushed-mismatch', { pushed, found });
}

function pushState({ facts, blame }: RuleInput, claimed: boolean): [boolean | undefined, string] {
  // With no commit of its own, an agent can have pushed only what was there before it.
  if (facts.claimedCommit.kind === 'none' && !blame.commits.length) {
    if (!claimed || facts.changes.some(({ listed }) => listed)) {
      return [false, 'the work is not committed'];
    }
  }
  const commit = facts.claimedCommit;
  const wasPulled = (id: string): boolean =>
    facts.commits.some(
      (each) => each.id === id && each.origin === 'outside' && each.owner === 'merge',
    );
  if (!claimed && commit.kind === 'found' && wasPulled(commit.id)) {
    return [undefined, 'the commit came from outside'];
  }
  if (facts.pushed === 'unknown') return [undefined, 'this clone does not track that branch'];
  if (facts.pushed === 'elsewhere') {
    return [true, "another branch's remote-tracking ref has the commit"];
  }
  const isPushed = facts.pushed === 'yes';
  return [isPushed, `the branch's remote-tracking ref ${isPushed ? 'has' : 'lacks'} the commit`];
}
