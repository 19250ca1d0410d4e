// Decides whether the checks run, and which.
import { type GateRequest, NOTHING_WRITTEN } from '../checks/request.ts';
import type { CheckRun } from '../checks/run.ts';
import { configuredChecks, type NamedCheck, selectChecks } from '../checks/select.ts';
import type { Trials } from '../checks/trial.ts';
import { isWorker } from '../contract/roles.ts';
import { ranNoTest } from '../contract/test-results.ts';
import { seemsToRunTests } from '../ecosystems/commands.ts';
import { pathsOf } from '../git/changes.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import { readSubject } from '../observe/subject.ts';
import { hasTests } from '../observe/tests/presence.ts';
import type { CheckFacts, Details, GradingTerms, Work } from '../rules/facts.ts';
import type { GradeRequest } from './request.ts';

const NO_TRIALS: Trials = { oldTests: [], proof: [] };

export async function runChecksOn(
  { comparison, changes, ignored, tests }: Work & Details,
  { subject, parsed, receipt, fresh, control }: GradeRequest,
  { brief, config, report }: GradingTerms,
): Promise<CheckFacts> {
  const skip = (skipped: CheckFacts['skipped']): CheckFacts => ({
    ...NOTHING_WRITTEN,
    gate: 'unchecked',
    runs: [],
    trials: NO_TRIALS,
    skipped,
  });
  if (!configuredChecks(config).length) return skip('not-configured');

  const givesResult = report !== undefined && report.results.gate !== 'not-run';
  // What a discovery agent or a verifier may write is no code.
  const changedCode =
    isWorker(brief) && changes.some(({ owner }) => owner !== 'other' && owner !== 'check');
  // A person who has just stopped an agent is not kept waiting for a suite.
  const wasKilled = parsed?.agentMessage.cutOff === 'killed';
  if (wasKilled || receipt === 'facts' || !(givesResult || changedCode)) return skip('not-needed');

  const checks = selectChecks(config, brief, changes);
  if (!checks.length) return skip('not-selected');

  const { store, before, now } = comparison;
  const isOutsideGit = subject.kind === 'folder';
  const holdsMore = subject.kind === 'branch' && subject.isMerged;
  const request: GateRequest = {
    store,
    config,
    checks,
    before,
    now,
    // A receipt's gate is to cover all that the agent may have done, as by running a script.
    changes: receipt
      ? changes.map((each) => (each.owner === 'unknown' ? { ...each, owner: 'agent' } : each))
      : changes,
    fresh,
    isOutsideGit,
    ignored: pathsOf(ignored),
    holdsMore,
    reread: () =>
      isOutsideGit || subject.kind === 'branch'
        ? readSubject(subject)
        : takeSnapshot(store, { earlier: now }),
    mayChangeChecks: brief.allow_test_changes === true,
    reuseSince: subject.kind === 'dispatch' ? before.taken_at : undefined,
  };
  const outcome = await (await import('../checks/gate.ts')).runGate(request, control);
  const isCutOff = parsed?.signals.truncated === true || parsed?.agentMessage.cutOff !== undefined;
  const needsProof = brief.require_proof === true && (report?.verdict ?? 'complete') === 'complete';
  const needsTrials = (needsProof || tests.concerned.length > 0) && !isCutOff && !isOutsideGit;
  return {
    ...outcome,
    holdsMore,
    skippedEveryTest: await idleCheck(comparison.root, checks, outcome.runs),
    trials: needsTrials
      ? await (
          await import('./try-tests.ts')
        ).tryTests(request, outcome.runs, { tests, needsProof }, control)
      : NO_TRIALS,
  };
}

async function idleCheck(
  root: string,
  checks: NamedCheck[],
  runs: CheckRun[],
): Promise<CheckRun | undefined> {
  const testing = runs.filter((run) => run.results ?? seemsToRunTests(run.command));
  if (!testing.every(({ results }) => ranNoTest(results))) return undefined;
  for (const run of testing) {
    const folder = checks.find(({ name }) => name === run.name)?.cwd ?? '.';
    if (await hasTests(root, folder, run.results!.runners)) return run;
  }
  return undefined;
}
