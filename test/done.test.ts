// A brief that says what done means.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatMarkdown } from '../src/ci/markdown.ts';
import { receipt, validate } from '../src/index.ts';
import { parseBrief, settleBrief } from '../src/settings/brief.ts';
import { report } from './helpers/report.ts';
import { ADD_SUBMODULE, dispatched, dispatchedAfter, Project } from './helpers/project.ts';
import { needsSymlinks } from './helpers/tools.ts';

const NEW = { created: ['src/new.js'] };
const PARTIAL = {
  verdict: 'partial',
  problems: '\n  - {kind: not-done, what: the docs, evidence: none}',
};
const itemsOf = (grade) =>
  grade.claims.filter(({ field }) => field.startsWith('done.')).map(({ state }) => state);

/** The state of each item, for an agent that wrote one file after a script prepared the tree. */
async function statesOf(script, done) {
  const project = await dispatchedAfter(script, { done });
  project.write('src/new.js', 'prices[0].net\n');
  return itemsOf(await project.grade(NEW));
}

test('half of a task is sent back, is listed under partial, and is accepted once finished', async () => {
  const project = await dispatched({ done: [{ changed: 'src/*.js' }, { exists: 'docs/*.md' }] });
  project.write('src/new.js');
  const grade = await project.expect(NEW, 'resume', ['not-done']);
  assert.deepEqual(itemsOf(grade), ['confirmed', 'contradicted']);
  await project.expect({ ...NEW, ...PARTIAL }, 'review', ['not-done', 'work-partial']);

  const left = /NOT done: docs\/\*\.md exists/;
  assert.match(formatMarkdown({ grade }), left);
  assert.match(project.run('returnslip', ['show', project.id]).stdout, left);
  project.run('returnslip', ['page', '--out', '../page.html']);
  assert.match(project.read('../page.html'), left);
  const run = project.run('returnslip', ['run-checks', '--dispatch', project.id]);
  assert.deepEqual(
    [run.status, run.stdout.match(/(?<=Not done yet: the brief asks that )\S+/g)],
    [0, ['docs/*.md']],
  );

  project.write('docs/new.md');
  await project.expect({ created: ['src/new.js', 'docs/new.md'] }, 'accept');
});

test("an edit from before the run is not the agent's change", async () => {
  assert.deepEqual(await statesOf('echo more >> src/app.js', [{ changed: 'src/app.js' }]), [
    'contradicted',
  ]);
});

test('text is no pattern and no command', async () => {
  const texts = ['prices[0].net', 'prices.0..net', 'PRICES', '$(touch ran)', '-e'];
  const done = texts.map((text) => ({ contains: { text, in: 'src' } }));
  assert.deepEqual(await statesOf('true', done), ['confirmed', ...Array(4).fill('contradicted')]);
});

test(
  'lacks finds text in any file that git does not ignore, however it was saved',
  needsSymlinks,
  async () => {
    const script = String.raw`printf 'a\r\nb\r\n' > crlf.txt; printf '\377\376o\0l\0d\0' > wide.txt
    mkdir build; echo old > build/out.js; ln -s ../build/out.js src/link.js; git add -A; git commit -qm files`;
    const done = [
      { lacks: { text: 'a\nb', in: 'crlf.txt' } },
      { lacks: { text: 'old', in: '*.txt' } },
      { lacks: { text: 'old', in: '**/*.js' } },
    ];
    assert.deepEqual(await statesOf(script, done), ['contradicted', 'contradicted', 'confirmed']);
  },
);

test('what cannot be searched is unchecked, and an ignored file exists', async () => {
  const script = 'mkdir build; echo out > build/out.js; yes | head -c 17000000 > big.txt';
  const done = [
    { lacks: { text: 'old', in: 'scr/**' } },
    { lacks: { text: 'old', in: 'big.txt' } },
    { contains: { text: 'out', in: 'build/*.js' } },
    { exists: 'build/out.js' },
    { exists: 'build/other.js' },
  ];
  assert.deepEqual(await statesOf(script, done), [
    ...Array(3).fill('unchecked'),
    'confirmed',
    'contradicted',
  ]);
});

test('a return in the tree neither has nor lacks a text', async () => {
  const project = await dispatched({
    done: [{ lacks: { text: 'oldName', in: '**' } }, { contains: { text: 'newName', in: '**' } }],
  });
  project.write('src/new.js');
  const text = `${report(NEW)}\nI renamed oldName to newName.\n`;
  const returnFile = project.write('return.md', text);
  for (const options of [{ returnFile }, {}]) {
    assert.deepEqual(itemsOf(await project.grade(text, options)), ['confirmed', 'contradicted']);
  }
});

test('nor does a saved brief, prompt or job request, though a list of other items does', async () => {
  const done = ['lacks', 'contains'].map((key) => ({ [key]: { text: 'oldName', in: '**' } }));
  const project = new Project();
  project.write('brief.yaml', `done: ${JSON.stringify(done)}\n`);
  project.write('task.md', `Rename oldName.\n\n~~~yaml\nbrief: ${JSON.stringify({ done })}\n~~~\n`);
  project.write('job.json', JSON.stringify({ objective: 'Rename', constraints: { done } }));
  await project.begin({ done });
  project.write('src/new.js');
  assert.deepEqual(itemsOf(await project.grade(NEW)), ['confirmed', 'contradicted']);
  project.write('board.yaml', 'done: [oldName]\n');
  assert.deepEqual(itemsOf(await project.grade(NEW)), ['contradicted', 'confirmed']);
});

test('a glob finds a folder, and one that fits only ignored files is unchecked', async () => {
  const script = `mkdir db/01_coupons; echo a > db/01_coupons/up.sql
    echo '*.pdf' >> .gitignore; echo a > db/plan.pdf`;
  const done = [
    { exists: 'db/*_coupons' },
    { exists: 'db/*.pdf' },
    { exists: 'db/*_taxes' },
    { contains: { text: 'a', in: 'db/*.pdf' } },
  ];
  const states = ['confirmed', 'unchecked', 'contradicted', 'unchecked'];
  assert.deepEqual(await statesOf(script, done), states);
});

test('a link or a submodule is not taken for a file without the text', needsSymlinks, async () => {
  const script = `${ADD_SUBMODULE}; ln -s src/app.js link.js`;
  const done = ['lib/**', 'link.js'].flatMap((glob) => [
    { lacks: { text: 'a', in: glob } },
    { contains: { text: 'a', in: glob } },
  ]);
  assert.deepEqual(await statesOf(script, done), Array(4).fill('unchecked'));
});

test('build output that is not watched is not said to be unchanged', async () => {
  const project = await dispatchedAfter('mkdir build; echo old > build/out.js', {
    done: [{ changed: 'build/out.js' }],
  });
  project.write('src/new.js');
  project.write('build/out.js', 'rebuilt\n');
  await project.expect(NEW, 'review', ['done-unchecked']);
});

test('a receipt of work under way faults no item', async () => {
  const project = await dispatched({ done: [{ exists: 'docs/new.md' }] });
  project.write('src/new.js');
  assert.deepEqual((await receipt({ cwd: project.root, dispatch: project.id })).findings, []);
});

test("a resumed agent's earlier leg still meets an item", async () => {
  const project = await dispatched({ done: [{ changed: 'src/new.js' }] });
  project.write('src/new.js');
  await project.expect(NEW, 'accept');
  await project.begin({}, { resume: project.id });
  project.write('src/more.js');
  await project.expect({ created: ['src/more.js'] }, 'accept');
});

test('lacks is met by deleting the file', async () => {
  const project = await dispatched({ done: [{ lacks: { text: 'a', in: 'src/util.js' } }] });
  project.sh('rm src/util.js');
  await project.expect({ deleted: ['src/util.js'] }, 'accept');
});

test('passes needs a test that ran, and no failing one of that name', async () => {
  const script = `echo 'printf "1..3\\nok 1 - adds_two\\nok 2 - rounds # SKIP\\nok 3 - test/cart.test.js\\n"' > check.sh; git commit -qam check`;
  const done = ['adds two', 'rounds', 'cart', 'divides'].map((passes) => ({ passes }));
  assert.deepEqual(await statesOf(script, done), ['confirmed', ...Array(3).fill('contradicted')]);
  assert.deepEqual(await statesOf('echo BUG > src/app.js', [{ passes: 'works' }]), [
    'contradicted',
  ]);
  assert.deepEqual(await statesOf('echo true > check.sh', [{ passes: 'works' }]), ['unchecked']);
});

test('where a runner names only files, passes goes by the source of a file that ran', async () => {
  const project = new Project();
  const totals = 'Test Suites: 1 passed, 1 total\\nTests: 1 skipped, 2 passed, 3 total';
  project.write('check.sh', `printf 'PASS test/a.test.js\\n${totals}\\n'`);
  project.write(
    'test/a.test.js',
    "test('adds', () => {});\ntest.skip('rounds', () => {});\n// test('splits')\n",
  );
  project.write('test/b.test.js', "test('divides', () => {});\n");
  project.commit();
  await project.begin({
    done: ['adds', 'rounds', 'splits', 'divides'].map((passes) => ({ passes })),
  });
  project.write('src/new.js');
  assert.deepEqual(itemsOf(await project.grade(NEW)), ['confirmed', ...Array(3).fill('unchecked')]);
});

test('a patch is searched as it would be applied, and not as the disk is', async () => {
  const project = new Project();
  project.sh(
    'echo four >> src/app.js; git diff > ../a.patch; git checkout -q .; echo five >> src/app.js',
  );
  const statusWith = async (text) => {
    const constraints = { done: [{ contains: { text, in: 'src/app.js' } }] };
    return (await validate('../a.patch', { cwd: project.root, constraints })).status;
  };
  assert.equal(await statusWith('four'), 'changed');
  assert.equal(await statusWith('five'), 'blocked');
});

test('a malformed item is refused by its name', () => {
  for (const [item, cause] of [
    ['{run: npm test}', /done\.0\.run is not a known key/],
    ['{exsits: a}', /exsits.*exists/],
    ['{exists: a, changed: b}', /done\.0 takes exactly one of/],
    ['{contains: a}', /done\.0\.contains is "a", but must be a map/],
    ['{lacks: {text: a}}', /done\.0\.lacks\.in is missing/],
    ['{lacks: {text: "", in: a}}', /text is empty/],
    ['{exists: ../a}', /write \.\.\/a relative/],
    ['all tests pass', /done\.0 is "all tests pass"/],
  ]) {
    assert.throws(() => settleBrief(parseBrief(`done: [${item}]`), '/project', {}), cause);
  }
  assert.throws(() => parseBrief('allow_test_changes: a.snap'), /true or false, or a list/);
  const brief = parseBrief('done: [{passes: 404}]\nallow_test_changes: Yes');
  assert.deepEqual(brief, { done: [{ passes: '404' }], allow_test_changes: true });
});

test('a # that would cut an item short is refused, and a comment is not', () => {
  assert.throws(() => parseBrief('done:\n  - passes: fixes issue #12'), /in quotes/);
  const brief = parseBrief('done:\n  - passes: "fixes #12"\n  - passes: adds # the new one');
  assert.deepEqual(brief.done, [{ passes: 'fixes #12' }, { passes: 'adds' }]);
});

test('a test that the source may never reach is not taken to have passed', async () => {
  const project = new Project();
  const totals = 'Test Suites: 1 passed, 1 total\\nTests: 1 passed, 1 total';
  project.write('check.sh', `printf 'PASS test/a.test.js\\n${totals}\\n'`);
  const blocks = {
    adds: "describe('cart', () => {",
    rounds: 'if (process.env.SLOW) {',
    splits: 'for (const row of []) {',
    divides: 'function unused() {',
    doubles: "describe.each([])('rows', () => {",
  };
  const source = Object.entries(blocks).map(
    ([title, block]) => `${block}\n  it('${title}', () => {});\n}\n`,
  );
  project.write('test/a.test.js', `${source.join('')}if (slow) it('halves', () => {});\n`);
  project.commit();
  await project.begin({ done: [...Object.keys(blocks), 'halves'].map((passes) => ({ passes })) });
  project.write('src/new.js');
  assert.deepEqual(itemsOf(await project.grade(NEW)), ['confirmed', ...Array(5).fill('unchecked')]);
});

test('a test whose subtests were all skipped has not passed, and a longer name does not stand in', async () => {
  const results = ['PASS: TestA', 'SKIP: TestA/later', 'SKIP: TestB', 'PASS: TestBEmpty'];
  const output = `=== RUN   TestA\\n${results.map((each) => `--- ${each} (0.00s)\\n`).join('')}ok  \\tshop\\t0.1s\\n`;
  const script = `cat > check.sh <<'END'\nprintf '${output}'\nEND`;
  const done = ['TestA', 'TestB', 'Empty'].map((passes) => ({ passes }));
  assert.deepEqual(await statesOf(script, done), ['contradicted', 'unchecked', 'confirmed']);
});

test("a change that an open sibling's fence also covers is no ground to send the agent back", async () => {
  const project = await dispatched({ allow: ['src/app.js'] });
  await project.begin({ done: [{ changed: 'src/app.js' }] });
  project.write('src/app.js');
  const grade = await project.grade({ edited: ['src/app.js'] });
  assert.deepEqual([grade.next, itemsOf(grade)], ['review', ['unchecked']]);
});
