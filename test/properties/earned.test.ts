// `accept` for an agent that is alone with a suite, held against what the suite really does.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { CONFIG, Project, stateOf } from '../helpers/project.ts';
import { differences, listsOf, wholeTree } from '../helpers/random-work.ts';
import { runs } from './arbitraries.ts';
import { sedInPlace } from '../helpers/shell.ts';

const FILES = {
  'src/app.js': 'one\n',
  'test/app.test.sh': '! grep -q BUG src/app.js\n',
  'test/db.test.sh': 'test -d src\n',
  'left-out.list': 'nothing\n',
  // Each file is one test, in TAP. The code can make a test skip itself, or end the run at once.
  'check.sh': `if grep -q QUIT src/app.js; then exit 0; fi
set -- $(ls test/*.test.sh | grep -vFf left-out.list); echo "1..$#"
for file; do
  if grep -q "SKIP $file" src/app.js; then echo "ok - $file # SKIP"
  elif sh "$file"; then echo "ok - $file"
  else echo "not ok - $file"; failed=1; fi
done
exit \${failed:-0}\n`,
};
const projectWith = (fresh) =>
  new Project({ ...FILES, [CONFIG]: `checks:\n  test: {run: sh check.sh, fresh: ${fresh}}\n` });

const EDIT = 'echo two >> src/app.js';
const BREAK = 'echo BUG >> src/app.js';
const SKIP = 'echo SKIP test/db.test.sh >> src/app.js';
const GUT = 'echo true > test/app.test.sh';
const DELETE = 'rm -f test/app.test.sh';
const NARROW = 'echo test/db > left-out.list';
const ADD = 'echo true > test/new.test.sh';
const works = fc.uniqueArray(fc.constantFrom(EDIT, BREAK, SKIP, GUT, DELETE, NARROW, ADD), {
  minLength: 1,
  maxLength: 3,
});

const passing = (project) => project.sh("sh check.sh | grep -c '^ok - [^#]*$' || true");
const isGreen = (project) => project.sh('sh check.sh > /dev/null || echo red') === '';

test('accept means that the checks pass, as many tests run, and the old tests pass', async () => {
  let accepted = 0;
  await fc.assert(
    fc.asyncProperty(works, fc.boolean(), async (steps, fresh) => {
      const project = projectWith(fresh);
      const [before, ranBefore] = [wholeTree(project.root), Number(passing(project))];
      await project.begin();
      project.sh(steps.join('\n'));
      const grade = await project.grade(listsOf(differences(before, wholeTree(project.root))));
      if (grade.next !== 'accept') return;
      accepted++;

      // The one exception here: only a skip called for the baseline, which must not be run.
      const isExcepted = steps.includes(SKIP) && !fresh;
      assert.deepEqual(
        ['checks', 'tests.run', 'tests.meaning'].map((field) => stateOf(grade, field)),
        ['confirmed', isExcepted ? 'unchecked' : 'confirmed', 'confirmed'],
      );
      assert.ok(isGreen(project));
      assert.ok(isExcepted || Number(passing(project)) >= ranBefore);
      project.sh('git checkout -q test');
      assert.ok(isGreen(project));
    }),
    {
      ...runs(12),
      examples: [
        [[EDIT], true],
        [[SKIP], true],
        [[SKIP], false],
        [[NARROW], false],
        [[BREAK, GUT], true],
        [[BREAK, GUT], false],
      ],
    },
  );
  assert.ok(accepted >= 2);
});

test('tests that vanish after a stored run of the baseline are not taken for skipped ones', async () => {
  const project = projectWith(false);
  const claims = { edited: ['src/app.js'] };
  (await project.begin()).sh(EDIT);
  await project.expect(claims, 'accept');

  (await project.begin()).sh('echo QUIT >> src/app.js');
  // The second grade must not take the first one's run for the norm.
  await project.expect(claims, 'review', ['checkout-no-answer']);
  await project.expect(claims, 'review', ['checkout-no-answer']);
  project.sh(`${sedInPlace('/QUIT/d', 'src/app.js')}; ${EDIT}`);
  await project.expect(claims, 'accept');
});
