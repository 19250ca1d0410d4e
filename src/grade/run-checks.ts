// The fourth step of a grade: runs the checks that are due, and then the runs that compare old with
// new.
import type { CheckOutcome } from '../checks/outcome.ts';
import { type GateRequest, NOTHING_WRITTEN } from '../checks/request.ts';
import type { CheckRun } from '../checks/run.ts';
import { configuredChecks, type NamedCheck, selectChecks } from '../checks/select.ts';
import { resultsOf } from '../checks/test-ids.ts';
import { NO_TRIALS } from '../checks/trials.ts';
import { isWorker } from '../contract/roles.ts';
import { ranNoTest } from '../contract/test-results.ts';
import { seemsToRunTests } from '../ecosystems/commands.ts';
import { pathsOf } from '../git/changes.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import { readSubject } from '../observe/subject.ts';
import { hasTests } from '../observe/tests/presence.ts';
import type { ReadRun } from '../observe/tests/unrun.ts';
import type { CheckFacts, Details, Facts, GradingTerms, Work } from '../rules/facts.ts';
import { unreportedIn } from './own-changes.ts';
import type { GradeRequest } from './request.ts';
import { changesToCompare, testReaderFor } from './tests/read-tests.ts';

export async function runChecksOn(
  work: Work & Details & Pick<Facts, 'statements'>,
  gradeRequest: GradeRequest,
  terms: GradingTerms,
): Promise<Pick<Facts, 'checks' | 'tests'>> {
  const { parsed, control } = gradeRequest;
  const { brief, config, report } = terms;
  const checks = selectChecks(config, brief, work.changes);
  const skipped =
    whySkipped(work, gradeRequest, terms) ?? (checks.length ? undefined : 'not-selected');
  const readTests = testReaderFor(work, terms, { runsChecks: !skipped });
  if (skipped) {
    const none = { ...NOTHING_WRITTEN, outcomes: [], tested: [], trials: NO_TRIALS };
    return { checks: { ...none, gate: 'unchecked', skipped }, tests: await readTests([]) };
  }

  const request = gateRequestFor(checks, work, gradeRequest, terms);
  const { plannerFor, runGate } = await import('../checks/gate.ts');
  const { benchesFor } = await import('./tests/bench.ts');
  const { compareRuns } = await import('./tests/compare-runs.ts');
  const planner = plannerFor(request, control);
  const gateRun = await runGate(request, control, planner);

  const { isOutsideGit, isMergedWithBase } = request;
  const isCutOff = parsed?.signals.truncated === true || parsed?.agentMessage.cutOff !== undefined;
  const own = unreportedIn(work.changes);
  const needsProof = brief.require_proof === true && (report?.verdict ?? 'complete') === 'complete';
  const canCompare = !isCutOff && !isOutsideGit && (own.length > 0 || needsProof);
  const undone = new Set(pathsOf(changesToCompare(work, terms)));
  const { tests, trials } = await compareRuns(
    canCompare ? benchesFor(request, gateRun, { own: undone, planner }) : [],
    {
      // A new file that the checks themselves write, such as `junit.xml`, cannot have removed a test.
      changes: own.filter(({ path, before }) => before ?? !gateRun.rewritten.has(path)),
      redefined: work.redefined,
      isWaived: brief.allow_test_changes === true,
      needsProof,
      readTests: (more) => readTests(gateRun.outcomes, more),
    },
  );
  const { root } = work.comparison;
  const { gate, outcomes } = gateRun;
  const skippedEveryTest = await checkThatRanNoTest(root, checks, outcomes);
  const unrunTests =
    gate === 'pass' && !isOutsideGit
      ? await addedButNotRun(root, tests, readRuns(checks, outcomes))
      : [];
  const coverage = await coverageOf(work, request, outcomes);
  return {
    checks: { ...gateRun, trials, isMergedWithBase, skippedEveryTest, unrunTests, coverage },
    tests,
  };
}

function whySkipped(
  { changes, statements }: Work & Pick<Facts, 'statements'>,
  { parsed, receipt }: GradeRequest,
  { brief, config, report }: GradingTerms,
): CheckFacts['skipped'] {
  if (!configuredChecks(config).length) return 'not-configured';
  const givesResult = report !== undefined && report.results.gate !== 'not-run';
  // A discovery agent or a verifier writes only documents.
  const changedCode =
    isWorker(brief) && changes.some(({ owner }) => owner !== 'other' && owner !== 'check');
  // A person who has just stopped an agent is not kept waiting for a suite.
  const wasKilled = parsed?.agentMessage.cutOff === 'killed';
  const saysTestsPass = statements.some(({ statement }) => statement.kind === 'tests-pass');
  const hasCause =
    saysTestsPass || (receipt !== 'checks-if-claimed' && (givesResult || changedCode));
  const isNeeded = !wasKilled && receipt !== 'facts' && hasCause;
  return isNeeded ? undefined : 'not-needed';
}

function gateRequestFor(
  checks: NamedCheck[],
  { comparison, changes, ignored }: Work,
  { subject, receipt, fresh }: GradeRequest,
  { brief, config }: GradingTerms,
): GateRequest {
  const { store, before, now } = comparison;
  const { isOutsideGit, isFromElsewhere, isRecorded } = comparison.subject;
  return {
    store,
    config,
    checks,
    before,
    now,
    // For a receipt, a change with no known owner is tested as the agent's, whose script may have
    // made it.
    changes: receipt
      ? changes.map((each) => (each.owner === 'unknown' ? { ...each, owner: 'agent' } : each))
      : changes,
    fresh,
    isOutsideGit,
    ignored: pathsOf(ignored),
    isMergedWithBase: subject.kind === 'branch' && subject.isMerged,
    reread: () =>
      isOutsideGit || isFromElsewhere
        ? readSubject(subject)
        : takeSnapshot(store, { earlier: now }),
    mayChangeChecks: brief.allow_test_changes === true,
    reuseSince: isRecorded ? before.taken_at : undefined,
  };
}

/** If no check ran any test: the run of a check whose folder does have tests. */
async function checkThatRanNoTest(
  root: string,
  checks: NamedCheck[],
  outcomes: CheckOutcome[],
): Promise<CheckRun | undefined> {
  const runs = outcomes.map(({ run }) => run);
  const testing = runs.filter((run) => run.results ?? seemsToRunTests(run.command));
  if (!testing.every(({ results }) => ranNoTest(results))) return undefined;
  for (const run of testing) {
    if (await hasTests(root, folderOf(run, checks), run.results!.runners)) return run;
  }
  return undefined;
}

function readRuns(checks: NamedCheck[], outcomes: CheckOutcome[]): ReadRun[] {
  return outcomes.flatMap(({ run }) => {
    const results = resultsOf(run);
    return results ? { results, cwd: folderOf(run, checks) } : [];
  });
}

function folderOf(run: CheckRun, checks: NamedCheck[]): string {
  return checks.find(({ name }) => name === run.name)?.cwd ?? '.';
}

async function addedButNotRun(
  root: string,
  tests: Facts['tests'],
  runs: ReadRun[],
): Promise<CheckFacts['unrunTests']> {
  if (!tests.added.length) return [];
  const { findUnrun } = await import('../observe/tests/unrun.ts');
  return findUnrun(root, tests, runs);
}

async function coverageOf(
  work: Work & Details,
  request: GateRequest,
  outcomes: CheckOutcome[],
): Promise<CheckFacts['coverage']> {
  if (!outcomes.some(({ first }) => first.coverage)) return undefined;
  const { observeCoverage } = await import('./coverage.ts');
  return observeCoverage(work, request, outcomes);
}
