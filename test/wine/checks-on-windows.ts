// Runs checks on a Windows that has no sh, and prints what came of them.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runCheck } from '../../src/checks/run.ts';
import { identify, isAlive } from '../../src/system/process-identity.ts';

const root = mkdtempSync(path.join(tmpdir(), 'shop-'));
const FILES = {
  'build.js': 'console.log(JSON.stringify(process.argv.slice(2)));',
  'a & b.js': '',
  'test/add.js': "require('node:test')('adds', () => { throw new Error('red'); });",
};
mkdirSync(path.join(root, 'test'));
for (const [name, text] of Object.entries(FILES)) writeFileSync(path.join(root, name), text);
process.env.PATH = path.dirname(process.execPath);

async function observe() {
  const run = (command: string, more = {}) =>
    runCheck({ root, env: {} }, { name: 'test', run: command, timeout_seconds: 120, ...more }, {});
  const red = await run('node build.js && node --test-reporter=tap test\\add.js');
  return {
    posix: (await run('node build.js ; node --test')).result,
    twoLines: (await run('node build.js\nnode --test', { shell: 'cmd' })).result,
    red: [red.result, red.results?.failures.map(({ file }) => file)],
    files: (await run('node build.js {files}', { files: ['a & b.js', 'test/add.js'] })).log,
    alive: [process.pid, 999_996].map((pid) => isAlive(identify(pid))),
  };
}

void observe().then((seen) => {
  rmSync(root, { recursive: true, force: true });
  console.log(JSON.stringify(seen));
});
