import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lint } from '../src/hosts/claude/lint.ts';
import { pathWith } from './helpers/platform.ts';
import { CONFIG, Project, ROOT, assertRefused } from './helpers/project.ts';

const skill = (body, more = '') => `---\ndescription: x\n${more}\n---\n${body}\n`;
const agent = (more, body = '') => `---\ndescription: Use when: asked\n${more}\n---\n${body}\n`;
const TOKEN = 'Preload token: `m-1`';
const ADOPTS = 'skills: [returnslip:report, mine:method]';
const SOUND = {
  '.claude-plugin/plugin.json': '{"name": "mine"}',
  'skills/method/SKILL.md': skill(TOKEN),
  'agents/doer.md': agent(ADOPTS),
  'agents/verifier.md': agent('tools: Read, Bash'),
  '.claude/agents/local.md': agent('permissionMode: plan'),
};

for (const [codes, files] of [
  [[], {}],
  [['skill-unresolved'], { 'agents/doer.md': agent('skills: [returnslip:reprot]') }],
  [
    ['skill-not-preloadable'],
    { 'skills/method/SKILL.md': skill(TOKEN, 'disable-model-invocation: true') },
  ],
  [['skill-shadowable'], { 'agents/doer.md': agent('skills: [method]') }],
  [['token-missing'], { 'skills/method/SKILL.md': skill('No token.') }],
  [['token-shared', 'token-shared'], { 'skills/copy/SKILL.md': skill(TOKEN) }],
  [['token-leaked'], { 'agents/doer.md': agent(ADOPTS, 'Say m-1.') }],
  [['verifier-can-edit'], { 'agents/verifier.md': agent('tools: [Read, Edit]') }],
  [['verifier-can-edit'], { 'agents/verifier.md': agent('disallowedTools: Edit') }],
  [['key-ignored', 'key-ignored'], { 'agents/doer.md': agent('permissionMode: plan\nskill: x') }],
  [['key-ignored'], { 'agents/doer.md': agent('return-extensions: {ticket: true}') }],
  [['key-ignored'], { 'agents/doer.md': agent('return-extensions: ticket risk') }],
  [[], { 'agents/doer.md': agent('return-extensions: ticket, risk') }],
  [['brief-key'], { 'skills/go/SKILL.md': skill('```yaml\nbrief:\n  alow: [src]\n```') }],
  [[], { 'skills/go/SKILL.md': skill('```yaml\nbrief:\n  allow: <the paths>\n```') }],
  [['front-matter'], { 'agents/doer.md': agent('name: a\nname: b') }],
]) {
  test(`lint finds [${codes}] in a plugin`, () => {
    assert.deepEqual(
      lint(new Project({ ...SOUND, ...files }).root).findings.map(({ code }) => code),
      codes,
    );
  });
}

test('lint passes this plugin, exits 1 on an error, and 2 on nothing to lint', () => {
  assert.deepEqual(lint(ROOT).findings, []);
  const project = new Project({ '.claude/agents/a.md': agent('skills: [nope]') });
  const run = project.run('returnslip', ['lint']);
  assert.equal(run.status, 1);
  assert.match(run.stdout, /^\.claude\/agents\/a\.md: error skill-unresolved: /);
  assertRefused(project.run('returnslip', ['lint', '.git']), /no agents or skills/);
});

test('doctor names each fault with its fix', () => {
  const project = new Project();
  const doctor = () => project.run('returnslip', ['doctor']);
  assert.equal(doctor().status, 0);
  assert.match(doctor().stdout, /warning +hooks: none has run here\. Enable/);
  for (const [config, cause] of [
    [
      'checks: {test: no-such-program --all}',
      /error +check test: no-such-program is not on PATH\. Install/,
    ],
    ['cheks: {}', /error +config: .*Did you mean checks/],
  ]) {
    project.write(CONFIG, config);
    const { status, stdout } = doctor();
    assert.equal(status, 1);
    assert.match(stdout, cause);
  }
});

test("doctor warns of a timeout past the hooks' limit, and of an old Claude Code", () => {
  const project = new Project().configure('checks: {test: {run: "true", timeout_seconds: 900}}');
  const withClaude = (version) => {
    const bin = project.writeProgram('../bin/claude', `echo "${version} (Claude Code)"`);
    const env = { ...process.env, PATH: pathWith(bin) };
    return project.run('returnslip', ['doctor'], { env }).stdout;
  };
  assert.match(
    withClaude('2.1.99'),
    /warning +Claude Code: .*2\.1\.139[^]*warning +check test: .*570 s/,
  );
  assert.match(withClaude('2.1.139'), /ok +Claude Code/);
});
