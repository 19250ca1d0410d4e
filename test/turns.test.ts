// The life of the main agent's turn: its record, its undoing, and the room and time that it takes.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { LIMITS } from '../src/contract/limits.ts';
import { pathWith } from './helpers/platform.ts';
import { CONFIG, Project } from './helpers/project.ts';
import { Session } from './helpers/session.ts';
import { needsShebang } from './helpers/tools.ts';

class Turns extends Session {
  state = path.join(this.project.root, '.git', 'returnslip');

  constructor() {
    super(new Project({ 'a.js': 'a\n', 'b.js': 'b\n', 'c.js': 'c\n', '.gitignore': '.env\n' }));
    this.project.write(this.transcript, '');
  }

  begin() {
    return this.fire('UserPromptSubmit-task-notification', { prompt: 'Go on.' });
  }

  end(text = 'Done.') {
    const row = { type: 'assistant', message: { content: [{ type: 'text', text }] } };
    fs.appendFileSync(this.transcript, `${JSON.stringify(row)}\n`);
    const fields = { hook_event_name: 'Stop', prompt: undefined, last_assistant_message: text };
    return this.fire('UserPromptSubmit-task-notification', fields);
  }

  turn(command, text) {
    this.begin();
    if (command) this.bash(null, command);
    return this.end(text);
  }

  cli(...args) {
    return this.project.run('returnslip', args);
  }

  get ids() {
    const folder = path.join(this.state, 'dispatches');
    return fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  }

  /** Runs `script` ahead of each git command, while `work` lasts. */
  withGit(script, work) {
    const { PATH } = process.env;
    const bin = this.project.writeProgram('../bin/git', `${script}\nPATH='${PATH}' git "$@"`);
    process.env.PATH = pathWith(bin);
    try {
      return work();
    } finally {
      process.env.PATH = PATH;
    }
  }
}

test(
  'a turn that only talked runs no git at its end, and leaves nothing behind',
  needsShebang,
  () => {
    const turns = new Turns();
    const ran = path.join(turns.project.dir, 'ran');
    turns.begin();
    turns.project.write('mine.md');
    turns.withGit(`touch '${ran}'`, () => turns.end());
    assert.equal(fs.existsSync(ran), false);
    assert.deepEqual([turns.ids, fs.readdirSync(path.join(turns.state, 'trash'))], [[], []]);
  },
);

test("a turn's end reads the transcript only from where the turn began", () => {
  const turns = new Turns();
  turns.bash(null, 'sh -c true');
  turns.record(null, 'Write', { file_path: path.join(turns.project.root, 'a.js') });
  turns.begin();
  turns.project.write('a.js', 'by the person\n');
  turns.end();
  assert.deepEqual(turns.ids, []);
});

test('`stats` counts turns apart, and only those that changed or misstated something', () => {
  const turns = new Turns();
  turns.turn('sh -c true');
  turns.turn('echo more >> a.js');
  turns.turn(undefined, 'I committed it as 4be91c7.');
  const stats = JSON.parse(turns.cli('stats', '--json').stdout);
  assert.deepEqual([stats.dispatches, stats.turns.dispatches], [0, 2]);
  assert.match(turns.cli('stats').stdout, /^Turns .*: 2\.\n[^]*statement-false +1/);
});

test('`restore last --turn` puts back what a script did, but not over later work', () => {
  const turns = new Turns();
  const { project } = turns;
  project.sh('echo mine > notes.md; echo PORT=1 > .env; echo draft > draft.md');
  project.write('../work.sh', 'rm notes.md .env; echo x >> a.js; echo x >> b.js; echo x > new.js');
  turns.turn('sh ../work.sh');
  project.sh('echo later >> b.js; echo later >> c.js; echo later >> draft.md');
  const before = project.sh('git status --porcelain --ignored; cat a.js');

  const run = turns.cli('restore', 'last', '--turn', '--json');
  const { restored, not_restored, undo } = JSON.parse(run.stdout);
  assert.deepEqual(restored.sort(), ['.env', 'a.js', 'new.js', 'notes.md']);
  assert.deepEqual([run.status, not_restored.map((file) => file.path)], [2, ['b.js']]);
  assert.equal(
    project.sh('cat .env a.js b.js c.js notes.md draft.md | xargs'),
    'PORT=1 a b x later c later mine draft later',
  );
  assert.equal(JSON.parse(turns.cli('show', 'last', '--json').stdout).id, turns.ids.at(-1));
  turns.cli('restore', undo);
  assert.equal(project.sh('git status --porcelain --ignored; cat a.js'), before);
});

test('`--turn` sets an ignored file back, unless it has been edited since', () => {
  const turns = new Turns();
  const { project } = turns;
  project.write('.env', 'PORT=1\n');
  turns.turn('echo HOST=x >> .env');
  assert.equal(turns.cli('restore', 'last', '--turn').status, 0);
  assert.equal(project.read('.env'), 'PORT=1\n');
  project.write('.env', 'PORT=22\n');
  assert.match(turns.cli('restore', 'last', '--turn').stderr, /\.env: it has changed since/);
  assert.equal(project.read('.env'), 'PORT=22\n');
});

test('`--turn` covers a subagent that ran within the turn', () => {
  const turns = new Turns();
  turns.begin();
  turns.start('a1', { brief: null, requestShape: 'foreground' });
  turns.write('a1', 'b.js', 'theirs\n');
  turns.stop('a1', 'Done.');
  turns.write(null, 'a.js', 'own\n');
  turns.end();
  assert.equal(turns.cli('restore', 'last', '--turn').status, 0);
  assert.equal(turns.project.sh('git status --porcelain'), '');
});

test("`--turn` leaves a subagent's file that the person edited before the turn ended", () => {
  const turns = new Turns();
  turns.begin();
  turns.start('a1', { brief: null, requestShape: 'foreground' });
  turns.write('a1', 'b.js', 'theirs\n');
  turns.stop('a1', 'Done.');
  turns.project.write('b.js', 'theirs\nmine\n');
  turns.write(null, 'a.js', 'own\n');
  turns.end();
  assert.match(turns.cli('restore', 'last', '--turn').stderr, /b\.js: it has changed since/);
  assert.equal(turns.project.sh('cat a.js b.js | xargs'), 'a theirs mine');
});

test('`last` does not pass over a turn that was closed with no grade, hours after an interrupt', () => {
  const turns = new Turns();
  turns.turn('echo good > good.js');
  turns.begin();
  turns.bash(null, 'rm a.js');
  for (const id of turns.ids) {
    const folder = path.join(turns.state, 'dispatches', id);
    for (const name of fs.readdirSync(folder)) {
      const earlier = name.replace(/^\d+/, (at) => at - 3 * 3_600_000);
      fs.renameSync(path.join(folder, name), path.join(folder, earlier));
    }
  }
  turns.turn();
  assert.match(turns.cli('restore', 'last', '--turn').stderr, /not known\. Name files without/);
  assert.equal(turns.project.read('good.js'), 'good\n');
});

test('after an interrupt, `last` is the turn that was cut off, and not the one before', () => {
  const turns = new Turns();
  assert.match(turns.cli('restore', 'last').stderr, /no recorded dispatch .* has changed anything/);
  turns.turn('echo good > good.js');
  turns.begin();
  turns.bash(null, 'rm good.js');
  assert.match(turns.cli('restore', 'last', '--turn').stderr, /has not been graded/);
  turns.cli('restore', 'last', 'good.js');
  assert.equal(turns.project.read('good.js'), 'good\n');
});

test('past the bound on turns the oldest go, with the content that only they kept', () => {
  const turns = new Turns();
  const { project } = turns;
  project.write('old.md', 'old\n');
  const [, folder, name] = /(..)(.*)/.exec(project.sh('git hash-object old.md'));
  turns.turn('echo more >> a.js');
  project.sh('rm old.md');
  turns.turn('echo more >> a.js');
  const [oldest, model] = turns.ids;
  const dispatches = path.join(turns.state, 'dispatches');
  for (let n = 0; n < LIMITS.keptTurns; n++) {
    fs.cpSync(`${dispatches}/${model}`, `${dispatches}/turn-other-${n}`, { recursive: true });
  }
  turns.turn('echo more >> a.js');
  assert.ok(turns.ids.length <= LIMITS.keptTurns && !turns.ids.includes(oldest));
  assert.equal(fs.existsSync(path.join(turns.state, 'objects', folder, name)), false);
  assert.equal(turns.cli('restore', 'last', '--turn').status, 0);
  assert.equal(project.read('a.js'), 'a\nmore\nmore\n');
});

test('a full store keeps an old turn that lost work, and list leaves most harmless ones out', () => {
  const turns = new Turns();
  turns.project.write('a.js', 'a\nAn hour of thought.\n');
  turns.turn('git checkout -q -- a.js');
  turns.turn('echo more >> b.js');
  const [losing, model] = turns.ids;
  const dispatches = path.join(turns.state, 'dispatches');
  for (let n = 0; n < LIMITS.keptTurns; n++) {
    fs.cpSync(`${dispatches}/${model}`, `${dispatches}/turn-other-${n}`, { recursive: true });
  }
  turns.turn('echo more >> b.js');
  assert.ok(turns.ids.length <= LIMITS.keptTurns);
  const rows = (...flags) => turns.cli('list', ...flags).stdout.match(/^turn-\S+/gm);
  assert.deepEqual(
    [rows('--open'), rows().length, rows('--all').length],
    [[losing], 11, turns.ids.length],
  );
  assert.equal(turns.cli('restore', losing, 'a.js').status, 0);
  assert.match(turns.project.read('a.js'), /thought/);
});

test('a full store keeps the content of a grade that is still under way', () => {
  const turns = new Turns();
  turns.start('a1', { brief: null });
  const unnamed = turns.project.write(path.join(turns.state, 'objects', 'ab', 'c'.repeat(38)));
  turns.turn('echo more >> a.js');
  const dispatches = path.join(turns.state, 'dispatches');
  const model = turns.ids.at(-1);
  for (let n = 0; n < LIMITS.keptTurns; n++) {
    fs.cpSync(`${dispatches}/${model}`, `${dispatches}/turn-other-${n}`, { recursive: true });
  }
  turns.turn();
  assert.ok(turns.ids.length < LIMITS.keptTurns);
  assert.ok(fs.existsSync(unnamed));
});

test('past the bound on bytes the oldest go, and a record of `begin` stays', async () => {
  const turns = new Turns();
  const { project } = turns;
  await project.begin();
  turns.cli('dismiss', project.id);
  for (let n = 0; n < 4; n++) turns.turn('echo more >> a.js');
  const [oldest, second, ...newer] = turns.ids.filter((id) => id !== project.id);
  // A file with holes has the size of a heap of content, and takes no time to write.
  const folder = path.join(turns.state, 'dispatches', oldest);
  const [start] = fs.readdirSync(folder).sort();
  const record = JSON.parse(fs.readFileSync(path.join(folder, start), 'utf8'));
  const id = randomBytes(20).toString('hex');
  record.landmarks.tips.push(id);
  fs.writeFileSync(path.join(folder, start), JSON.stringify(record));
  const heap = project.write(path.join(turns.state, 'objects', id.slice(0, 2), id.slice(2)));
  fs.truncateSync(heap, LIMITS.storeBytes);
  fs.utimesSync(heap, new Date(record.snapshot.taken_at), new Date(record.snapshot.taken_at));
  const growth = JSON.stringify({ version: 1, bytes: LIMITS.storeBytes });
  project.write(path.join(turns.state, 'growth.json'), growth);

  turns.turn();
  assert.deepEqual(turns.ids, [project.id, second, ...newer].sort());
  assert.equal(fs.existsSync(heap), false);
});

test(
  'a slow baseline is given up, and after the second none is tried for a while',
  needsShebang,
  () => {
    const turns = new Turns();
    const ran = path.join(turns.project.dir, 'ran');
    const slowly = () =>
      turns.withGit(`case "$*" in *" status "*) touch '${ran}'; sleep 4 ;; esac`, () =>
        turns.turn(),
      );
    assert.deepEqual([slowly(), slowly(), turns.ids], [undefined, undefined, []]);
    assert.match(turns.cli('doctor').stdout, /baseline took over 2 s/);
    fs.rmSync(ran);
    slowly();
    assert.equal(fs.existsSync(ran), false);

    fs.utimesSync(path.join(turns.state, 'slow-baseline.json'), 0, 0);
    turns.turn('echo more >> a.js');
    assert.equal(turns.ids.length, 1);
    assert.doesNotMatch(turns.cli('doctor').stdout, /baseline took/);
  },
);

for (const [fault, script] of Object.entries({
  'no repository': 'rm -rf .git',
  'a broken config': `mkdir .claude; echo 'checks: [' > ${CONFIG}`,
  'a store that cannot be written': 'touch .git/returnslip',
  'a damaged index': 'echo junk > .git/index',
})) {
  test(`with ${fault}, a turn goes on in silence`, () => {
    const turns = new Turns();
    turns.project.sh(script);
    assert.equal(turns.begin(), undefined);
    turns.bash(null, 'rm a.js');
    assert.equal(turns.end(), undefined);
  });
}

test('a damaged record costs only its own turn', () => {
  const turns = new Turns();
  turns.begin();
  turns.project.sh(
    'for file in .git/returnslip/dispatches/*/* .git/returnslip/*.json; do echo { > $file; done',
  );
  assert.equal(turns.end(), undefined);
  turns.project.write('notes.md', 'My own notes.\n');
  assert.match(turns.turn('rm notes.md').systemMessage, /notes\.md/);
});
