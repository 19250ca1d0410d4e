// Runs the test files whose path holds one of the arguments, or all of them. They are listed
// here because Node 20 finds no .ts file by itself, and then reports success.
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { ensureBuilt } from '../bin/build-state.cjs';

const { values, positionals: wanted } = parseArgs({
  options: { fuzz: { type: 'boolean' } },
  allowPositionals: true,
});
if (values.fuzz) process.env.FUZZ_SECONDS ??= '60';

const files = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.test.ts') && !file.includes('node_modules'))
  .map((file) => path.join('test', file))
  .filter((file) => !wanted.length || wanted.some((part) => file.includes(path.normalize(part))));
if (!files.length) throw new Error(`No test file matches ${wanted.join(', ')}`);

ensureBuilt();
// These keep their packages out of the root, which every user of the plugin installs.
for (const folder of ['host', 'runners', 'browser'].map((name) => path.join('test', name))) {
  if (!files.some((file) => file.startsWith(folder + path.sep))) continue;
  execFileSync(process.execPath, ['scripts/ensure-installed.cjs', folder], { stdio: 'inherit' });
}
const flags = ['--test', '--test-reporter=spec', `--test-concurrency=${availableParallelism()}`];
const run = spawnSync(process.execPath, ['--import', 'tsx', ...flags, ...files], {
  stdio: 'inherit',
});
process.exitCode = run.status ?? 1;
