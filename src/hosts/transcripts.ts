// A host's translator turns rows into steps. What those steps did is worked out here, for all hosts.
import type { Step, Transcript } from '../contract/agent.ts';
import { ALL_GIT_MOVES } from '../system/git-moves.ts';
import { shellWrites } from '../system/shell-writes.ts';
import { readRows, type RowsRead } from './rows.ts';

/** The fields that a translator fills in itself, as they do not follow from the steps. */
export type HostFacts = Pick<
  Transcript,
  | 'prompt'
  | 'preloads'
  | 'tokensRead'
  | 'totalTokens'
  | 'model'
  | 'lastReport'
  | 'handBack'
  | 'ending'
  | 'helpersOut'
  | 'hasReplies'
>;

/** How many of the latest shell commands keep their output, in which the last test run is sought. */
const MOST_COMMANDS = 200;

export interface Translator<Row> {
  row(row: Partial<Row>): void;
  /** Visits the calls that are still under way. False if no row was in this host's format. */
  end(): boolean;
}

export interface TranscriptFile<Row> {
  file: string;
  offset?: number;
  translator: new (facts: HostFacts, visit: (step: Step) => void) => Translator<Row>;
}

export function newStep(kind: Step['kind'], tool: string, more: Partial<Step>): Step {
  return {
    kind,
    tool,
    input: '',
    output: '',
    files: [],
    cwd: '',
    from: 0,
    to: Infinity,
    hasFailed: false,
    wasRefused: false,
    isInBackground: false,
    ...more,
  };
}

/** The strings and numbers in some JSON, each on its own line and with no escapes. */
export function textIn(value: unknown, depth = 8): string {
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  if (typeof value !== 'object' || !value || !depth) return '';
  return Object.values(value)
    .map((inner) => textIn(inner, depth - 1))
    .join('\n');
}

/** False if there is no transcript, or if a part of it could not be read. */
export async function readSteps<Row extends object>(
  source: TranscriptFile<Row>,
  visit: (step: Step) => void,
): Promise<boolean> {
  const read = await translate(source, emptyTranscript(), visit);
  return read !== undefined && read.tooLong + read.damaged === 0;
}

/** Nothing if there is no such file. Tool calls from before `since` are left out. */
export async function readTranscript<Row extends object>(
  source: TranscriptFile<Row>,
  since = 0,
): Promise<Transcript | undefined> {
  const found = emptyTranscript();
  const read = await translate(source, found, (step) => {
    if (timeOf(step) >= since) noteStep(found, step);
  });
  // A row that is too long to read may have held any call.
  if (read?.tooLong) found.openCalls.push({ from: 0, to: Infinity, moves: [] });
  return read && found;
}

async function translate<Row extends object>(
  { file, offset = 0, translator }: TranscriptFile<Row>,
  facts: HostFacts,
  visit: (step: Step) => void,
): Promise<RowsRead | undefined> {
  const rows = new translator(facts, visit);
  const read = await readRows<Row>(file, offset, (row) => rows.row(row));
  const hadRows = rows.end();
  // Past an offset, a file with no new rows is still a transcript.
  return hadRows || (read.exists && offset > 0) ? read : undefined;
}

function emptyTranscript(): Transcript {
  return {
    prompt: '',
    preloads: [],
    tokensRead: new Set(),
    totalTokens: 0,
    edits: new Map(),
    overwrites: new Map(),
    shellWrites: new Map(),
    amendments: new Map(),
    renames: [],
    reverts: new Map(),
    commitCommands: [],
    openCalls: [],
    callTimes: [],
    reads: new Map(),
    lastCommands: [],
    helpersOut: new Set(),
    hasReplies: false,
  };
}

/** A step's end, as a call may wait long for permission. A step with no time counts as the newest. */
function timeOf({ from, to }: Step): number {
  return to === Infinity ? from || Infinity : to;
}

function noteStep(found: Transcript, step: Step): void {
  const { kind, tool, from, to } = step;
  if (kind !== 'prompt') found.callTimes.push(timeOf(step));
  if (step.wasRefused) return;
  if (kind === 'read' && !step.hasFailed) {
    for (const file of step.files) found.reads.set(file, timeOf(step));
  }
  if (kind === 'shell') noteCommand(found, step);
  if (kind === 'other') {
    found.openCalls.push({ from, to, moves: /git/i.test(tool) ? ALL_GIT_MOVES : [] });
  }
  if (kind === 'edit' && !step.hasFailed) {
    for (const file of step.files) found.edits.set(file, timeOf(step));
    for (const file of step.overwritten ?? []) found.overwrites.set(file, timeOf(step));
    noteRenames(found, step, step.renames);
  }
}

function noteRenames(found: Transcript, step: Step, renames: Step['renames'] = []): void {
  for (const [from, to] of renames) found.renames.push({ from, to, at: timeOf(step) });
}

function noteCommand(found: Transcript, step: Step): void {
  const { input, output, cwd, from, to, isInBackground } = step;
  const writes = shellWrites(input, cwd, step.shell);
  const { files, amends, mayWrite, lingers, moves, discards, wipes, reverted, commits } = writes;
  for (const file of [...files, ...amends]) found.shellWrites.set(file, timeOf(step));
  for (const file of amends) found.amendments.set(file, timeOf(step));
  noteRenames(found, step, writes.renames);
  for (const file of writes.reads) found.reads.set(file, timeOf(step));
  if (mayWrite) {
    found.lastCommands.push(step);
    if (found.lastCommands.length > MOST_COMMANDS) found.lastCommands.shift();
    found.openCalls.push({ from, to: lingers || isInBackground ? Infinity : to, moves });
  }
  for (const file of reverted) found.reverts.set(file, timeOf(step));
  if (discards) found.discardedAt = timeOf(step);
  if (wipes) found.wipedAt = timeOf(step);
  if (commits) found.commitCommands.push(`${input.slice(0, 4000)}\n${output.slice(0, 2000)}`);
}
