// A lock made of a folder of numbered files. A tree's checks and a job's workspace both use it, each
// with its own content for a ticket and its own test of whether the holder is gone.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { namesIn } from '../system/files.ts';
import { writeRecordOnce } from './files.ts';

export class Tickets {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  fileOf(number: number): string {
    return path.join(this.#folder, String(number));
  }

  /** The highest number, or 0 if there is no ticket. */
  last(): number {
    return Math.max(0, ...this.#numbers());
  }

  filesBelow(number: number): string[] {
    return this.#numbers()
      .filter((each) => each < number)
      .map((each) => this.fileOf(each));
  }

  /** Of several contenders for a number, at most one gets it. */
  draw(number: number, ticket: { version: 1 }): boolean {
    const isWritten = writeRecordOnce(this.fileOf(number), ticket);
    // A slow contender may have drawn a number that was used, and cleared away, meanwhile.
    const isLast = isWritten && this.last() === number;
    if (isWritten && !isLast) rmSync(this.fileOf(number), { force: true });
    return isLast;
  }

  #numbers(): number[] {
    return namesIn(this.#folder)
      .filter((name) => /^\d+$/.test(name))
      .map(Number);
  }
}

/** Deletes tickets whose holders are gone, until it meets one that is held. Gives that one. */
export function clearUntilHeld(
  ahead: string[],
  isHeld: (file: string) => boolean,
): string | undefined {
  for (const file of ahead) {
    if (isHeld(file)) return file;
    rmSync(file, { force: true });
  }
  return undefined;
}
