// The results of each check's last run that had lost no test. They can spare a run of the baseline.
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
  /** Absent where they could not be read. */
  results?: TestResults;
}

export function lastRunOf(request: GateRequest, check: NamedCheck): LastRun | undefined {
  const stored = parseJsonObject<LastRun>(textIfFile(fileOf(request, check)));
  const { version, snapshot, results } = stored ?? {};
  return version === 1 && snapshot ? { version, snapshot, results } : undefined;
}

/** Only a dispatch's grade keeps state. Failures are left out, as their messages may hold secrets. */
export function keepAsLastRun(
  request: GateRequest,
  check: NamedCheck,
  results?: TestResults,
): void {
  if (request.reuseSince !== undefined) keep(request, check, results);
}

/** For `init --try`, so that tests which are skipped already cost the first grade no run of the baseline. */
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
    results: results && { ...results, failures: [], errorsAfter: [] },
  };
  ifWritable(() => writeRecord(fileOf(request, check), run));
}

export async function isOfBaseline(
  { store, before }: GateRequest,
  { snapshot }: LastRun,
): Promise<boolean> {
  // The commit that it was taken on may have been pruned since.
  const changes = await changesBetween(store.repository.root, snapshot, before).catch(
    () => undefined,
  );
  return changes?.length === 0;
}

function fileOf({ store: { repository } }: GateRequest, check: NamedCheck): string {
  const name = digest(JSON.stringify([repository.root, check.name, check.run, check.cwd]));
  return stateFolder(repository, 'passes', `last-${name}.json`);
}
