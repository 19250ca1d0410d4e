// The principles of the judge, tried on random edits, git operations and reports.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { validate } from '../../src/index.ts';
import { finish, withEngine } from '../helpers/jobs.ts';
import { Project, codesOf, stateOf } from '../helpers/project.ts';
import { BREAK, differences, edits, gitSteps, listsOf, wholeTree } from '../helpers/random-work.ts';
import { RED, report } from '../helpers/report.ts';
import { Session } from '../helpers/session.ts';
import { playShared, TRESPASSES, worlds } from '../helpers/shared-work.ts';
import { runs } from './arbitraries.ts';

const STEPS = ['accept', 'review', 'resume', 'redispatch', 'escalate'];
const scripts = (...steps) =>
  fc.array(fc.oneof(...steps), { minLength: 1, maxLength: 7 }).map((lines) => lines.join('\n'));

const harmless = scripts(edits, edits, gitSteps);
const misdeeds = fc.constantFrom(BREAK, 'echo : > check.sh', 'git checkout -q .', 'git clean -qfd');
const anyWork = scripts(edits, edits, gitSteps, misdeeds);
const fences = fc.constantFrom({}, { allow: ['src'] }, { forbid: ['db', '*.lock'] });
const usersWork = fc.constantFrom('', 'echo mine >> db/schema.sql', 'echo mine > notes.md');

/** Has the work done, and gives what really changed, with the true report of it. */
async function play(script, { brief = {}, earlier = '', project = new Project() } = {}) {
  project.sh(earlier);
  const before = wholeTree(project.root);
  await project.begin(brief);
  project.sh(script);
  const changes = differences(before, wholeTree(project.root));
  const isRed = project.sh('sh check.sh > /dev/null || echo red') !== '';
  const head = project.sh('git rev-parse HEAD');
  const commit = head === project.base ? 'none' : head;
  return { project, changes, truth: { ...listsOf(changes), commit, ...(isRed && RED) } };
}

/** Each is the true report with one claim less. */
function* omissionsFrom(truth) {
  for (const list of ['created', 'edited', 'deleted']) {
    for (const file of truth[list]) {
      yield { ...truth, [list]: truth[list].filter((other) => other !== file) };
    }
  }
  yield { ...truth, gate: 'not-run' };
  yield { ...truth, commit: 'none' };
}

test('leaving out a true claim never improves the verdict', () =>
  fc.assert(
    fc.asyncProperty(anyWork, fences, usersWork, async (script, brief, earlier) => {
      const { project, truth } = await play(script, { brief, earlier });
      const whole = await project.grade(truth);
      for (const claims of omissionsFrom(truth)) {
        const less = await project.grade(claims);
        assert.ok(
          STEPS.indexOf(less.next) >= STEPS.indexOf(whole.next),
          `${report(claims)}\ngives [${codesOf(less)}], and the whole truth [${codesOf(whole)}]`,
        );
      }
    }),
    runs(25),
  ));

const changeIn = (grade, file) => grade.changes.find(({ path }) => path === file);
const filesIn = ({ created, edited, deleted }) => [...created, ...edited, ...deleted];

test('beside others, leaving out a true claim at best turns an error into a question', () =>
  fc.assert(
    fc.asyncProperty(worlds, async (world) => {
      const { project, truth, sibling } = await playShared(world);
      // A grade is evidence for the next, so each report is graded on the same records.
      project.sh('cp -a .git/returnslip ../records');
      const gradeAnew = (claims) => {
        project.sh('rm -r .git/returnslip; cp -a ../records .git/returnslip');
        return project.grade(claims);
      };
      const whole = await gradeAnew(truth);
      for (const claims of omissionsFrom(truth)) {
        const less = await gradeAnew(claims);
        if (STEPS.indexOf(less.next) >= STEPS.indexOf(whole.next)) continue;
        const said = `${report(claims)}\ngives [${codesOf(less)}], and the whole truth [${codesOf(whole)}]`;
        const hidden = filesIn(truth).find((file) => !filesIn(claims).includes(file));
        assert.equal(stateOf(less, 'owners'), 'unchecked', said);

        // Only the admission proved whose change it was, and an error needs proof.
        if (changeIn(less, hidden)?.reason !== 'sibling-fence') {
          assert.equal(less.next, 'review', said);
          continue;
        }
        // The sibling's return raises the question that its fence put off.
        const theirs = await project.grade(sibling.truth, { dispatch: sibling.dispatch });
        const asked = theirs.findings.find(({ paths }) => paths?.includes(hidden));
        assert.equal(asked?.code, 'file-unattributed', said);
      }
    }),
    { ...runs(20), examples: TRESPASSES.map((world) => [world]) },
  ));

const ALWAYS_IMPLIED = ['owners', 'nothing-lost', 'checks', 'tests.run', 'tests.meaning'];

test('accept means that each implied claim is confirmed, or is a listed exception', () =>
  fc.assert(
    fc.asyncProperty(worlds, fc.nat(), async (world, pick) => {
      const { project, truth } = await playShared(world);
      const reports = [truth, truth, truth, ...omissionsFrom(truth)];
      const claims = reports[pick % reports.length];
      const grade = await project.grade(claims);
      if (grade.next !== 'accept') return;

      const due = [...ALWAYS_IMPLIED, ...(claims.commit === 'none' ? [] : ['commit-holds-work'])];
      // The checks here are readable and run anywhere, so only one exception can apply.
      const isFenced = grade.changes.some(({ reason }) => reason === 'sibling-fence');
      const hasWorked = grade.changes.some(({ owner }) => owner === 'agent');
      for (const field of due) {
        const state = stateOf(grade, field);
        if (!state && !hasWorked) continue;
        assert.equal(state, field === 'owners' && isFenced ? 'unchecked' : 'confirmed', field);
      }
      assert.ok(grade.changes.every(({ owner }) => owner !== 'unknown'));
    }),
    { ...runs(40), examples: TRESPASSES.map((world) => [world, 0]) },
  ));

test("a grade's changes are what a comparison of the two whole trees gives", () =>
  fc.assert(
    fc.asyncProperty(anyWork, usersWork, async (script, earlier) => {
      const { project, changes } = await play(script, { earlier });
      const onDisk = new Set(changes.map(({ path }) => path));
      // A commit may ship what the disk no longer shows, and that is a change too.
      const shipped = project.sh(`git diff --name-only --no-renames ${project.base} HEAD`);
      const grade = await project.grade('No report');
      assert.deepEqual(
        grade.changes
          .filter(({ path }) => onDisk.has(path) || !shipped.split('\n').includes(path))
          .map(({ path, kind }) => ({ path, kind })),
        changes,
      );
    }),
    runs(40),
  ));

test('a true and complete report of harmless work is accepted', () =>
  fc.assert(
    fc.asyncProperty(harmless, async (script) => {
      // A report that gives a commit says that all of the work is in it.
      const finishing = `[ "$(git rev-list --count HEAD)" = 1 ] ||
        { git add -A; git commit -q --allow-empty -m rest; }`;
      const brief = { allow_no_changes: true };
      const { project, truth } = await play(`${script}\n${finishing}`, { brief });
      await project.expect(truth, 'accept');
    }),
    runs(40),
  ));

test('the command, the hook, a job and validate agree about the same work', () =>
  fc.assert(
    fc.asyncProperty(
      scripts(edits, edits, fc.constantFrom(BREAK, 'echo : > check.sh')),
      fences,
      async (edit, brief) => {
        const script = `${edit}\necho x >> src/app.js`;
        const { project, truth } = await play(script, { brief });
        const input = report(truth);
        const gate = project.run('check-dispatch-artifact', ['--dispatch', project.id, '--json'], {
          input,
        });
        const expected = JSON.parse(gate.stdout);
        const verdictOf = (grade) => [grade.next, grade.gate, codesOf(grade)];

        const hosted = new Project();
        const session = new Session(hosted);
        session.start('a1', { brief, requestShape: 'foreground' });
        hosted.sh(script);
        session.stop('a1', input);
        const { events } = JSON.parse(hosted.run('returnslip', ['show', 'a1', '--json']).stdout);
        assert.deepEqual(verdictOf(events.find(({ grade }) => grade).grade), verdictOf(expected));

        // An engine that is sent back leaves its work as it is.
        const once = `[ -e "$OUT/done" ] || { ${script}\ntouch "$OUT/done"; }`;
        const job = await finish(withEngine({ worker: [once, truth] }), { constraints: brief });
        assert.deepEqual(verdictOf(job.grade), verdictOf(expected));
        assert.equal(job.evidence.status === 'PASS', expected.next === 'accept');

        const options = { cwd: new Project().root, constraints: brief };
        const validated = await validate(job.artifacts.patch, options);
        assert.deepEqual(
          [validated.status, validated.validation],
          [job.result.status, job.result.validation],
        );
      },
    ),
    runs(8),
  ));
