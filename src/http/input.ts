// A request's body and query, read by the schemas that the other front ends use.
import type { IncomingMessage } from 'node:http';
import type { HonoRequest, MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { Type, type Static, type TObject, type TPartial, type TProperties } from 'typebox';
import { createAjv } from '../contract/ajv.ts';
import { ReturnslipError, messageOf } from '../contract/errors.ts';
import type { JobRequest } from '../contract/job-request.ts';
import { LIMITS } from '../contract/limits.ts';
import { Closed } from '../contract/shapes.ts';
import { parseRequest } from '../jobs/request-text.ts';
import { typedAs } from '../settings/document.ts';
import { INPUT_LIMIT, readTextStream } from '../text/read-text.ts';

const ajv = createAjv();

const tooLarge = (): HTTPException =>
  new HTTPException(413, { message: `the body is over the size limit of ${INPUT_LIMIT}.` });

/** Refuses a body by its declared length, before any of it is read. */
export const boundedBody: MiddlewareHandler = (context, next) =>
  Number(context.req.header('content-length')) > LIMITS.inputBytes
    ? Promise.reject(tooLarge())
    : next();

export async function jobRequestIn(incoming: IncomingMessage): Promise<JobRequest> {
  // The stream must outlive a refusal, or the client would get a reset in place of the reply.
  const chunks = incoming.iterator({ destroyOnReturn: false });
  const text = await readTextStream(chunks, 'the request').catch((error: unknown) => {
    if (error instanceof ReturnslipError && error.code === 'limit') throw tooLarge();
    throw new ReturnslipError('request', messageOf(error));
  });
  return parseRequest(text);
}

/** Makes a reader for a query whose parameters are all optional. It refuses an unknown parameter. */
export function queryOf<Parameters extends TProperties>(
  parameters: Parameters,
): (request: HonoRequest) => Static<TPartial<TObject<Parameters>>> {
  const optional = Closed(Type.Partial(Type.Object<TProperties>(parameters)).properties);
  const isValid = ajv.compile<Static<TPartial<TObject<Parameters>>>>(optional);
  return (request) => typedAs(request.query(), isValid, { code: 'request', name: 'the query' });
}
