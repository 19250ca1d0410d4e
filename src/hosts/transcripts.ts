// The parts of reading a transcript that are the same for every host.
import { createReadStream, statSync } from 'node:fs';
import type { OpenCall, Transcript } from '../contract/agent.ts';
import { errnoOf, ReturnslipError } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import { shellWrites } from '../system/shell-writes.ts';
import { parseJsonObject } from '../text/json.ts';
import { LineSplitter } from '../text/lines.ts';

export function emptyTranscript(): Transcript {
  return {
    prompt: '',
    preloads: [],
    tokensRead: new Set(),
    totalTokens: 0,
    edits: new Map(),
    overwrites: new Map(),
    shellWrites: new Map(),
    commitCommands: [],
    openCalls: [],
    hasReplies: false,
  };
}

/** Visits each line of JSON, in one pass. A file that does not exist has none. */
export async function readRows<Row extends object>(
  file: string,
  found: Transcript,
  visit: (row: Partial<Row>) => void,
): Promise<void> {
  try {
    refuseEndless(file);
    const rows = new LineSplitter(LIMITS.transcriptRowBytes, (line, bytes) => {
      // A row that is too long to read may have held any call.
      if (bytes > LIMITS.transcriptRowBytes) {
        return void found.openCalls.push({ from: 0, to: Infinity, moves: [] });
      }
      // The host may be half-way through writing the last line.
      const row = parseJsonObject<Row>(line);
      if (row) visit(row);
    });
    for await (const chunk of createReadStream(file)) rows.add(chunk as Buffer);
    rows.end();
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return;
    if (!errnoOf(error) || error instanceof ReturnslipError) throw error;
    throw new ReturnslipError(
      'input',
      `cannot read the transcript ${file} (${errnoOf(error)}). Check the path.`,
    );
  }
}

/** A named pipe or a device may never end. A shell's `<(…)` does, and is named by a descriptor. */
function refuseEndless(file: string): void {
  const stat = statSync(file);
  const isHandedDown = /^\/(?:dev\/stdin|(?:dev|proc\/self)\/fd\/\d+)$/.test(file);
  if (stat.isFile() || stat.isDirectory() || isHandedDown) return;
  throw new ReturnslipError('input', `the transcript ${file} is no regular file. Name a file.`);
}

interface RanCommand extends Pick<OpenCall, 'from' | 'to'> {
  command: string;
  cwd: string;
  output: string;
  /** The time that its writes are given. */
  at: number;
}

export function noteCommand(
  found: Transcript,
  { command, cwd, output, at, from, to }: RanCommand,
): void {
  const { files, mayWrite, lingers, moves, discards, commits } = shellWrites(command, cwd);
  for (const written of files) found.shellWrites.set(written, at);
  if (mayWrite) found.openCalls.push({ from, to: lingers ? Infinity : to, moves });
  if (discards) found.discardedAt = at;
  if (commits) found.commitCommands.push(`${command.slice(0, 4000)}\n${output.slice(0, 2000)}`);
}
