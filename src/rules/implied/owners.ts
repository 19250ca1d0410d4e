// Each change has a known owner.
import { pathsOf } from '../../git/changes.ts';
import { groupBy } from '../../text/group.ts';
import { someOf } from '../../text/safe-text.ts';
import type { GradedChange } from '../facts.ts';
import { ignoredForbiddenMatcher } from '../fence-side.ts';
import { review, type RuleFinding } from '../findings.ts';
import { generatedMatcher } from '../generated.ts';
import type { RuleInput } from '../rule.ts';
import { unreportedMatcher } from '../unlisted-files.ts';
import type { ImpliedClaim } from './answer.ts';

export const owners: ImpliedClaim = {
  field: 'owners',
  claimed: 'each change has a known owner',

  answer(given) {
    const { report, truncated, facts } = given;
    const { unowned, forbiddenIgnored } = withoutOwner(given);
    // A missing or truncated report has an error of its own, and a receipt shows these files apart.
    const hasWholeReport = report !== undefined && !truncated;
    if (!hasWholeReport && (unowned.length || forbiddenIgnored.length)) {
      return { state: 'left-out', findings: unattributed(forbiddenIgnored) };
    }

    const disowned = unowned.filter((change) => change.disowned);
    const listedOfOthers = facts.changes.filter(({ listed, owner }) => listed && owner === 'other');
    const commits = hasWholeReport ? commitsInDispute(given) : [];
    const findings = [
      ...unattributed(unowned.filter((change) => !change.disowned)),
      ...unattributed(forbiddenIgnored),
    ];
    if (disowned.length) findings.push(review('disowned', { paths: pathsOf(disowned) }));
    if (listedOfOthers.length) {
      findings.push(review('file-arrived', { paths: pathsOf(listedOfOthers), isOthers: true }));
    }
    if (hasWholeReport && commits.length && facts.claimedCommit.kind === 'found') {
      findings.push(review('commit-arrived', { claimed: report.results.commit, isOthers: true }));
    }

    const open = [...pathsOf([...unowned, ...forbiddenIgnored, ...listedOfOthers]), ...commits];
    if (open.length) {
      return { state: 'unchecked', found: `nothing settles who made ${someOf(open, 3)}`, findings };
    }

    const fenced = pathsOf(facts.changes.filter(({ reason }) => reason === 'sibling-fence'));
    if (!fenced.length) return { state: 'confirmed', found: 'no change is in doubt' };
    const found = `only a running sibling's fence speaks for ${someOf(fenced, 3)}`;
    return { state: 'unchecked', found, exception: 'sibling-fence' };
  },
};

/** A generated file is no fault whoever made it, so its owner matters only under `forbid`. */
function withoutOwner(given: RuleInput): Record<'unowned' | 'forbiddenIgnored', GradedChange[]> {
  const { brief, config, facts, blame } = given;
  const isUnreported = unreportedMatcher(given);
  const isGenerated = generatedMatcher(config);
  const isForbidden = ignoredForbiddenMatcher(brief, config);
  const matters = ({ path, disowned }: GradedChange): boolean =>
    disowned || !isGenerated(path) || isForbidden(path);
  return {
    unowned: blame.doubtful.filter((change) => isUnreported(change) && matters(change)),
    forbiddenIgnored: facts.ignored.filter(
      ({ path, owner }) => owner === 'unknown' && isForbidden(path),
    ),
  };
}

/** The claimed commit, if someone else made it. With none claimed, ownerless commits of the agent's files. */
function commitsInDispute({ facts, blame }: RuleInput): string[] {
  const claimed = facts.claimedCommit;
  const own = new Set(pathsOf(blame.own.filter(({ reportedEarlier }) => !reportedEarlier)));
  const disputed =
    claimed.kind === 'found'
      ? facts.commits.filter(
          ({ id, owner }) => id === claimed.id && owner === 'other' && !claimed.isOld,
        )
      : blame.doubtfulCommits.filter(({ paths }) => paths.some((path) => own.has(path)));
  return disputed.map(({ id }) => `commit ${id.slice(0, 10)}`);
}

function unattributed(changes: GradedChange[]): RuleFinding[] {
  const groups = groupBy(changes, ({ reason, suspects }) => `${reason} ${suspects?.join()}`);
  return [...groups.values()].map((alike) => {
    const { reason, suspects } = alike[0]!;
    return review('file-unattributed', { paths: pathsOf(alike), reason, suspects });
  });
}
