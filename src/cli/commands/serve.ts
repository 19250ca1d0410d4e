import { listen } from '../../http/server.ts';
import { readChoices } from '../../jobs/choices.ts';
import { defineCommand, print, usageError } from '../command.ts';
import { moveToRoot } from '../server-folder.ts';
import { interruption } from '../terminal.ts';

export const command = defineCommand({
  help: `Serves this repository's jobs over HTTP, on loopback only, until it is interrupted.

Usage: returnslip serve [--port N]

  --port N   Default: any free port.

The first line of output is {"url", "token"}. Every request needs that token, as a bearer.
Jobs go on when the server stops.

Example:
  returnslip serve --port 7420
  curl -H "Authorization: Bearer $token" http://127.0.0.1:7420/jobs`,
  flags: { port: 'string' },
  operands: 0,
  async run({ port = '0' }) {
    if (!/^\d+$/.test(port) || Number(port) > 65_535) {
      throw usageError('--port needs a whole number up to 65535.');
    }
    await moveToRoot();
    // Fails now if there is no repository or the config is broken, and not on every request.
    await readChoices();
    const interrupted = interruption();
    const server = await listen(Number(port));
    print(JSON.stringify({ url: server.url, token: server.token }));
    await interrupted;
    await server.close();
    return 0;
  },
});
