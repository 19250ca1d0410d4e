// Each change has a known owner.
import { pathsOf } from '../../git/changes.ts';
import { groupBy } from '../../text/group.ts';
import { someOf } from '../../text/safe-text.ts';
import type { GradedChange } from '../facts.ts';
import { fenceOf } from '../fence-side.ts';
import { review, type RuleFinding } from '../findings.ts';
import { generatedMatcher } from '../generated.ts';
import type { RuleInput } from '../rule.ts';
import { untoldMatcher } from '../unlisted-files.ts';
import type { ImpliedClaim } from './answer.ts';

export const owners: ImpliedClaim = {
  field: 'owners',
  claimed: 'each change has a known owner',

  answer(given) {
    const { report, truncated, facts } = given;
    const { unowned, forbiddenIgnored } = withoutOwner(given);
    const findings = unattributed(forbiddenIgnored);
    // A report that is missing or was cut off has its own error, and could list nothing. A receipt
    // shows these files apart.
    if (!report || truncated) {
      const isOpen = unowned.length + forbiddenIgnored.length > 0;
      if (isOpen) return { state: 'left-out', findings };
    }

    const disowned = unowned.filter((change) => change.disowned);
    const listedOfOthers = facts.changes.filter(({ listed, owner }) => listed && owner === 'other');
    const commits = report && !truncated ? commitsInDispute(given) : [];
    findings.unshift(...unattributed(unowned.filter((change) => !change.disowned)));
    if (disowned.length) findings.push(review('disowned', { paths: pathsOf(disowned) }));
    if (listedOfOthers.length) {
      findings.push(review('file-arrived', { paths: pathsOf(listedOfOthers), isOthers: true }));
    }

    const open = pathsOf([...unowned, ...forbiddenIgnored, ...listedOfOthers]);
    if (open.length || commits.length) {
      const found = `nothing settles who made ${someOf([...open, ...commits], 3)}`;
      const claimed = facts.claimedCommit;
      if (claimed.kind === 'found' && commits.length) {
        findings.push(
          review('commit-arrived', { claimed: report!.results.commit, isOthers: true }),
        );
      }
      return { state: 'unchecked', found, findings };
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
  const [isUntold, isGenerated] = [untoldMatcher(given), generatedMatcher(config)];
  const sideOf = fenceOf(brief, config);
  const isForbidden = (path: string): boolean =>
    sideOf(path.replace(/\/$/, '/any')) === 'forbidden';
  const matters = ({ path, disowned }: GradedChange): boolean =>
    disowned || !isGenerated(path) || isForbidden(path);
  return {
    unowned: blame.doubtful.filter((change) => isUntold(change) && matters(change)),
    forbiddenIgnored: facts.ignored.filter(
      ({ path, owner }) => owner === 'unknown' && isForbidden(path),
    ),
  };
}

/** The claimed commit if it is another's or, with none claimed, any that holds the agent's work. */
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
