import { messageOf } from '../contract/errors.ts';
import { redact } from './redact.ts';
import { clip } from './safe-text.ts';

/** An error as a program is told it: bounded, and with no credential in it. */
export function publicMessageOf(error: unknown): string {
  return clip(redact(messageOf(error)), 1000);
}
