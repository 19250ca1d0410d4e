import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { decided } from '../helpers/artifact.ts';
import { Project, ROOT } from '../helpers/project.ts';
import { report } from '../helpers/report.ts';
import { ScriptedApi, bash, fails, textOf, tool } from './api.ts';
import { environment } from './claude.ts';

test('a job on claude falls back to its second model, mends its report, and is reviewed', async (context) => {
  const project = new Project().configure(
    'checks: {test: sh check.sh}\njobs: {models: [claude-first, claude-second]}\n',
  );
  const lastText = () => textOf(api.bodies.job.messages);
  const workspace = () =>
    path.join(cache, 'returnslip', fs.readdirSync(path.join(cache, 'returnslip'))[0], 'worker-1');
  const worker = [
    () => tool('Write', { file_path: `${workspace()}/new.js`, content: 'x\n' }),
    () => bash('returnslip run-checks test'),
    () => report({ created: ['new.js', 'ghost.js'] }),
    () => report({ created: ['new.js'], after: '- WORKER_PROSE' }),
  ];
  const reviewer = [
    () => tool('Read', { file_path: /Execution record: .* in (.*)/.exec(lastText())[1], limit: 1 }),
    () => report(decided('complete', { C1: 'PASS' })),
  ];
  const step = () => {
    if (api.bodies.job.model === 'claude-first') return fails(400);
    return (lastText().includes('You are a reviewer') ? reviewer : worker).shift()();
  };
  const api = new ScriptedApi({ job: [step] });
  context.after(() => api.stop());

  const env = environment(project, await api.start());
  const cache = path.join(env.HOME, '.cache');

  const args = [`${ROOT}/bin/returnslip`, 'run', '[[job]] Add new.js', '--review', '--json'];
  const options = { cwd: project.root, env };
  const result = JSON.parse(
    (await promisify(execFile)(process.execPath, args, options).catch((error) => error)).stdout,
  );

  assert.deepEqual(
    [result.status, result.blockers, result.summary],
    ['changed', [], '- WORKER_PROSE'],
  );
  const { evidence } = JSON.parse(
    project.run('returnslip', ['jobs', 'get', path.basename(result.artifacts.directory)]).stdout,
  );
  assert.deepEqual(
    evidence.selection_trace.map((entry) => Object.values(entry).join(' ')),
    [
      'worker claude-first failed',
      'worker claude-second answered',
      'reviewer claude-first failed',
      'reviewer claude-second answered',
    ],
  );
  assert.match(
    api.heard.job.join('\n'),
    /test: passes; 2 passed[^]*file-missing[^]*"subtype":"init"/,
  );
  assert.ok(!api.bodies.job.tools.some(({ name }) => name === 'Write' || name === 'Edit'));
});
