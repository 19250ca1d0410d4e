// Stores the results of each check's last run in which no test had gone missing. If the next agent
// starts from the same files, those results stand in for a run of the baseline.
import type { Snapshot } from '../contract/snapshot.ts';
import type { TestResults } from '../contract/test-results.ts';
import { changesBetween } from '../git/changes.ts';
import { ifWritable, stateFolder, writeRecord } from '../store/files.ts';
import { textIfFile } from '../system/files.ts';
import { digest } from '../text/digest.ts';
import { parseJsonObject } from '../text/json.ts';
import type { GateRequest } from './request.ts';
import type { NamedCheck } from './select.ts';

export interface LastRun {
  version: 1;
  snapshot: Snapshot;
  /** Absent if the runner's output could not be read. */
  results?: TestResults;
}

export function lastRunOf(request: GateRequest, check: NamedCheck): LastRun | undefined {
  const stored = parseJsonObject<LastRun>(textIfFile(fileOf(request, check)));
  const { version, snapshot, results } = stored ?? {};
  return version === 1 && snapshot ? { version, snapshot, results } : undefined;
}

/** Does nothing outside a dispatch, whose grade alone may leave state in the repository. */
export function keepAsLastRun(
  request: GateRequest,
  check: NamedCheck,
  results?: TestResults,
): void {
  if (request.reuseSince !== undefined) keep(request, check, results);
}

/**
 * For `init --try`. Without it, tests that were always skipped would make the first grade run the
 * baseline.
 */
export function keepAsFirstRun(
  request: GateRequest,
  check: NamedCheck,
  results: TestResults,
): void {
  if (!lastRunOf(request, check)) keep(request, check, results);
}

function keep(request: GateRequest, check: NamedCheck, results?: TestResults): void {
  const run: LastRun = {
    version: 1,
    snapshot: request.now,
    // The messages of failures may hold secrets.
    results: results && { ...results, failures: [], errorsAfter: [] },
  };
  ifWritable(() => writeRecord(fileOf(request, check), run));
}

/** Whether a stored run was made on exactly the files of the baseline. */
export async function isOfBaseline(
  { store, before }: GateRequest,
  { snapshot }: LastRun,
): Promise<boolean> {
  // The snapshot's commit may have been pruned since.
  const changes = await changesBetween(store.repository.root, snapshot, before).catch(
    () => undefined,
  );
  return changes?.length === 0;
}

function fileOf({ store: { repository } }: GateRequest, check: NamedCheck): string {
  const name = digest(JSON.stringify([repository.root, check.name, check.run, check.cwd]));
  return stateFolder(repository, 'passes', `last-${name}.json`);
}
