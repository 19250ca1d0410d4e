// Decides who may call. Any program on the machine, and any web page in its browser, can reach loopback.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';
import { failure } from './reply.ts';

const OWN_NAMES = ['127.0.0.1', 'localhost'];

/** Refuses another site's page by its Origin or, if its name resolves to loopback, by its Host. */
export const ownSiteOnly: MiddlewareHandler<{ Bindings: HttpBindings }> = async (context, next) => {
  const { headers, socket } = context.env.incoming;
  const own = OWN_NAMES.map((name) => new URL(`http://${name}:${socket.localPort}`));
  if (!own.some(({ host }) => host === headers.host?.toLowerCase())) {
    return failure(403, `the Host header must be ${own[0]!.host}.`);
  }
  if (headers.origin !== undefined && !own.some(({ origin }) => origin === headers.origin)) {
    return failure(403, 'a request from another Origin is refused.');
  }
  return next();
};

export function requireToken(token: string): MiddlewareHandler {
  // `timingSafeEqual` needs inputs of one length, so the digests are compared.
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return async (context, next) => {
    const given = /^Bearer +(.*)$/i.exec(context.req.header('authorization') ?? '')?.[1] ?? '';
    if (timingSafeEqual(digest(given), digest(token))) return next();
    return failure(401, 'send the token that `serve` printed, as Authorization: Bearer TOKEN.', {
      'www-authenticate': 'Bearer',
    });
  };
}
