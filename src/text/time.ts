import { DAY_MS } from '../contract/limits.ts';

const UNITS: Record<string, number> = {
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: DAY_MS,
  w: 7 * DAY_MS,
};
const AGE = /^(\d+(?:\.\d+)?) ?(s|sec(?:ond)?|m|min(?:ute)?|h|hour|d|day|w|week)s?(?: ago)?$/;

/** An age such as `2h` or `7 days`, `today`, `yesterday`, or an ISO date. NaN for anything else. */
export function parseSince(typed: string): number {
  const text = typed.trim().toLowerCase();
  const [, count, unit] = AGE.exec(text) ?? [];
  if (unit) return Date.now() - Number(count) * UNITS[unit[0]!]!;
  const daysBack = ['today', 'yesterday'].indexOf(text);
  if (daysBack >= 0) return new Date().setHours(-24 * daysBack, 0, 0, 0);
  if (!/^\d{4}-\d\d-\d\d/.test(text)) return NaN;
  // A date alone would be read as midnight in UTC.
  return Date.parse(text.length === 10 ? `${text}T00:00` : text.toUpperCase().replace(' ', 'T'));
}

export function localTime(time: string | number): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 19)
    .replace('T', ' ');
}

export function duration(milliseconds: number | undefined): string | undefined {
  if (milliseconds === undefined) return undefined;
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
