// The two steps of replacing a file that need more care on Windows.
import { openSync, renameSync } from 'node:fs';
import { errnoOf } from '../contract/errors.ts';

const WINDOWS_RENAME_TRIES = 25;
const RETRY_MS = 20;

/** Windows refuses to replace a file while another process has it open, so there this retries. */
export function renameOver(from: string, to: string, platform = process.platform): void {
  for (let triesLeft = platform === 'win32' ? WINDOWS_RENAME_TRIES : 1; ; triesLeft--) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (triesLeft === 1 || !['EPERM', 'EBUSY'].includes(errnoOf(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}

/** Gives a descriptor for `fsync`. Windows flushes only a file that is open for writing. */
export function openToFlush(file: string, platform = process.platform): number {
  return openSync(file, platform === 'win32' ? 'r+' : 'r');
}
