// The commit that the report gives holds the work, so that a clone has the code that was checked.
import { pathsOf, stateMatcher } from '../../git/changes.ts';
import { pathsIn } from '../../git/commits.ts';
import type { ClaimedCommit } from '../../observe/claims/commit.ts';
import { groupBy } from '../../text/group.ts';
import { someOf } from '../../text/safe-text.ts';
import { faultsOfSha } from '../commit-sha.ts';
import type { GradedChange } from '../facts.ts';
import { error, review, warning } from '../findings.ts';
import { generatedMatcher } from '../generated.ts';
import type { RuleInput } from '../rule.ts';
import type { ImpliedClaim } from './answer.ts';

export const commitHoldsWork: ImpliedClaim = {
  field: 'commit-holds-work',
  claimed: 'the commit holds the work',

  answer(given) {
    const { report, truncated, config, facts } = given;
    const commit = facts.claimedCommit;
    const isPending = facts.comparison.subject.isBeingCommitted;
    if (!report || truncated || isPending || commit.kind !== 'found') return { state: 'left-out' };
    const claimed = report.results.commit;
    // An old commit, or one on the wrong branch, has an error of its own.
    const isWrong = [...faultsOfSha(given, claimed)].some(({ severity }) => severity === 'error');
    if (isWrong) return { state: 'left-out' };
    const isGenerated = generatedMatcher(config);

    const lacking = groupBy(lackingFrom(commit, given), isGenerated);
    // A generated file need not be listed, so listing it must not make it an error to leave it out.
    const findings = [...lacking].map(([areGenerated, paths]) =>
      (areGenerated ? warning : error)('commit-incomplete', { claimed, paths }),
    );
    const ignored = facts.ignoredSources.filter((path) => !isGenerated(path));
    if (ignored.length) {
      findings.push(review('commit-incomplete', { claimed, paths: ignored, isIgnored: true }));
    }

    const uncommitted = lacking.get(false);
    if (uncommitted) {
      return { state: 'contradicted', found: `it lacks ${someOf(uncommitted, 3)}`, findings };
    }
    if (ignored.length) {
      return { state: 'unchecked', found: `git ignores ${someOf(ignored, 3)}`, findings };
    }
    const found = lacking.size ? 'it lacks only generated files' : 'it has every listed file';
    return { state: 'confirmed', found, findings };
  },
};

function lackingFrom(
  { id, lacks }: Extract<ClaimedCommit, { kind: 'found' }>,
  given: RuleInput,
): string[] {
  const { commits, comparison } = given.facts;
  const lacking = pathsOf(owedToCommit(given)).filter((path) => lacks.has(path));
  if (!comparison.subject.isFromElsewhere) return lacking;

  // Merging the base into a pull request changes files too. Only its own later commits are new work.
  const claimedAt = commits.findIndex((commit) => commit.id === id);
  const later = commits.slice(0, claimedAt);
  const changedLater = pathsIn(later.filter(({ parents }) => parents.length < 2));
  return lacking.filter((path) => changedLater.has(path));
}

/** The changes that the commit has to hold. */
function owedToCommit({ facts, blame }: RuleInput): GradedChange[] {
  const committed = pathsIn(blame.unreportedCommits);
  // A check such as `lint --fix` may have rewritten a committed file when this was graded before.
  const isAsChecksLeftIt = stateMatcher(facts.lastAttempt?.check_output ?? []);
  return blame.own.filter((change) => {
    if (committed.has(change.path) && isAsChecksLeftIt(change)) return false;
    // The old name of a moved file need not be listed, but must be gone from the commit too.
    return change.listed || (change.kind === 'deleted' && !change.reportedEarlier);
  });
}
