// A bench is one check, with its first run and the means to run it on other versions of the code.
import type { GateRun, PlannerSource } from '../../checks/gate.ts';
import { type CheckOutcome, gateOf } from '../../checks/outcome.ts';
import type { GateRequest } from '../../checks/request.ts';
import type { CheckRun, PlannedRun } from '../../checks/run.ts';
import type { NamedCheck } from '../../checks/select.ts';
import { baselineUnder, ownWork, type CodeVersion, withChanges } from '../../checks/versions.ts';
import { isLockfileCheck, mayRunTests } from '../../ecosystems/commands.ts';

export interface TestBench {
  request: GateRequest;
  check: NamedCheck;
  /** The gate's own run. */
  onWork: CheckRun;
  isGreen: boolean;
  /** The code that the gate's run tested. */
  work: CodeVersion;
  /** The same code without the agent's changes. */
  baseline: CodeVersion;
  /** Runs the check, or a part of it, in a fresh checkout. */
  run(version: CodeVersion, part?: NamedCheck): Promise<PlannedRun>;
}

/** One for each check that may run tests, and whose first run can be compared with another. */
export function benchesFor(
  request: GateRequest,
  { outcomes, tested }: GateRun,
  { own, planner }: { own: ReadonlySet<string>; planner: PlannerSource },
): TestBench[] {
  return outcomes.filter(canBeCompared).flatMap((outcome) => {
    const { run: onWork, first } = outcome;
    const check = request.checks.find(({ name }) => name === onWork.name);
    if (!check || (isLockfileCheck(check) && !onWork.results)) return [];
    // Another writer may have made the tree red, so then only the agent's own changes are compared.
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
