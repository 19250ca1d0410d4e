// A record notes where its text holds a credential, and never the value a second time. A page can
// then blank the value after the variable is unset, or the file that had it is gone.
import type { CredentialMark } from '../contract/dispatch.ts';
import { Redactor } from '../text/redact.ts';

/** The fields of an event that a page shows. Stored marks are offsets into them, so keep the order. */
const SHOWN = ['task', 'reason', 'brief', 'grade', 'receipt'];

/** Marks the environment's credentials, unless the event comes with its marks. */
export function withMarks(event: object): object {
  const text = 'credentials' in event ? '' : shownTextOf(event);
  const credentials = text ? marksIn(text, new Redactor()) : [];
  return credentials.length ? { ...event, credentials } : event;
}

export function shownTextOf(event: object): string {
  return SHOWN.flatMap((key) => stringsIn((event as Record<string, unknown>)[key])).join('\n');
}

/** One mark for each value, as a page then finds the value everywhere. */
export function marksIn(text: string, redactor: Redactor, blob?: string): CredentialMark[] {
  const marks = redactor
    .find(text)
    .map(([from, to]) => [text.slice(from, to), { from, to, blob }] as const);
  return [...new Map(marks).values()];
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : [];
}
