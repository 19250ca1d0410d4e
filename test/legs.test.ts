import { test } from 'node:test';
import { dispatched } from './helpers/project.ts';

const resume = (project, brief) => project.begin(brief, { resume: project.id });
async function afterFirstLeg(brief) {
  const project = await dispatched(brief);
  project.write('one.js');
  await project.expect({ created: ['one.js'] }, 'accept');
  return project;
}

test("claims may cover the last leg or all, and what happened between is not the agent's", async () => {
  const project = await afterFirstLeg({ allow: ['*.js'] });
  project.write('db/schema.sql');
  project.commit('db');
  project.write('notes.md');
  await resume(project);
  project.sh('echo more >> one.js; echo x > two.js');
  await project.expect(
    { created: ['two.js'], edited: ['one.js'], counts: { lines_added: 2 } },
    'accept',
  );
  await project.expect({ created: ['one.js', 'two.js'], counts: { lines_added: 3 } }, 'accept');
  await project.expect({ created: ['two.js'] }, 'resume', ['file-unclaimed']);
  await project.expect({ created: ['one.js', 'two.js', 'notes.md'] }, 'resume', ['file-unchanged']);
});

test("an earlier leg's files are the agent's own to commit, and its commit need not be told twice", async () => {
  const project = await afterFirstLeg();
  await resume(project);
  await project.expect({ commit: project.commit() }, 'accept');
  await resume(project);
  project.write('two.js');
  await project.expect({ created: ['two.js'], counts: { commits: 0 } }, 'accept');
});

test('a resume does not wipe out a fault, until it is undone or the fence is widened', async () => {
  for (const widen of [false, true]) {
    const project = await dispatched({ allow: ['one.js'] });
    project.sh('echo x > one.js; echo x >> db/schema.sql');
    await project.expect({ created: ['one.js'] }, 'resume', ['file-unclaimed', 'fence-crossed']);
    await resume(project);
    await project.expect({ created: ['one.js'] }, 'resume', ['file-unclaimed', 'fence-crossed']);
    await resume(project, widen ? { allow: ['one.js', 'db'] } : {});
    if (!widen) project.sh('git checkout -q db');
    await project.expect({ created: ['one.js'], edited: ['db/schema.sql'] }, 'accept');
  }
});

test('a file that the parent took away between legs may still be listed', async () => {
  const project = await afterFirstLeg();
  project.sh('rm one.js');
  await resume(project);
  project.write('two.js');
  await project.expect({ created: ['one.js', 'two.js'] }, 'accept');
});
