import { ReturnslipError, messageOf, type ErrorCode } from '../contract/errors.ts';
import { redact } from './redact.ts';
import { clip } from './safe-text.ts';

/** An error as a program is told it: bounded, and with no credential in it. */
export function publicMessageOf(error: unknown): string {
  return clip(redact(messageOf(error)), 1000);
}

/** The error that a program gets in place of a result. `internal` is a fault of our own. */
export function errorObjectOf(thrown: unknown): { error: string; code: ErrorCode | 'internal' } {
  const code = thrown instanceof ReturnslipError ? thrown.code : 'internal';
  return { error: publicMessageOf(thrown), code };
}
