// Visits the stored dispatches, each with its standing.
import { ReturnslipError } from '../contract/errors.ts';
import type { Repository } from '../git/repository.ts';
import { readHistorySince } from '../store/history.ts';
import { Log } from '../store/log.ts';
import { type Standing, withStandings } from './standing.ts';

/** Visits the dispatches active since a time, oldest first. A damaged record is named, and stops no other. */
export function readStandingsSince<Value>(
  repository: Repository,
  since: number,
  visit: (log: Log, standing: Standing) => Value,
): Promise<{ values: Value[]; skipped: string[] }> {
  const { values: ids, skipped } = readHistorySince(repository, since, ({ id }) => id);
  return withStandings(repository, async (standingOf) => {
    const values: Value[] = [];
    for (const id of ids) {
      // A log keeps each event that it has read, so only one is held at a time.
      const log = new Log(repository, id);
      try {
        if (log.has('start')) values.push(visit(log, await standingOf(log)));
      } catch (error) {
        if (!(error instanceof ReturnslipError)) throw error;
        skipped.push(error.message);
      }
    }
    return { values, skipped };
  });
}
