import { test } from 'node:test';
import { dispatchedAfter, Project } from './helpers/project.ts';
import { sedInPlace } from './helpers/shell.ts';
import { needsFor } from './helpers/tools.ts';

const FILE = 'src/util.js';
const EDITED = { edited: [FILE] };
/** Two hunks of the user's: one line replaced, and one added. */
const TWO_HUNKS = `${sedInPlace('s/^b$/the user replaced this/', FILE)}; echo 'const draft = 1;' >> ${FILE}`;

for (const [name, work] of [
  ['a revert', `git checkout -q ${FILE}`],
  ['a stash', 'git stash -q'],
  ['a revert that was edited again', `git checkout -q ${FILE}; echo 'export {agent};' >> ${FILE}`],
  ['one hunk of two put back', sedInPlace('s/the user replaced this/b/', FILE)],
]) {
  test(`${name} is lost work, listed or not`, async () => {
    const project = await dispatchedAfter(TWO_HUNKS);
    project.sh(work);
    await project.expect(EDITED, 'escalate', ['work-lost']);
    await project.expect({}, 'escalate', ['work-lost', 'file-unclaimed']);
  });
}

for (const [name, work, claims = EDITED] of [
  ['building on the edits', `echo more >> ${FILE}`],
  [
    'rewording them',
    sedInPlace('s/draft = 1/total = 2/; s/the user replaced this/something else/', FILE),
  ],
  ['indenting them', sedInPlace('s/^/  /', FILE)],
  [
    'moving them to another file',
    `tail -n1 ${FILE} > src/new.js; ${sedInPlace('$d', FILE)}`,
    { ...EDITED, created: ['src/new.js'] },
  ],
  ['renaming their file', `mv ${FILE} src/tools.js`, { created: ['src/tools.js'] }],
]) {
  test(`${name} loses nothing`, async () => {
    const project = await dispatchedAfter(TWO_HUNKS);
    project.sh(work);
    await project.expect(claims, 'accept');
  });
}

test('a brief can ask for edits to be discarded', async () => {
  const project = await dispatchedAfter(TWO_HUNKS, { allow_discard: [FILE] });
  project.sh(`git checkout -q ${FILE}`);
  await project.expect(EDITED, 'accept');
});

for (const [change, before, claims] of [
  ['deletion', `rm ${FILE}`, { created: [FILE] }],
  ['mode change', `chmod +x ${FILE}`, EDITED],
]) {
  test(`an undone ${change} is lost work too`, needsFor(before), async () => {
    const project = await dispatchedAfter(before);
    project.sh(`git checkout -q ${FILE}`);
    await project.expect(claims, 'escalate', ['work-lost']);
  });
}

test('a cleaned file is lost unless its removal is declared, even with no report', async () => {
  const project = await dispatchedAfter('echo mine > notes');
  project.sh('git clean -qf');
  await project.expect({}, 'escalate', ['work-lost', 'file-unclaimed']);
  await project.expect('Cut off', 'escalate', ['work-lost', 'report-missing']);
  await project.expect({ after: '- Left notes alone' }, 'review', [
    'work-deleted',
    'file-unclaimed',
  ]);
  await project.expect({ deleted: ['notes'] }, 'accept');
});

test('deleting a file with uncommitted edits is reviewed', async () => {
  const project = await dispatchedAfter(TWO_HUNKS);
  project.sh(`rm ${FILE}`);
  await project.expect({ deleted: [FILE] }, 'review', ['work-deleted']);
});

const EARLIER = 'echo old > old.js; echo z >> src/util.js; git add -A; git commit -qm earlier';
const AMEND = 'echo x > new.js; git add -A; git commit -q --amend --no-edit';
const REBASE =
  'git checkout -qb up HEAD~; echo u > up.js; git add -A; git commit -qm up; git checkout -q main';
for (const [name, before, work, next, code] of [
  [
    'a reset',
    EARLIER,
    'git reset -q --hard HEAD~; echo x > new.js; git add -A; git commit -qm x',
    'escalate',
    'history-lost',
  ],
  ['an amend', EARLIER, AMEND, 'review', 'history-rewritten'],
  [
    'a rebase',
    `${EARLIER}; ${REBASE}`,
    'git rebase -q up; echo x > new.js; git add -A; git commit -qm x',
    'review',
    'history-rewritten',
  ],
]) {
  test(`${name} gives ${next}, and no alarm when the brief allows it`, async () => {
    for (const allow_rewrite of [false, true]) {
      const project = await dispatchedAfter(before, { allow_rewrite });
      const commit = project.sh(`${work}; git rev-parse HEAD`);
      await project.expect(
        { created: ['new.js'], commit },
        allow_rewrite ? 'accept' : next,
        allow_rewrite ? [] : [code],
      );
    }
  });
}

test('working on an older branch rewrites nothing', async () => {
  const project = await dispatchedAfter(`git branch older; ${EARLIER}`);
  project.sh('git checkout -q older; echo x > new.js');
  await project.expect({ created: ['new.js'], commit: project.commit() }, 'accept');
});

for (const [name, mine, agents, lost] of [
  [
    'a common line elsewhere',
    "'use strict';\nexports.hoursOfWork = compute();\n",
    (text) => `${text}'use strict';\n`,
    true,
  ],
  [
    'a like line elsewhere',
    "const fs = require('fs');\n",
    (text) => `${text}const os = require('os');\n`,
    true,
  ],
  [
    'the code for a TODO',
    '// TODO: validate the input here\n',
    (text) => `assertValid(x);\n${text}`,
    false,
  ],
]) {
  test(`${name} ${lost ? 'does not hide' : 'is not'} lost work`, async () => {
    const project = new Project();
    const committed = project.read(FILE);
    project.write(FILE, mine + committed);
    (await project.begin()).write(FILE, agents(committed));
    await project.expect(EDITED, lost ? 'escalate' : 'accept', lost ? ['work-lost'] : []);
  });
}

test('an untracked file that was overwritten is reviewed, however it is listed', async () => {
  const project = await dispatchedAfter('echo "call the supplier" > notes');
  project.write('notes', 'x = 1\n');
  await project.expect({ created: ['notes'] }, 'review', ['work-replaced', 'file-wrong-list']);
  await project.expect({ edited: ['notes'] }, 'review', ['work-replaced']);
});

for (const [name, committed, mine, agents] of [
  [
    'an indentation fix',
    'if a:\n    b()\nc()\n',
    'if a:\n    b()\n    c()\n',
    'if a:\n    b()\nc()\nd()\n',
  ],
  [
    'a function, for another with a like outline',
    '\n',
    '\nfunction validateUser(u) {\n  if (!u.email) fail("email");\n  audit(u);\n  return true;\n}\n',
    '\nfunction ping() {\n  return true;\n}\n',
  ],
]) {
  test(`undoing ${name} is lost work`, async () => {
    const project = new Project({ [FILE]: committed });
    project.write(FILE, mine);
    (await project.begin()).write(FILE, agents);
    await project.expect({ ...EDITED, gate: 'not-run' }, 'escalate', ['work-lost']);
  });
}
