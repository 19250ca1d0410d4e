import { HTTPException } from 'hono/http-exception';
import { ReturnslipError, type ErrorCode } from '../contract/errors.ts';
import { publicMessageOf } from '../text/error-message.ts';
import { safeJson } from '../text/safe-text.ts';

type Headers = Record<string, string>;

/** The rest, such as a broken config or a damaged record, are not the caller's to mend. */
const STATUSES: Partial<Record<ErrorCode, number>> = { request: 400, job: 404 };

export function reply(body: object, status = 200, headers: Headers = {}): Response {
  return new Response(`${safeJson({ schema_version: 1, ...body }, 0)}\n`, {
    status,
    headers: { 'content-type': 'application/json', 'cache-control': 'no-store', ...headers },
  });
}

export function failure(status: number, error: string, headers?: Headers): Response {
  return reply({ error }, status, headers);
}

export function failureFor(error: unknown): Response {
  if (error instanceof HTTPException) return failure(error.status, error.message);
  const status = error instanceof ReturnslipError ? STATUSES[error.code] : undefined;
  return failure(status ?? 500, publicMessageOf(error));
}
