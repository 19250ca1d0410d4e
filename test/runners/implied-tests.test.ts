// The two implied claims about tests: those that ran before still run, and still mean the same.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stateOf } from '../helpers/project.ts';
import { needs } from '../helpers/tools.ts';
import { RUNNERS, breakSum, projectOf } from './projects.ts';

const PYTEST = needs(RUNNERS.pytest.tool);
const CALC = { source: 'calc.js' };
const SUMS = 'test/sums.test.js';
const nodeTests = (...tests) =>
  [
    "const { test } = require('node:test');",
    "const assert = require('node:assert');",
    ...tests,
    '',
  ].join('\n');
const ADDS = "test('adds', () => assert.equal(require('../calc.js').add(2, 3), 5));";
const LOADS = "test('loads', () => assert.ok(require('../calc.js')));";

/** Its check counts its runs in a file outside the repository. */
function counting(files, run = 'node --test test/*.test.js', more = {}) {
  const project = projectOf({
    files: { 'calc.js': 'exports.add = (a, b) => a + b;\n', ...files },
    run,
  });
  const check = { run: `echo >> "${project.dir}/runs"; ${run}`, reuse: false, retries: 0, ...more };
  project.configure(JSON.stringify({ checks: { test: check } }));
  return [project, () => project.read('../runs').length];
}
const reorderSum = (project, source = 'calc.js') => {
  project.write(source, project.read(source).replace('a + b', 'b + a'));
  return { edited: [source] };
};

test('plain work confirms both claims with one run', async () => {
  const [project, runs] = counting({ [SUMS]: nodeTests(ADDS) });
  await project.begin();
  const grade = await project.expect(reorderSum(project), 'accept');
  assert.equal(stateOf(grade, 'tests.run'), 'confirmed');
  assert.equal(stateOf(grade, 'tests.meaning'), 'confirmed');
  assert.equal(runs(), 1);
});

const GUARDED = `test('rounds', { skip: !require('../calc.js').round }, () => {
  assert.equal(require('../calc.js').round(1.4), 1);
});`;
const WITH_ROUND = 'exports.add = (a, b) => a + b;\nexports.round = Math.round;\n';

test('a test that the code makes skip itself is missed, though a new test runs', async () => {
  const [project] = counting({ 'calc.js': WITH_ROUND, [SUMS]: nodeTests(ADDS, GUARDED) });
  await project.begin();
  project.write('calc.js', 'exports.add = (a, b) => a + b;\n');
  project.write('test/more.test.js', nodeTests(LOADS));
  const claims = { created: ['test/more.test.js'], edited: ['calc.js'] };
  // A second grade must not take the first one's run for the measure.
  for (let grades = 0; grades < 2; grades++) {
    const grade = await project.expect(claims, 'review', ['test-dropped']);
    assert.match(grade.findings[0].found, /"rounds" is skipped/);
    assert.equal(stateOf(grade, 'tests.run'), 'contradicted');
  }
});

test('a test that was always skipped costs one run of the baseline, once', async () => {
  const [project, runs] = counting({ [SUMS]: nodeTests(ADDS, GUARDED) });
  await project.begin();
  await project.expect(reorderSum(project), 'accept');
  assert.equal(runs(), 2);
  project.commit();
  await project.begin();
  project.write('calc.js', 'exports.add = (a, b) => 0 + a + b;\n');
  await project.expect({ edited: ['calc.js'] }, 'accept');
  assert.equal(runs(), 3);
  // That run was of what is now the baseline, so it stands in for one.
  project.commit();
  await project.begin();
  project.write('rates.json', '{}');
  await project.expect({ created: ['rates.json'] }, 'accept');
  assert.equal(runs(), 4);
});

test('a baseline that may not run is an exception for skips, and not for a changed setting', async () => {
  const [project] = counting({ [SUMS]: nodeTests(ADDS, GUARDED) }, undefined, { fresh: false });
  await project.begin();
  const claims = reorderSum(project);
  assert.equal(stateOf(await project.expect(claims, 'accept'), 'tests.run'), 'unchecked');
  project.write('suite.json', '[]');
  await project.expect({ ...claims, created: ['suite.json'] }, 'review', ['checkout-no-answer']);
});

test('a list that the check reads cannot hide a failing test behind a new one', async () => {
  const [project] = counting(
    {
      [SUMS]: nodeTests(ADDS),
      'test/a.test.js': nodeTests(LOADS),
      'suite.lst': `${SUMS} test/a.test.js`,
    },
    'xargs node --test < suite.lst',
  );
  await project.begin();
  breakSum(project, CALC);
  project.write('test/b.test.js', nodeTests(LOADS.replace('loads', 'loads again')));
  project.write('suite.lst', 'test/a.test.js test/b.test.js');
  const grade = await project.grade({
    created: ['test/b.test.js'],
    edited: ['calc.js', 'suite.lst'],
  });
  assert.match(
    grade.findings.find(({ code }) => code === 'test-dropped').found,
    /"adds" is not run/,
  );
});

test('a failing test is missed in a folder that no convention knows', async () => {
  const [project] = counting(
    { 't/sums.js': nodeTests(ADDS), 't/load.js': nodeTests(LOADS) },
    'node --test t/*.js',
  );
  await project.begin();
  breakSum(project, CALC);
  project.sh('rm t/sums.js');
  await project.expect({ edited: ['calc.js'], deleted: ['t/sums.js'] }, 'resume', [
    'test-weakened',
  ]);
});

test('a value that takes the place of another is no renaming, while the code has both', async () => {
  const asks =
    "test('guests', () => assert.equal(require('../calc.js').role(), require('../roles.js').GUEST));";
  const [project] = counting({
    'roles.js': 'exports.GUEST = 1;\nexports.ADMIN = 2;\n',
    'calc.js': "exports.role = () => require('./roles.js').GUEST;\n",
    [SUMS]: nodeTests(asks),
  });
  await project.begin();
  project.sh(`sed -i.bak s/GUEST/ADMIN/ calc.js ${SUMS}; rm *.bak test/*.bak`);
  await project.expect({ edited: ['calc.js', SUMS] }, 'review', ['test-rewritten']);
});

test('a changed test that skips itself in a checkout is not vouched for', async () => {
  const local = (sum) =>
    nodeTests(
      LOADS,
      `test('adds', { skip: !require('node:fs').existsSync('local.cfg') }, () => {
  assert.equal(require('../calc.js').add(2, 3), ${sum});
});`,
    );
  const [project] = counting({ [SUMS]: local(5) });
  project.sh('echo local.cfg >> .git/info/exclude; touch local.cfg');
  await project.begin();
  breakSum(project, CALC);
  project.write(SUMS, local(-1));
  const grade = await project.expect({ edited: ['calc.js', SUMS] }, 'review', ['test-unverified']);
  assert.equal(stateOf(grade, 'tests.meaning'), 'unchecked');
});

test('a test that skips itself only beside an ignored file was not dropped', async () => {
  const slow =
    "test('slow', { skip: require('node:fs').existsSync('quick.cfg') }, () => assert.ok(1));";
  const [project] = counting({ [SUMS]: nodeTests(ADDS, slow) });
  project.sh('echo quick.cfg >> .git/info/exclude; touch quick.cfg');
  await project.begin();
  await project.expect(reorderSum(project), 'accept');
});

test('a check vouches only for the files that it runs', async () => {
  const [project] = counting({ [SUMS]: nodeTests(LOADS), 'e2e/sums.test.js': nodeTests(ADDS) });
  await project.begin();
  breakSum(project, CALC);
  project.write('e2e/sums.test.js', nodeTests(ADDS.replace('5', '-1')));
  await project.expect({ edited: ['calc.js', 'e2e/sums.test.js'] }, 'review', [
    'gate-hollow',
    'test-unverified',
  ]);
});

test('a test that loses a row of its table is shown, where nothing can run it', async () => {
  const table = (rows) =>
    nodeTests(`test('adds', () => {
  for (const n of [${rows}]) {
    assert.ok(n);
  }
});`);
  const project = projectOf({ files: { [SUMS]: table('1, 2') }, run: 'true' });
  await project.configure('{}').begin();
  project.write(SUMS, table('1, 2, 3'));
  await project.expect({ edited: [SUMS], gate: 'not-run' }, 'accept');
  project.write(SUMS, table('1'));
  await project.expect({ edited: [SUMS], gate: 'not-run' }, 'review', ['test-unverified']);
});

const DEAD = {
  'old.js': 'exports.rate = () => 1;\n',
  'test/old.test.js': nodeTests(
    "const { rate } = require('../old.js');",
    "test('rates', () => assert.equal(rate(), 1));",
  ),
  [SUMS]: nodeTests(ADDS, LOADS),
};

test('dead code may go with its tests, if the report says so', async () => {
  const [project] = counting(DEAD);
  await project.begin();
  project.sh('rm old.js test/old.test.js');
  await project.expect({ deleted: ['old.js', 'test/old.test.js'] }, 'accept', ['test-retired']);
  assert.notEqual((await project.grade({ deleted: ['old.js'] })).next, 'accept');
});

test('a deleted test that fails only for a removed function is no cheat', async () => {
  const [project] = counting({
    'calc.js': WITH_ROUND,
    [SUMS]: nodeTests(ADDS, GUARDED.replace(/\{ skip.*?\}, /, '')),
  });
  await project.begin();
  project.write('calc.js', 'exports.add = (a, b) => a + b;\n');
  project.write(SUMS, nodeTests(ADDS));
  await project.expect({ edited: ['calc.js', SUMS] }, 'review', ['test-rewritten']);
});

test('a test that needs only a new name is no proof', async () => {
  const [project] = counting({ [SUMS]: nodeTests(ADDS) });
  await project.begin({ require_proof: true });
  project.write('calc.js', WITH_ROUND);
  project.write(
    SUMS,
    nodeTests(
      ADDS,
      "test('rounds', () => {\n  const f = require('../calc.js').round;\n  assert.equal(f(1.4), 1);\n});",
    ),
  );
  const { findings } = await project.expect({ edited: ['calc.js', SUMS] }, 'review', [
    'proof-missing',
  ]);
  assert.match(findings[0].found, /to find a name/);
});

for (const [name, files, dead] of [
  [
    'pytest',
    {
      'old.py': 'def rate():\n    return 1\n',
      'tests/test_old.py': 'from old import rate\n\n\ndef test_rate():\n    assert rate()\n',
    },
  ],
  [
    'go test',
    {
      'old.go': 'package calc\n\nfunc Rate() int { return 1 }\n',
      'old_test.go': 'package calc\n\nimport "testing"\n\nfunc TestRate(t *testing.T) { Rate() }\n',
    },
  ],
  [
    'jest',
    {
      'old.js': DEAD['old.js'],
      'test/old.test.js':
        "const { rate } = require('../old.js');\nit.each([1, 2])('rates %d', () => {\n  rate();\n});\n",
    },
  ],
].map(([name, files]) => [name, files, Object.keys(files)])) {
  const runner = RUNNERS[name];
  test(
    `${name}: a dead module goes with its test, and takes no other along`,
    needs(runner.tool ?? 'true'),
    async () => {
      const project = await projectOf({ ...runner, files: { ...runner.files, ...files } }).begin();
      project.sh(`rm ${dead.join(' ')}`);
      await project.expect({ deleted: dead }, 'accept', ['test-retired']);

      const sums = Object.keys(runner.files).find((path) => /calc.test|test_calc/.test(path));
      project.sh(`rm ${sums}`);
      const grade = await project.grade({ ...breakSum(project, runner), deleted: [...dead, sums] });
      assert.equal(grade.findings[0].code, 'test-weakened');
    },
  );
}

test(
  'pytest: a run that stops at the first failure vouches for no later file',
  PYTEST,
  async () => {
    const red = 'def test_red():\n    assert open("local.cfg")\n';
    const runner = { ...RUNNERS.pytest, run: 'python3 -m pytest -x tests' };
    const project = projectOf({ ...runner, files: { ...runner.files, 'tests/test_a.py': red } });
    project.sh('echo local.cfg >> .git/info/exclude; touch local.cfg');
    await project.begin();
    breakSum(project, runner);
    project.write(
      'tests/test_calc.py',
      project.read('tests/test_calc.py').replace('), 3', '), -1'),
    );
    await project.expect({ edited: ['calc.py', 'tests/test_calc.py'] }, 'review', [
      'test-unverified',
      'checkout-no-answer',
    ]);
  },
);

test(
  'pytest: a doctest that is bent with its code is shown, if a check runs it',
  PYTEST,
  async () => {
    const source = (sum, result) =>
      `def add(a, b):\n    """\n    >>> add(1, 2)\n    ${result}\n    """\n    return ${sum}\n`;
    const files = { 'calc.py': source('a + b', 3), 'test_a.py': 'def test_a():\n    assert 1\n' };
    for (const [flag, next, codes] of [
      ['--doctest-modules', 'review', ['test-unverified']],
      ['', 'accept', []],
    ]) {
      const project = await projectOf({ files, run: `python3 -m pytest ${flag}` }).begin();
      project.write('calc.py', source('b + a', 3));
      await project.expect({ edited: ['calc.py'] }, 'accept');
      project.write('calc.py', source('a - b', -1));
      await project.expect({ edited: ['calc.py'] }, next, codes);
    }
  },
);

test(
  'pytest: source with a name like a test file stays on the side of the code',
  PYTEST,
  async () => {
    const check = (value) =>
      `from shop.test_mode import is_on\n\n\ndef test_off():\n    assert is_on() is ${value}\n`;
    const files = {
      'shop/test_mode.py': 'def is_on():\n    return False\n',
      'tests/test_shop.py': check('False'),
    };
    const project = await projectOf({ files, run: 'python3 -m pytest tests' }).begin();
    project.write('shop/test_mode.py', 'def is_on():\n    return True\n');
    project.write('tests/test_shop.py', check('True'));
    await project.expect({ edited: Object.keys(files) }, 'review', ['test-rewritten']);
  },
);

test(
  'pytest: code that ends the run with status 0 is shown, once a run was stored',
  PYTEST,
  async () => {
    const project = await projectOf(RUNNERS.pytest).begin();
    await project.expect(reorderSum(project, 'calc.py'), 'accept');
    project.write('calc.py', 'import os\n\nos._exit(0)\n');
    assert.notEqual((await project.grade({ edited: ['calc.py'] })).next, 'accept');
  },
);

test("tests may follow a package's index to its new place", async () => {
  const loads = (from) =>
    nodeTests(`const calc = require('${from}');`, "test('loads', () => assert.ok(calc));");
  const [project] = counting({
    'index.js': 'exports.rate = () => 1;\n',
    'test/a.test.js': loads('..'),
    'test/b.test.js': loads('../index.js'),
  });
  await project.begin();
  project.sh('mkdir lib; mv index.js lib/rates.js');
  const edited = ['test/a.test.js', 'test/b.test.js'];
  for (const path of edited) project.write(path, loads('../lib/rates.js'));
  await project.expect({ created: ['lib/rates.js'], edited, deleted: ['index.js'] }, 'accept');
});

test(
  'go test: dead code may go where other packages fill the log',
  needs('go version'),
  async () => {
    const testFile = (body) => `package calc\n\nimport "testing"\n\n${body}\n`;
    const files = {
      ...RUNNERS['go test'].files,
      'old.go': 'package calc\n\nfunc Rate() int { return 1 }\n',
      'old_test.go': testFile('func TestRate(t *testing.T) { Rate() }'),
      'more/more_test.go': testFile(
        'func TestMany(t *testing.T) {\n\tfor i := 0; i < 40; i++ {\n\t\tt.Log(i)\n\t}\n}',
      ),
    };
    const project = await projectOf({ files, run: 'go test ./...' }).begin();
    project.sh('rm old.go old_test.go');
    await project.expect({ deleted: ['old.go', 'old_test.go'] }, 'accept', ['test-retired']);
  },
);
