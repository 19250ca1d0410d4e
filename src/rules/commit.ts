// Is the commit real, new, in the right place, and made of the agent's work alone?
import { resultOf } from '../checks/outcome.ts';
import type { Claim } from '../contract/grade.ts';
import { pathsOf } from '../git/changes.ts';
import { pathsIn } from '../git/commits.ts';
import { faultsOfSha } from './commit-sha.ts';
import { type Code, error, review, type RuleFinding } from './findings.ts';
import { commitHoldsWork } from './implied/commit-holds-work.ts';
import { claim, CUT_OFF, type RuleInput, type RuleResults } from './rule.ts';

const FIELD = 'results.commit';

/** The claim's `found`, for each fault of the sha. */
const FAULTS: Partial<Record<Code, string>> = {
  'commit-unknown': 'no such commit',
  'commit-unreported': 'the agent committed',
  'commit-old': 'it was not made in this run',
  'commit-wrong-branch': 'it is not on the expected branch',
};

export function* commitRule(given: RuleInput): RuleResults {
  const { report, truncated, facts } = given;
  if (!given.owesReport) yield* judgeSweep(given);
  if (!report) return;
  const claimed = report.results.commit;
  if (truncated) return yield claim('unchecked', FIELD, claimed, CUT_OFF);
  const { isBeingCommitted, isFromElsewhere } = facts.comparison.subject;
  if (isBeingCommitted) {
    return yield claim('unchecked', FIELD, claimed, 'the commit is not made yet');
  }

  if (isFromElsewhere && claimed === 'none') {
    return yield claim('unchecked', FIELD, claimed, 'someone else may have committed it since');
  }
  const findings = [...faultsOfSha(given, claimed)];
  yield* findings;
  yield claimOf(given, claimed, findings);
  yield* judgeSweep(given);
  // A pull request cannot leave its work uncommitted.
  if (!isFromElsewhere) yield* judgeCommitOverRed(given);
}

function* judgeCommitOverRed({ report, facts, blame }: RuleInput): RuleResults {
  const { gate, outcomes } = facts.checks;
  const isRed = gate === 'fail' || (gate === 'unchecked' && report?.results.gate === 'fail');
  const [newest] = blame.unreportedCommits;
  const failed = outcomes.filter((outcome) => resultOf(outcome) === 'fail');
  const wasRed = failed.length > 0 && failed.every(({ atBaseline }) => atBaseline?.isNothingNew);
  if (isRed && newest) {
    yield (wasRed ? review : error)('commit-over-red', { commit: newest.id, wasRed });
  }
}

function claimOf(given: RuleInput, claimed: string, findings: RuleFinding[]): Claim {
  const { facts, blame } = given;
  const errors = findings.filter(({ severity }) => severity === 'error');
  const [fault] = errors.flatMap(({ code }) => FAULTS[code] ?? []);
  if (fault) return claim('contradicted', FIELD, claimed, fault);
  if (commitHoldsWork.answer(given).state === 'contradicted') {
    return claim('contradicted', FIELD, claimed, 'it lacks some of the work');
  }
  if (facts.gitState.leftBehind.length) {
    return claim('unchecked', FIELD, claimed, 'there are new commits on another branch');
  }
  if (claimed !== 'none') return claim('confirmed', FIELD, claimed, 'it holds the work');
  if (facts.comparison.baseline.source === 'head') {
    return claim('unchecked', FIELD, claimed, 'with HEAD as the baseline, a commit would not show');
  }
  if (blame.doubtfulCommits.length) {
    return claim('unchecked', FIELD, claimed, 'someone committed, and others were at work too');
  }
  return claim('confirmed', FIELD, claimed, 'no commit');
}

/** Did a commit take in edits that someone had left uncommitted before the dispatch? */
function* judgeSweep({ facts, blame, isTaskKnown }: RuleInput): RuleResults {
  const committed = pathsIn(blame.unreportedCommits);
  // A merge has to commit every file that is staged for it.
  const swept = pathsOf(facts.comparison.uncommitted.filter(({ merging }) => !merging)).filter(
    (path) => committed.has(path) && !facts.keptEdits.has(path),
  );
  const listed = new Set(pathsOf(facts.changes.filter((change) => change.listed)));
  const unlisted = swept.filter((path) => !listed.has(path));
  const shared = swept.filter((path) => listed.has(path));
  // With no brief, committing the user's changes may have been the task.
  if (unlisted.length) yield (isTaskKnown ? error : review)('commit-swept', { paths: unlisted });
  if (shared.length) yield review('commit-shared-file', { paths: shared });

  // `git commit -a` also takes in files that the parent or a sibling has edited since the dispatch.
  const meanwhile = facts.changes.filter(
    ({ path, owner, reason, listed }) =>
      owner === 'other' && reason === 'transcript' && !listed && committed.has(path),
  );
  if (meanwhile.length && isTaskKnown) {
    yield review('commit-swept', { paths: pathsOf(meanwhile), isMeanwhile: true });
  }
}
