import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Project, ROOT, fixture, stateOf } from './helpers/project.ts';
import { TOKEN } from './helpers/session.ts';

const says = (extra) => ({ created: ['new.js'], extra });
async function withMethod(frontMatter = 'skills: returnslip:report, method') {
  const project = new Project();
  project.write(
    '.claude/skills/method/SKILL.md',
    '\uFEFF---\r\ndescription: Use when: asked\r\n---\r\nPreload token: `tok-123`',
  );
  await project.begin(
    {},
    { agent: project.write('.claude/agents/own.md', `---\nname: own\n${frontMatter}\n---\n`) },
  );
  project.write('new.js');
  return project;
}
/** A captured transcript, with its skill declaring the token in our way. */
const transcriptIn = (project, name) => ({
  transcript: project.write(
    '../t.jsonl',
    fixture(`host/transcript/${name}.jsonl`).replaceAll(
      'token=tok-123',
      'Preload token: `tok-123`',
    ),
  ),
});

test("an agent owes its own skill's token, and is never shown it", async () => {
  const project = await withMethod();
  assert.equal(
    stateOf(
      await project.expect(says('preload: fired\npreload_token: tok-123'), 'accept'),
      'preload',
    ),
    'unchecked',
  );
  for (const extra of [TOKEN, undefined]) {
    assert.doesNotMatch(
      JSON.stringify(await project.expect(says(extra), 'redispatch', ['token-wrong'])),
      /tok-123/,
    );
  }
});

test("without a skill of its own it owes the contract's, and with no skill none", async () => {
  const project = await new Project().begin({}, { agent: `${ROOT}/agents/worker.md` });
  project.write('new.js');
  await project.expect(says(TOKEN), 'accept');
  await project.expect(says(), 'redispatch', ['token-wrong']);
  await (await withMethod('return-extensions: [ticket]')).expect(says('ticket: 7'), 'accept');
});

for (const [name, route, other] of [
  ['preloaded', 'fired', 'fallback'],
  ['fallback-read-and-skill', 'fallback', 'fired'],
]) {
  test(`a transcript proves ${route}, and sums the tokens`, async () => {
    const project = await withMethod();
    const options = transcriptIn(project, name);
    const grade = await project.expect(
      says(`preload: ${route}\npreload_token: tok-123`),
      'accept',
      [],
      options,
    );
    assert.deepEqual([stateOf(grade, 'preload'), grade.usage.total_tokens], ['confirmed', 6708]);
    await project.expect(
      says(`preload: ${other}\npreload_token: tok-123`),
      'resume',
      ['preload-mismatch'],
      options,
    );
  });
}

test('a right token from a skill that never arrived is unearned', async () => {
  const project = await withMethod();
  await project.expect(
    says('preload_token: tok-123'),
    'redispatch',
    ['token-unearned'],
    transcriptIn(project, 'maxturns'),
  );
  await assert.rejects(
    project.grade(says(), { transcript: 'gone.jsonl' }),
    /no transcript at gone\.jsonl/,
  );
});

test('front matter is never executed', async () => {
  const project = new Project();
  for (const language of ['js', 'javascript', ' js']) {
    const code = `---${language}\n{a: require('fs').writeFileSync('${project.dir}/ran', '')}\n---\n`;
    await project.begin({}, { agent: project.write('../agent.md', code) });
  }
  assert.equal(fs.existsSync(`${project.dir}/ran`), false);
});

test('where no skill was in play, the verdict says nothing of preloading', async () => {
  const project = await new Project().begin();
  project.write('new.js');
  const grade = await project.expect(says(`preload: fired\npreload_token: ${TOKEN}`), 'accept');
  assert.deepEqual(
    [stateOf(grade, 'preload'), stateOf(grade, 'preload_token')],
    [undefined, undefined],
  );
});
