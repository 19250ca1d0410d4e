// Reads what the page shows, within the sizes that keep it one small file. All text is redacted
// here, before it is cut or escaped.
import path from 'node:path';
import { readStandingsSince } from '../attention/history.ts';
import { gravestFirst, type Standing } from '../attention/standing.ts';
import type { FileDiff } from '../contract/diff.ts';
import { LIMITS } from '../contract/limits.ts';
import { diffsOf, recordedChanges, withRecordedObjects } from '../dispatch/diff.ts';
import { pathsOf } from '../git/changes.ts';
import { mainCheckout, type Repository } from '../git/repository.ts';
import { eventsOf } from '../store/history.ts';
import type { Log } from '../store/log.ts';
import { countedOf, type Counted } from '../store/stats.ts';
import { Redactor } from '../text/redact.ts';
import { badgeOf, type Badge } from './badge.ts';
import { knownCredentials } from './known-credentials.ts';
import type { Markup } from './markup.ts';
import { storyOf } from './story.ts';

export interface PageEntry extends Counted, Badge {
  standing: Standing;
  /** How many deviations and risks the last report names. */
  deviations: number;
  risks: number;
  /** When the agent was at work, in milliseconds since the epoch. */
  from: number;
  to: number;
  /** Its briefs and attempts, already as markup, since a thousand grades would fill the memory. */
  story: Markup;
  /** Every file that it changed, of which `diffs` may have only the first. */
  paths: string[];
  diffs: FileDiff[];
}

export interface PageHistory {
  name: string;
  since: number;
  /** What needs attention comes first, by gravity. Among equals, the newest does. */
  entries: PageEntry[];
  skipped: string[];
}

const DIFF_LIMITS = {
  fileBytes: LIMITS.pageFileBytes,
  lineCharacters: 300,
  lines: 500,
  files: 3000,
  characters: 3_000_000,
};

export async function readPageHistory(repository: Repository, since: number): Promise<PageHistory> {
  const redactor = new Redactor(await withRecordedObjects(repository, knownCredentials));
  const { values, skipped } = await readStandingsSince(repository, since, (log, standing) => {
    const changes = recordedChanges(log);
    return {
      entry: entryOf(log, redactor.all(standing), redactor.all(pathsOf(changes)), redactor),
      changes: changes.slice(0, LIMITS.pageFiles),
    };
  });
  const read = values
    .filter(({ entry }) => entry.summary.state !== 'undo')
    .reverse()
    .sort((a, b) => openFirst(a.entry.standing, b.entry.standing));
  const diffs = await diffsOf(
    repository,
    read.map(({ changes }) => changes),
    DIFF_LIMITS,
    redactor,
  );
  for (const [at, { entry }] of read.entries()) {
    const shown = diffs[at]!.filter(({ gap, lines }) => gap !== 'cut' || lines.length);
    entry.diffs = shown.map((diff) => ({ ...diff, path: redactor.text(diff.path) }));
  }
  return {
    name: path.basename(mainCheckout(repository)),
    since,
    entries: read.map(({ entry }) => entry),
    skipped: redactor.all(skipped),
  };
}

function openFirst({ open: a }: Standing, { open: b }: Standing): number {
  return a && b ? gravestFirst(a, b) : Number(!a) - Number(!b);
}

function entryOf(log: Log, standing: Standing, paths: string[], redactor: Redactor): PageEntry {
  const counted = countedOf(log, standing.open !== undefined);
  const { started_at, elapsed_ms, state } = counted.summary;
  const report = log.latest('attempt', ['start'])?.grade.report;
  const from = Date.parse(started_at);
  return {
    ...counted,
    ...badgeOf(counted.summary, standing),
    summary: redactor.all(counted.summary),
    standing,
    deviations: report?.problems.filter(({ kind }) => kind === 'deviation').length ?? 0,
    risks: report?.risks?.length ?? 0,
    from,
    to: state === 'running' ? Date.now() : from + (elapsed_ms ?? 0),
    story: storyOf(redactor.all(eventsOf(log))),
    paths,
    diffs: [],
  };
}
