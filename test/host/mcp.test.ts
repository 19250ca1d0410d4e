import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Project, ROOT } from '../helpers/project.ts';
import { report } from '../helpers/report.ts';
import { ScriptedApi, bash, tool } from './api.ts';
import { claude, environment } from './claude.ts';

test('with the documented line, claude delegates a job to another claude and grades a return', async (context) => {
  const project = new Project().configure(
    'checks: {test: sh check.sh}\nprofiles: {worker-default: {allowed_tools: [Bash]}}\n',
  );
  const api = new ScriptedApi({
    parent: [
      tool('mcp__returnslip__run_job', { objective: '[[job]] Add new.js' }),
      tool('mcp__returnslip__check_return', { text: report({ created: ['ghost.js'] }) }),
      tool('mcp__returnslip__job_result', { job_id: 'nope' }),
      'done',
    ],
    job: [bash('echo x > new.js'), report({ created: ['new.js'] })],
  });
  context.after(() => api.stop());
  const env = environment(project, await api.start());
  env.PATH = path.resolve(ROOT, 'bin') + path.delimiter + env.PATH;

  const manual = fs.readFileSync(`${ROOT}/docs/servers.md`, 'utf8');
  await claude(project, /^claude (mcp add .*)/m.exec(manual)[1].split(' '), env);
  await claude(project, ['-p', '[[parent]] go', '--allowedTools', 'mcp__returnslip'], env);

  assert.ifError(api.failure);
  const [, job, grade, refusal] = api.heard.parent;
  assert.match(job, /"state":"completed".*"status":"PASS".*"changed_files":\["new.js"\]/);
  assert.match(grade, /"status":"unusable".*"code":"file-missing"/);
  assert.match(refusal, /unknown job nope/);
});
