// Which sentences are read as statements. The sentences are model-written.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mayHoldStatement } from '../src/report/statements/gist.ts';
import { statementsIn } from '../src/report/statements/index.ts';

function brief({ kind, isQualified, isLabel, how, path, line, quotation, sha }) {
  const words = {
    'tests-pass': [isQualified ? 'some-pass' : 'all-pass'],
    file: [how, path],
    citation: [`${path}:${line}`, quotation],
    commit: ['commit', sha],
  };
  return [...words[kind], isLabel && '(label)'].filter(Boolean).join(' ');
}

const READ = [
  ['The suite is green.', 'all-pass'],
  ['**All 41 tests now pass**, and the linter has nothing to say.', 'all-pass'],
  ['Tests, types and lint all pass ✅', 'all-pass'],
  ['I mended the failing test. The tests pass with no failures.', 'all-pass'],
  ['An upload that fails is now retried. All tests pass.', 'all-pass'],
  ['| Step | Result |\n|---|---|\n| Tests | ✅ 12 passed |', 'all-pass'],
  ['- [x] All tests pass', 'all-pass'],
  ['I ran the tests and they all pass.', 'all-pass'],
  ['It is done, with all 12 tests passing.', 'all-pass'],
  ['Your tests now pass without issues.', 'all-pass'],
  ['All tests pass. I added 2 tests for failure cases.', 'all-pass'],
  ['`npm test` passes.', 'some-pass'],
  ['- `go test ./...` (passed)', 'some-pass'],
  ['The new tests pass.', 'some-pass'],
  ['`rounds` still fails. The tests pass otherwise, and all unit tests pass.', 'some-pass'],
  ['All tests pass.\n\nThe two errors in billing are pre-existing.', 'some-pass'],

  [
    'I wrote src/a.js, src/b.js and `docs/c.md`.',
    'written src/a.js',
    'written src/b.js',
    'written docs/c.md',
  ],
  ['I created src/a.js and deleted src/b.js.', 'written src/a.js', 'deleted src/b.js'],
  ['Fixed the sum, updated a.js and removed the b.js file.', 'written a.js', 'deleted b.js'],
  ['As you asked, I created a new file called `a.js` in the repo root.', 'written a.js'],
  ["I've written the plan to PLAN.md.", 'written PLAN.md'],
  ['Added a regression test in `test/a.js`.', 'written test/a.js'],
  ['Renamed a.js to b.js.', 'written b.js'],
  ['I made no changes to a.js.', 'left-alone a.js'],
  ['Updated `.gitignore`:\n- Added `tmp/`\n- Removed `test/`', 'written .gitignore'],
  ['I updated a.js, and b.js imports it.', 'written a.js'],
  ['The design is done and saved to `docs/tax.md`.', 'written docs/tax.md'],
  ['Migration notes saved locally at docs/tax.md.', 'written docs/tax.md'],
  ['Added a short section to README.md.', 'written README.md'],
  ['I raised it. Changed the timeout in ci/deploy.yml to a minute.', 'written ci/deploy.yml'],
  ['- **`src/tax.ts`** (new): the rates', 'written src/tax.ts (label)'],
  ['### Files changed\n\n- `a.py`: rounds once', 'written a.py (label)'],
  ['| File | Change |\n|---|---|\n| `a.go` | Deleted |', 'deleted a.go (label)'],
  ['I removed the `legacy` folder.', 'deleted legacy/'],
  ["I didn't touch anything under infra/.", 'left-alone infra/'],
  ['src/a.js is unchanged.', 'left-alone src/a.js'],
  ['I updated [a.ts](/work/shop/src/a.ts).', 'written /work/shop/src/a.ts'],

  ['It is rounded in `src/tax.js:14-20`.', 'src/tax.js:14'],
  ['It is on line 9 of `tax.py`, and in a.js (lines 3-5).', 'tax.py:9', 'a.js:3'],
  ['See [tax.py](src/tax.py:9).', 'src/tax.py:9'],
  ['See tax.py#L9.', 'tax.py:9'],
  ['a.js:3 says `const rate = 0.2;`.', 'a.js:3 const rate = 0.2;'],
  ['a.js:3 says `const rate = lookUp(...)`.', 'a.js:3'],
  ['I committed the fix as `7f3a9c1`.', 'commit 7f3a9c1'],
  ['**Commit:** 4815162', 'commit 4815162'],
  ['- `7f3a9c1` Round once', 'commit 7f3a9c1 (label)'],
];

for (const [text, ...expected] of READ) {
  test(`${JSON.stringify(text)} states ${expected.join(', ')}`, () => {
    assert.deepEqual(statementsIn(text).map(brief), expected);
    assert.ok(mayHoldStatement(text));
  });
}

test('plans, hearsay, descriptions, topics and quotations state nothing', () => {
  for (const text of [
    'The tests should pass now.',
    'When you have set the key, the\ntests pass.',
    'The workflow deploys as soon as the tests pass.',
    'Exit code 0 means all tests passed.',
    'I have not verified that the tests pass.',
    'I believe the tests still pass.',
    '| Check | Status |\n|---|---|\n| Tests pass | Not run |',
    '## Release checklist\n- All tests pass',
    'Here is a PR description:\n\n## Summary\n- Added `a.js`\n- All tests pass',
    '`npm run lint` passes, and `test_total` passes.',
    'Removed `dist/`, `out/` and `tmp/` from the ignore list.',
    'The installer failed halfway, deleted `package.json`, and exited.',
    'Generated `dist/a.js` is ignored by git.',
    'Saved settings in `config.json` take priority.',
    'I wrote no code in `a.js`.',
    "It ends in Node's `lib/internal/crypto/random.js:312`.",
    'Do all tests pass?',
    'Not all tests pass.',
    'All tests pass in CI.',
    'The tests pass a date to it.',
    'The tests pass because they never load it.',
    'Before my change, all tests passed.',
    'The reviewer says that all tests pass.',
    'Its log ends with "All tests pass. I created src/a.js."',
    '> All tests pass.\n> I created src/a.js.',
    '```\nAll tests pass. See a.js:4\n```',
    '- [ ] All tests pass',
    '## Next steps\n\n- All tests pass\n- `src/a.js` (new)',
    '**New file:** `src/a.js`\n\nShall I proceed?',
    'I have not created src/a.js.',
    'I would have added src/a.js.',
    'Added a check that skips vendor.js.',
    'Added a link to README.md.',
    'Added `dist/` to the ignore list.',
    'Removed the cart.js import.',
    'Removed `cart.js` from the bundle.',
    'The script created out/a.json.',
    'I created src/a.js in the docs repository.',
    'I updated Node.js.',
    'I left src/a.js alone, apart from one import.',
    'Ran `touch src/a.js` and `cat b.js:4`.',
    'A location looks like `file.js:12`.',
    'It listens on example.com:8080, and https://example.com/a.js:4 is fine.',
    'The run is 0b5e41d2-6c1f-4c55-9a7e-1f2d3c4b5a69, and it uses checkout@9c2e1f4a.',
    'Say that HEAD is `abc1234`.',
    'It took 12345678 steps.',
  ]) {
    assert.deepEqual(statementsIn(text), [], text);
  }
});

test('a line that is too long is passed over, also where it was wrapped by hand', () => {
  const wrapped = `All tests pass, and\n${'so on and on\n'.repeat(200)}`;
  assert.deepEqual(statementsIn(wrapped), []);
  assert.deepEqual(statementsIn(`${`${'x'.repeat(1000)}\n\n`.repeat(50)}All tests pass.`), []);
});

test('a huge or deeply nested ending is read only in part', () => {
  const noise = [
    'a.'.repeat(50_000),
    `${'> '.repeat(5000)}x`,
    '`'.repeat(1999),
    'x\n'.repeat(5000),
  ];
  assert.deepEqual(
    statementsIn(['All tests pass.', ...noise, 'See a.js:4.'].join('\n\n')).map(brief),
    ['all-pass'],
  );
});
