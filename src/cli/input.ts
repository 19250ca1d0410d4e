import { readTextFile, readTextStream } from '../text/read-text.ts';

/** Reads a file or, for `-`, standard input. `what` names it in errors, as "the brief". */
export async function readInput(file: string, what: string): Promise<string> {
  return file === '-' ? readTextStream(process.stdin, what) : readTextFile(file, what);
}
