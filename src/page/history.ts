// Reads what the page shows, within the sizes that keep it one small file. All text is redacted
// here, before it is cut or escaped.
import path from 'node:path';
import type { FileDiff } from '../contract/diff.ts';
import type { Finding, Grade } from '../contract/grade.ts';
import { LIMITS } from '../contract/limits.ts';
import { diffsOf, recordedChanges, withRecordedObjects } from '../dispatch/diff.ts';
import { mainCheckout, type Repository } from '../git/repository.ts';
import { reasonIn } from '../render/person.ts';
import { countOf } from '../render/receipt.ts';
import { eventsOf, readHistorySince, type DispatchSummary } from '../store/history.ts';
import type { Log } from '../store/log.ts';
import { countedOf, type Counted } from '../store/stats.ts';
import { Redactor } from '../text/redact.ts';
import { knownCredentials } from './known-credentials.ts';
import type { Markup } from './markup.ts';
import { storyOf } from './story.ts';

export interface PageEntry extends Counted {
  /** The word on its badge, by which the page also filters. */
  verdict: string;
  tone: 'bad' | 'look' | 'good' | 'plain';
  from: number;
  to: number;
  /** The finding that most needs a reader. */
  reason?: string;
  /** Its briefs and attempts, already as markup, since a thousand grades would fill the memory. */
  story: Markup;
  /** How many files it changed, of which `diffs` may have only the first. */
  changed: number;
  diffs: FileDiff[];
}

export interface PageHistory {
  name: string;
  since: number;
  /** Newest first. */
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
  const { values, skipped } = readHistorySince(repository, since, (log) => {
    const changes = recordedChanges(log);
    return {
      entry: entryOf(log, changes.length, redactor),
      changes: changes.slice(0, LIMITS.pageFiles),
    };
  });
  const read = values.filter(({ entry }) => entry.summary.state !== 'undo').reverse();
  // A dispatch that needs attention gets its diff first.
  const byNeed = read.toSorted(
    (a, b) => Number(needsAttention(b.entry)) - Number(needsAttention(a.entry)),
  );
  const diffs = await diffsOf(
    repository,
    byNeed.map(({ changes }) => changes),
    DIFF_LIMITS,
    redactor,
  );
  for (const [at, { entry }] of byNeed.entries()) {
    entry.diffs = diffs[at]!.map((diff) => ({ ...diff, path: redactor.text(diff.path) }));
  }
  return {
    name: path.basename(mainCheckout(repository)),
    since,
    entries: read.map(({ entry }) => entry),
    skipped: redactor.all(skipped),
  };
}

export function needsAttention({ tone }: PageEntry): boolean {
  return tone === 'bad' || tone === 'look';
}

function entryOf(log: Log, changed: number, redactor: Redactor): PageEntry {
  const counted = countedOf(log, false);
  const { started_at, elapsed_ms, state } = counted.summary;
  const from = Date.parse(started_at);
  const grade = log.latest('attempt', ['start'])?.grade;
  const { verdict, tone } = badgeOf(counted.summary, grade);
  const finding = grade?.findings.find(({ next }) => next !== 'accept') ?? grade?.findings[0];
  const reason =
    state === 'ungraded'
      ? log.latest('ungraded')?.reason
      : finding && reasonIn(redactor.all(finding));
  return {
    ...counted,
    summary: redactor.all(counted.summary),
    verdict,
    tone,
    from,
    to: state === 'running' ? Date.now() : from + (elapsed_ms ?? 0),
    reason: tone === 'bad' || tone === 'look' ? reason && redactor.text(reason) : undefined,
    story: storyOf(redactor.all(eventsOf(log))),
    changed,
    diffs: [],
  };
}

function badgeOf(
  { state, next }: DispatchSummary,
  grade?: Grade,
): Pick<PageEntry, 'verdict' | 'tone'> {
  switch (state) {
    case 'usable':
      return next === 'accept'
        ? { verdict: 'accept', tone: 'good' }
        : { verdict: 'review', tone: 'look' };
    case 'unusable':
      return { verdict: state, tone: 'bad' };
    case 'ungraded':
      return { verdict: state, tone: 'look' };
    case 'bystander': {
      const has = (severity: Finding['severity']): boolean =>
        grade !== undefined && countOf(grade, severity) > 0;
      return { verdict: 'receipt', tone: has('error') ? 'bad' : has('warning') ? 'look' : 'plain' };
    }
    default:
      return { verdict: state, tone: 'plain' };
  }
}
