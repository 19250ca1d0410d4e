import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { getJob, submitJob, watchJob } from '../../src/index.ts';
import { Project } from './project.ts';
import { report } from './report.ts';

export const WRITES = 'echo x > new.js';
export const NEW = { created: ['new.js'] };

/**
 * A project whose engine is a shell script. Each role is `[script, report]`. The script may use
 * `$OUT`, a folder outside the workspace that also gets each prompt.
 */
export function withEngine({ worker = [WRITES, NEW], reviewer = ['', ''] } = {}, config = {}) {
  const project = new Project();
  process.env.XDG_CACHE_HOME = `${project.dir}/cache`;
  const branch = (role, [script, claims]) => {
    const file = project.write(
      `../${role}.md`,
      typeof claims === 'string' ? claims : report(claims),
    );
    return `${role}) ${script || ':'}; cat "${file}";;`;
  };
  const script = `OUT="${project.dir}"; cat >> "$OUT/$RETURNSLIP_ROLE.prompt"
case $RETURNSLIP_ROLE in ${branch('worker', worker)} ${branch('reviewer', reviewer)} esac`;
  const jobs = {
    engine: { command: ['sh', project.write('../engine.sh', script)] },
    ...config.jobs,
  };
  return project.configure(JSON.stringify({ checks: { test: 'sh check.sh' }, ...config, jobs }));
}

export const submit = async (project, request) =>
  (await submitJob({ objective: 'Do it', ...request }, { cwd: project.root })).job_id;

export async function eventsOf(project, id, after) {
  const events = [];
  for await (const batch of watchJob(id, { cwd: project.root, after })) {
    events.push(...batch.canonical_events);
  }
  return events;
}

/** The full view of a job, once it has ended. */
export async function ended(project, id) {
  await eventsOf(project, id);
  return getJob(id, { cwd: project.root, detail: 'full' });
}

export const finish = async (project, request) => ended(project, await submit(project, request));

export async function waitFor(project, name) {
  for (let tries = 0; tries < 1500 && !fs.existsSync(`${project.dir}/${name}`); tries++) {
    await sleep(20);
  }
  return project.read(`../${name}`).trim();
}
