// One check, and the versions of the code that its first run can be compared with.
import type { GateRun, PlannerSource } from '../../checks/gate.ts';
import { type CheckOutcome, gateOf } from '../../checks/outcome.ts';
import type { GateRequest } from '../../checks/request.ts';
import type { CheckRun, Run } from '../../checks/run.ts';
import type { NamedCheck } from '../../checks/select.ts';
import { baselineUnder, ownWork, type Version, withChanges } from '../../checks/versions.ts';
import { isLockfileCheck, mayRunTests } from '../../ecosystems/commands.ts';

export interface TestBench {
  request: GateRequest;
  check: NamedCheck;
  /** The gate's own run. */
  onWork: CheckRun;
  isGreen: boolean;
  /** What that run tested, and the same without the agent's changes. */
  work: Version;
  baseline: Version;
  /** Runs the check, or a part of it, in a fresh checkout. */
  run(version: Version, part?: NamedCheck): Promise<Run>;
}

/** One for each check that may run tests, and whose first run another can be compared with. */
export function benchesFor(
  request: GateRequest,
  { outcomes, tested }: GateRun,
  { own, planner }: { own: ReadonlySet<string>; planner: PlannerSource },
): TestBench[] {
  return outcomes.filter(canBeCompared).flatMap((outcome) => {
    const { run: onWork, first } = outcome;
    const check = request.checks.find(({ name }) => name === onWork.name);
    if (!check || (isLockfileCheck(check) && !onWork.results)) return [];
    // A red tree may be so for another writer's sake.
    const changes = first.result === 'pass' ? tested : ownWork(request);
    return {
      request,
      check,
      onWork,
      isGreen: gateOf(outcome) === 'pass',
      work: withChanges(changes),
      baseline: baselineUnder(changes, own),
      run: async (version, part = check) => (await planner()).run(part, version, onWork),
    };
  });
}

/** A red run can be compared with another only by the names of its failures. */
function canBeCompared(outcome: CheckOutcome): boolean {
  const { command, result, results } = outcome.run;
  if (gateOf(outcome) === 'unchecked') return false;
  if (result !== 'pass' && !results?.failures.length) return false;
  return results !== undefined || mayRunTests(command);
}
