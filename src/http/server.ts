import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { ReturnslipError, errnoOf, messageOf } from '../contract/errors.ts';
import { createApp } from './app.ts';

interface Listening {
  url: string;
  token: string;
  /** Answers the requests under way, and resolves once no connection is left. */
  close(): Promise<void>;
}

const LOOPBACK = '127.0.0.1';
/** How long `close` waits for a client that never finishes its request. */
const GRACE_MS = 5000;

/** Serves the jobs of the current folder's repository. Port 0 is any free one. */
export async function listen(port: number): Promise<Listening> {
  const token = randomBytes(32).toString('hex');
  const stopping = new AbortController();
  const answer = getRequestListener(createApp(token, stopping.signal).fetch);
  const server = createServer((request, response) => {
    // `close` ends only the connections that are idle at that moment. One that is answered later
    // would be kept alive, and hold up the exit.
    response.on('finish', () => {
      if (stopping.signal.aborted) request.socket.end();
    });
    void answer(request, response);
  });

  await once(server.listen(port, LOOPBACK), 'listening').catch((error: unknown) => {
    const cause = errnoOf(error) === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
    const problem = `cannot listen on port ${port}: ${cause}. Name another, or leave --port out.`;
    throw new ReturnslipError('usage', problem);
  });

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    token,
    async close() {
      stopping.abort();
      setTimeout(() => server.closeAllConnections(), GRACE_MS).unref();
      await once(server.close(), 'close');
    },
  };
}
