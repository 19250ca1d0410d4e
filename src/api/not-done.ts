// Tells an agent that calls `run-checks` which items of the brief's `done` are not met yet.
import type { CheckOutcome } from '../checks/outcome.ts';
import type { GateRequest } from '../checks/request.ts';
import type { DoneItem } from '../contract/brief.ts';
import { pathsOf } from '../git/changes.ts';
import { lookUpDone } from '../observe/done.ts';
import { answerItem, type DoneAnswer } from '../rules/done-items.ts';

export async function itemsNotDone(
  items: DoneItem[],
  { store, now, changes, ignored, config }: GateRequest,
  outcomes: CheckOutcome[],
): Promise<DoneAnswer[]> {
  const evidence = { own: pathsOf(changes), doubtful: ignored, outcomes, config };
  const lookups = await lookUpDone(items, { store, now, isOnDisk: true });
  return lookups
    .map((lookup) => answerItem(lookup, evidence))
    .filter(({ state }) => state === 'contradicted');
}
