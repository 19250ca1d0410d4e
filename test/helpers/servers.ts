// The two servers, started as a user starts them, and stopped when the test ends.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { ROOT } from './project.ts';

const LAUNCHER = `${ROOT}/bin/returnslip`;

/** For an engine: says that it has started, and goes on once the test calls `release`. */
export const HELD = 'echo $$ > "$OUT/started"; until [ -e "$OUT/released" ]; do sleep 0.05; done';
export const release = (project) => project.write('../released');

export async function mcp(context, project, options = {}, launcher = LAUNCHER) {
  const client = new Client({ name: 'test', version: '1' }, options);
  const launch = { command: process.execPath, args: [launcher, 'mcp'], env: process.env };
  await client.connect(new StdioClientTransport({ ...launch, cwd: project.root }));
  context.after(() => client.close());
  // With the list in hand, the client holds each reply to its tool's output schema.
  const { tools } = await client.listTools();
  const send = (name, args, how) => client.callTool({ name, arguments: args }, how);
  return {
    client,
    tools,
    async call(name, args = {}, how = {}) {
      const { isError, content, structuredContent } = await send(name, args, how);
      assert.ok(!isError, content[0].text);
      assert.deepEqual(JSON.parse(content[0].text), structuredContent);
      return structuredContent;
    },
    async refusal(name, args) {
      const { isError, content } = await send(name, args);
      assert.equal(isError, true, content[0].text);
      return content[0].text;
    },
  };
}

export async function serve(context, project, args = []) {
  const server = spawn(process.execPath, [LAUNCHER, 'serve', ...args], {
    cwd: project.root,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  context.after(() => server.kill('SIGKILL'));
  const [line] = await once(createInterface(server.stdout), 'line');
  const { url, token } = JSON.parse(line);

  /** Not `fetch`, which would tidy the path and refuse to set Host. */
  async function send(method, path, body, headers = {}) {
    const given = Object.entries({ authorization: `Bearer ${token}`, ...headers });
    const request = http.request(url, {
      method,
      path,
      headers: Object.fromEntries(given.filter(([, value]) => value !== undefined)),
    });
    request.end(body?.constructor === Object ? JSON.stringify(body) : body);
    const [response] = await once(request, 'response');
    // After a refusal the server may hang up on what is left of the body.
    request.on('error', () => {});
    const { statusCode: status } = response;
    return { status, headers: response.headers, body: JSON.parse(await text(response)) };
  }

  async function get(path) {
    const { status, body } = await send('GET', path);
    assert.equal(status, 200, body.error);
    return body;
  }

  return { url, token, send, get, stop: (signal) => server.kill(signal) && exited };
}
