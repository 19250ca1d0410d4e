// The event that GitHub Actions gives a step, and the outputs that it reads back. No token is needed.
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { ReturnslipError } from '../contract/errors.ts';
import type { Finding } from '../contract/grade.ts';
import { textIfFile } from '../system/files.ts';
import { groupBy } from '../text/group.ts';
import { parseJsonObject } from '../text/json.ts';
import { clip } from '../text/safe-text.ts';
import type { BranchRequest } from './grade-branch.ts';

interface Event {
  pull_request?: {
    body?: string | null;
    base?: { sha?: string; ref?: string };
    head?: { sha?: string; ref?: string };
  };
  merge_group?: { base_sha?: string };
}

/** GitHub shows ten annotations of a kind for a step, and drops the rest. */
const MOST_ANNOTATIONS = 10;
const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' } as const;

export function isOnGitHub(): boolean {
  return process.env.GITHUB_ACTIONS === 'true';
}

export function readEvent(): Partial<BranchRequest> {
  const file = process.env.GITHUB_EVENT_PATH;
  if (!file) return {};
  const event = parseJsonObject<Event>(textIfFile(file));
  if (!event) {
    throw new ReturnslipError('input', `the event file ${file} is missing, or is no JSON object.`);
  }
  const { body, base, head } = event.pull_request ?? {};
  return {
    base: base?.sha ?? event.merge_group?.base_sha,
    baseName: base?.ref,
    head: head?.sha,
    name: head?.ref,
    description: body ?? undefined,
  };
}

/** The runner obeys `::command::` and `##[command]` in a step's output, unless told not to. */
export function asPlainLog(text: string): string {
  const token = randomUUID();
  return `::stop-commands::${token}\n${text.trimEnd()}\n::${token}::`;
}

export function annotationsOf(findings: Finding[]): string[] {
  return [...groupBy(findings, ({ severity }) => severity).values()]
    .flatMap((alike) => alike.slice(0, MOST_ANNOTATIONS))
    .map(({ severity, code, message, paths }) =>
      annotation(severity, clip(message, 1000), { title: `returnslip ${code}`, file: paths?.[0] }),
    );
}

export function annotation(
  severity: Finding['severity'],
  message: string,
  properties: { title: string; file?: string },
): string {
  const pairs = Object.entries(properties).flatMap(([name, value]) =>
    value ? `${name}=${value.replace(/[%\r\n:,]/g, encodeURIComponent)}` : [],
  );
  return `::${COMMANDS[severity]} ${pairs.join(',')}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`;
}

export function writeSummary(markdown: string): void {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (file) appendFileSync(file, `${markdown}\n`);
}

/** Each value is one of our own words, and so needs no escaping. */
export function writeOutputs(outputs: Record<string, string>): void {
  const file = process.env.GITHUB_OUTPUT;
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${value}\n`);
  if (file) appendFileSync(file, lines.join(''));
}
