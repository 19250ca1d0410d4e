import { HTTPException } from 'hono/http-exception';
import { ReturnslipError, type ErrorCode } from '../contract/errors.ts';
import { errorObjectOf } from '../text/error-message.ts';
import { safeJson } from '../text/safe-text.ts';

type Headers = Record<string, string>;

/** Any other error, such as a broken config or a damaged record, is not the caller's fault: 500. */
const STATUSES: Partial<Record<ErrorCode, number>> = { request: 400, job: 404 };

export function reply(body: object, status = 200, headers: Headers = {}): Response {
  return new Response(`${safeJson({ schema_version: 1, ...body }, 0)}\n`, {
    status,
    headers: { 'content-type': 'application/json', 'cache-control': 'no-store', ...headers },
  });
}

/** The `code` of an error that is about the HTTP request itself. */
const CODES: Record<number, string> = {
  401: 'unauthorized',
  403: 'forbidden',
  404: 'route',
  405: 'method',
  413: 'limit',
};

export function failure(status: number, error: string, headers?: Headers): Response {
  return reply({ error, code: CODES[status] ?? 'request' }, status, headers);
}

export function failureFor(error: unknown): Response {
  if (error instanceof HTTPException) return failure(error.status, error.message);
  const status = error instanceof ReturnslipError ? STATUSES[error.code] : undefined;
  return reply(errorObjectOf(error), status ?? 500);
}
