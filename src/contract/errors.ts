export type ErrorCode =
  | 'usage'
  | 'input'
  | 'limit'
  | 'config'
  | 'brief'
  | 'repository'
  | 'dispatch'
  | 'check'
  | 'request'
  | 'job';

/**
 * returnslip could not do what was asked. The message is one line that names the cause and the
 * fix. It is never a verdict, and is never held against the agent.
 */
export class ReturnslipError extends Error {
  override readonly name = 'ReturnslipError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT`-style code of a system error. */
export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
