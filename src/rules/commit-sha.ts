// Is the report's sha a real commit, new in this run, and on the right branch?
import { error, review, type RuleFinding } from './findings.ts';
import type { RuleInput, RuleResults } from './rule.ts';

/** `main` for `refs/heads/main`. */
export function branchName(ref: string): string {
  return ref.replace(/^refs\/heads\//, '');
}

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

  const branches = commit.refs.filter((ref) => ref.startsWith('refs/heads/')).map(branchName);
  const wanted = brief.branch && branchName(brief.branch);
  // CI checks a branch out with no local ref, and may not say what it is called.
  const { subject, now } = facts.comparison;
  if (subject.isFromElsewhere && commit.inHead) branches.push(now.branch ?? wanted ?? 'HEAD');
  if (wanted ? !branches.includes(wanted) : !commit.inHead) {
    const expected = wanted ?? now.branch ?? 'HEAD';
    yield error('commit-wrong-branch', { claimed, expected, branches });
  }
}
