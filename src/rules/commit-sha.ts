// Is the report's sha a real commit, new in this run, and on the right branch?
import { error, review, type RuleFinding } from './findings.ts';
import type { RuleInput, RuleResults } from './rule.ts';

export function* faultsOfSha(given: RuleInput, claimed: string): RuleResults<RuleFinding> {
  const { brief, facts, blame } = given;
  const commit = facts.claimedCommit;
  if (commit.kind === 'unknown') return yield error('commit-unknown', { claimed });
  if (commit.kind === 'none') {
    const commits = blame.unreportedCommits.map(({ id }) => id);
    if (commits.length) yield error('commit-unreported', { commits });
    return;
  }
  if (commit.isOld) return yield error('commit-old', { claimed });
  const isMerged = facts.commits.some(({ id, owner }) => id === commit.id && owner === 'merge');
  if (isMerged && !brief.allow_rewrite) yield review('commit-arrived', { claimed });

  const branches = commit.refs.flatMap((ref) => /^refs\/heads\/(.*)/.exec(ref)?.[1] ?? []);
  const wanted = brief.branch?.replace(/^refs\/heads\//, '');
  // CI checks a branch out with no local ref, and may not say what it is called.
  const { subject, now } = facts.comparison;
  if (subject.isFromElsewhere && commit.inHead) branches.push(now.branch ?? wanted ?? 'HEAD');
  if (wanted ? !branches.includes(wanted) : !commit.inHead) {
    const expected = wanted ?? facts.comparison.now.branch ?? 'HEAD';
    yield error('commit-wrong-branch', { claimed, expected, branches });
  }
}
