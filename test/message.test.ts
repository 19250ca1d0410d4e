import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Project, dispatched, fixture, stateOf } from './helpers/project.ts';
import { problem, report } from './helpers/report.ts';

const WORK = { created: ['a.txt'] };
const bullets = (count) => Array.from({ length: count }, (_, n) => `- point ${n}`).join('\n');
async function worked(brief) {
  const project = await dispatched(brief);
  project.write('a.txt');
  return project;
}

for (const [name, text, code] of [
  ['a preamble', `Done!\n\n${report(WORK)}`, 'structure-prose'],
  ['a closing summary', report({ ...WORK, after: '- one\n\nThat is all.' }), 'structure-prose'],
  ['a heading', report({ ...WORK, after: '## Notes\n- one' }), 'structure-prose'],
  ['six bullets', report({ ...WORK, after: bullets(6) }), 'structure-bullets'],
  [
    'six bullets by nesting',
    report({ ...WORK, after: `${bullets(5)}\n  - more` }),
    'structure-bullets',
  ],
  ['a second block', report({ ...WORK, after: '```diff\n+ a\n```' }), 'structure-blocks'],
  [
    'problems not first',
    report(WORK).replace(/(problems.*)\n(verdict.*)/, '$2\n$1'),
    'structure-order',
  ],
  ['an extension last', report({ ...WORK, questions: '[]\nrisks: []' }), 'structure-order'],
  ['an unnamed extension', report({ ...WORK, extra: 'ticket: 7' }), 'structure-extension'],
  ['an unnamed result', report({ ...WORK, gate: 'pass\n  lint: ok' }), 'structure-extension'],
]) {
  test(`${name} is unusable with its claims graded, and a warning when lenient`, async () => {
    const project = await worked();
    assert.equal(
      stateOf(await project.expect(text, 'resume', [code]), 'results.files_created'),
      'confirmed',
    );
    await project.expect(text, 'accept', [code], { lenient: true });
  });
}

test('five bullets of any kind, wrapped or not, are within the cap', async () => {
  const project = await worked();
  for (const after of [
    bullets(5),
    '* <b> one\n  goes on\n* two',
    '1. one\n2. two',
    '• one\n• two',
  ]) {
    await project.expect({ ...WORK, after }, 'accept');
  }
});

test('status may stand anywhere inside, and the brief may name an extension', async () => {
  const project = await worked({ extensions: ['ticket'] });
  await project.expect(
    { ...WORK, verdict: 'complete\nstatus: complete', extra: 'ticket: #7' },
    'accept',
  );
});

test('the config can make structure lenient', async () => {
  const project = await new Project().configure('structure: lenient\n').begin();
  project.write('a.txt');
  await project.expect(`Done.\n${report({ ...WORK, gate: 'not-run' })}`, 'accept', [
    'structure-prose',
  ]);
});

const without = (key, text) => text.replace(new RegExp(`^ *${key}:.*\\n`, 'm'), '');

test('an omitted empty list is an error, and a warning when lenient', async () => {
  const project = await worked();
  for (const key of ['problems', 'files_edited', 'counts', 'open_questions']) {
    const text = without(key, report(WORK));
    const { findings } = await project.expect(text, 'resume', ['report-invalid']);
    assert.match(findings[0].found, new RegExp(`${key} is missing`));
    await project.expect(text, 'accept', ['report-invalid'], { lenient: true });
  }
});

test('an omitted list hides no change and no problem, even when lenient', async () => {
  const project = await worked();
  const lenient = { lenient: true };
  const unlisted = without('files_created', report(WORK));
  await project.expect(unlisted, 'resume', ['file-unclaimed', 'report-invalid'], lenient);
  const renamed = without('problems', report({ ...WORK, extra: 'issues: [not done]' }));
  await project.expect(renamed, 'resume', ['report-invalid', 'structure-extension'], lenient);
});

test('passed and failed are graded as pass and fail', async () => {
  const project = await worked();
  await project.expect({ ...WORK, gate: 'Passed' }, 'accept');
  project.write('src/app.js', 'BUG\n');
  const broken = { ...WORK, edited: ['src/app.js'], verdict: 'partial' };
  await project.expect({ ...broken, gate: 'failed' }, 'review', ['gate-red', 'work-partial']);
  await project.expect({ ...broken, gate: 'passed' }, 'resume', [
    'gate-contradicted',
    'work-partial',
  ]);
});

test('a return with no sound report is resumed, even when lenient', async () => {
  const project = await worked();
  for (const [text, code] of [
    ['Now let me write the', 'report-missing'],
    ['', 'report-missing'],
    [report(WORK).slice(0, -3), 'report-unclosed'],
    [report({ created: '[a.txt' }), 'report-unparsable'],
    [report(WORK).replace('verdict: complete\n', ''), 'report-invalid'],
  ]) {
    await project.expect(text, 'resume', [code], { lenient: true });
  }
});

test('a truncated report is not faulted for later work', async () => {
  const project = await worked();
  project.write('src/app.js', 'BUG\n');
  project.commit();
  const early = {
    ...WORK,
    verdict: 'partial',
    counts: { files_changed: 1 },
    extra: 'status: truncated',
  };
  const grade = await project.expect(early, 'resume', ['report-truncated', 'gate-red']);
  assert.equal(grade.outcome, 'truncated');
});

test('a run that the host cut off is truncated, whatever its block says', async () => {
  const text = fixture('host/tool-result/maxturns-early-block.txt').replace(
    '  status: truncated\n',
    '',
  );
  assert.equal(
    (await (await worked()).expect(text, 'resume', ['report-truncated'])).outcome,
    'truncated',
  );
});

test('stopped and MISSING call for a new dispatch, in any shape', async () => {
  const project = await dispatched();
  const stopped = { verdict: 'stopped', gate: 'not-run' };
  assert.equal((await project.expect(stopped, 'redispatch', ['run-stopped'])).outcome, 'stopped');
  await project.expect({ ...stopped, extra: 'preload_token: MISSING' }, 'redispatch', [
    'token-missing',
  ]);
  await project.expect('preload_token: MISSING\nverdict: stopped', 'redispatch', ['token-missing']);
});

test('self-reported cost is ignored with a warning', async () => {
  const claims = { ...WORK, counts: { tokens: '~12k', tool_uses: 3 } };
  assert.deepEqual(
    (await (await worked()).expect(claims, 'accept', ['cost-self-reported'])).usage,
    {},
  );
});

test('complete excludes unfinished work, but not a deviation', async () => {
  const project = await worked();
  for (const kind of ['stop', 'not-done', 'gate-failed']) {
    await project.expect({ ...WORK, problems: problem(kind) }, 'resume', ['verdict-mismatch']);
    await project.expect({ ...WORK, problems: problem(kind), verdict: 'partial' }, 'review', [
      'work-partial',
    ]);
  }
  await project.expect({ ...WORK, problems: problem('deviation', 'used yarn') }, 'accept');
});

test('each finding names its remedy', async () => {
  const project = await worked();
  project.write('src/app.js', 'BUG\n');
  const { findings } = await project.expect(WORK, 'resume', [
    'file-unclaimed',
    'gate-contradicted',
  ]);
  assert.deepEqual(
    findings.map(({ remedy }) => remedy),
    ['report', 'code'],
  );
});
