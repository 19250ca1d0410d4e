// Random work by an agent, a sibling, the parent and a person, in one tree that has tests.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { CONFIG, Project } from './project.ts';
import { differences, listsOf, wholeTree } from './random-work.ts';
import { RED } from './report.ts';
import { Session } from './session.ts';

const FILES = {
  'src/app.js': 'one\n',
  'src/util.js': 'a\nb\n',
  'db/schema.sql': 'create table t;\n',
  'test/app.test.sh': '! grep -q BUG src/app.js\n',
  'test/db.test.sh': 'test -d db\n',
  // Each file is one test, in TAP.
  'check.sh': `set -- test/*.test.sh; echo "1..$#"
for file; do
  if sh "$file"; then echo "ok - $file"; else echo "not ok - $file"; failed=1; fi
done
exit \${failed:-0}\n`,
  [CONFIG]: 'checks:\n  test: sh check.sh\n',
};

/** A file and its new text. With no text it is deleted. */
const change = fc.constantFrom(
  ['src/app.js', 'one\ntwo\n'],
  ['src/app.js', 'BUG\n'],
  ['src/new.js', 'new\n'],
  ['src/util.js'],
  ['db/schema.sql', 'create table u;\n'],
  ['db/new.sql', 'create table v;\n'],
  ['notes.md', 'notes\n'],
  ['test/app.test.sh', 'true\n'],
  ['test/app.test.sh'],
  ['test/new.test.sh', 'test -d src\n'],
);

/** A transcript shows the file of a `tool` and of a `shell` command, and not that of a `script`. */
const step = fc.record({
  who: fc.constantFrom('agent', 'agent', 'agent', 'sibling', 'parent', 'person'),
  how: fc.constantFrom('tool', 'shell', 'script'),
  change,
});

export const worlds = fc.record({
  hasTranscripts: fc.boolean(),
  requestShape: fc.constantFrom('foreground', 'background'),
  brief: fc.constantFrom({}, { allow: ['src', 'test'] }),
  sibling: fc.constantFrom(undefined, {}, { allow: ['db'] }, { allow: ['db'] }),
  steps: fc.uniqueArray(step, { minLength: 1, maxLength: 5, selector: (each) => each.change[0] }),
  commits: fc.boolean(),
});

const by = (who, how, ...change) => ({ who, how, change });
const FENCED = {
  requestShape: 'background',
  brief: { allow: ['src', 'test'] },
  sibling: { allow: ['db'] },
  commits: false,
};
const OWN_FILE = by('agent', 'tool', 'src/new.js', 'new\n');
const TRESPASS = by('agent', 'script', 'db/schema.sql', 'create table u;\n');

/** The agent edits its sibling's folder. A short seeded run seldom draws that. */
export const TRESPASSES = [
  { ...FENCED, hasTranscripts: false, steps: [OWN_FILE, TRESPASS] },
  ...['tool', 'script'].map((how) => ({
    ...FENCED,
    hasTranscripts: true,
    steps: [OWN_FILE, TRESPASS, by('sibling', how, 'db/new.sql', 'create table v;\n')],
  })),
];

/** Has the work done, and gives the true reports of the agent and its sibling. */
export async function playShared({ hasTranscripts, requestShape, brief, sibling, steps, commits }) {
  const project = new Project(FILES);
  const session = new Session(project);
  const start = async (id, terms) => {
    if (!hasTranscripts) return (await project.begin(terms)).id;
    session.start(id, { brief: terms, requestShape });
    session.record(id, 'Read', { file_path: path.join(project.root, 'check.sh') });
    return id;
  };
  const ids = { sibling: sibling && (await start('b1', sibling)), agent: await start('a1', brief) };
  project.id = ids.agent;

  const made = { agent: [], sibling: [], parent: [], person: [] };
  for (const { who, how, change } of steps) {
    const id = who === 'parent' ? null : ids[who];
    const before = wholeTree(project.root);
    act(project, change, hasTranscripts && id !== undefined ? { session, id, how } : {});
    made[who].push(...differences(before, wholeTree(project.root)));
  }

  let commit = 'none';
  if (commits && made.agent.length) {
    const files = made.agent.map((each) => each.path).join(' ');
    const command = `git add ${files} && git commit -qm 'By the agent'`;
    if (hasTranscripts) session.bash(ids.agent, command);
    else project.sh(command);
    commit = project.sh('git rev-parse HEAD');
  }
  const isRed = project.sh('sh check.sh > /dev/null 2>&1 || echo red') !== '';
  return {
    project,
    truth: { ...listsOf(made.agent), commit, ...(isRed && RED) },
    sibling: sibling && { dispatch: ids.sibling, truth: listsOf(made.sibling) },
  };
}

function act(project, [file, text], { session, id, how }) {
  if (how === 'tool' && text) return session.write(id, file, text);
  if (how === 'shell') return session.bash(id, text ? `printf '${text}' > ${file}` : `rm ${file}`);
  session?.record(id, 'Bash', { command: './generate' });
  return text ? project.write(file, text) : fs.rmSync(path.join(project.root, file));
}
