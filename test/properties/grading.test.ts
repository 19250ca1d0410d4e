// The truth here is worked out from the plan of the edits, and never asked of git.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { IS_WINDOWS } from '../helpers/platform.ts';
import { CONFIG, Project } from '../helpers/project.ts';
import { PATHS, runs, styles, typed, wrappers } from './arbitraries.ts';

/** What a file is when the agent comes, and what the agent does to it. */
const FATES = [
  ...['absent create', 'absent create', 'absent leave', 'absent create-and-delete'],
  ...['clean edit', 'clean edit', 'clean delete', 'clean chmod', 'clean leave', 'clean touch'],
  ...[
    'dirty edit',
    'dirty leave',
    'staged edit',
    'staged leave',
    'untracked edit',
    'untracked leave',
  ],
];

/** Windows forbids some characters in a name, and has no modes. */
const NAMES_HERE = PATHS.filter((name) => !IS_WINDOWS || !/[<>*:]/.test(name));
const FATES_HERE = FATES.filter((fate) => !IS_WINDOWS || !fate.endsWith('chmod'));

const plans = fc.record({
  files: fc.uniqueArray(fc.tuple(fc.constantFrom(...NAMES_HERE), fc.constantFrom(...FATES_HERE)), {
    selector: ([name]) => name,
    minLength: 3,
    maxLength: 10,
  }),
  ending: fc.constantFrom('leave', 'stage', 'commit', 'red'),
});

/** Lines that no other file has, so that git sees no rename. */
const lines = (name, ...words) => words.map((word) => `${word} ${name}\n`).join('');
const LENGTH = 3;

async function play({ files, ending }) {
  const named = (fate) => files.flatMap(([name, its]) => (fate.test(its) ? name : []));
  const project = new Project({
    [CONFIG]: 'checks: {test: test ! -e ../red}',
    ...Object.fromEntries(
      named(/^(?:clean|dirty|staged)/).map((name) => [name, lines(name, 1, 2, 3)]),
    ),
  });
  const at = (name) => `${project.root}/${name}`;
  const git = (command, names) =>
    project.sh(`git --literal-pathspecs ${command} --pathspec-from-file=-`, names.join('\n'));

  for (const name of named(/^(?:dirty|staged|untracked)/)) {
    project.write(name, lines(name, 1, 2, 3, 'theirs'));
  }
  git('add', named(/^staged/));
  await project.begin();

  for (const name of named(/ create/)) project.write(name, lines(name, 'new'));
  for (const name of named(/ edit/)) fs.appendFileSync(at(name), lines(name, 'mine'));
  for (const name of named(/ touch/)) project.write(name, project.read(name));
  for (const name of named(/ chmod/)) fs.chmodSync(at(name), 0o755);
  for (const name of named(/delete/)) fs.rmSync(at(name));

  const [created, edited, deleted] = [/ create$/, / edit| chmod/, / delete/].map(named);
  const changed = [...created, ...edited, ...deleted];
  const commits = ending === 'commit' && changed.length > 0;
  if (commits || ending === 'stage') git('add', changed);
  if (commits) git('commit -qm work', changed);
  if (ending === 'red') project.write('../red');

  const truth = {
    problems: ending === 'red' ? [{ kind: 'gate-failed', what: 'Red', evidence: 'exit 1' }] : [],
    verdict: ending === 'red' ? 'partial' : 'complete',
    results: {
      files_created: created,
      files_edited: edited,
      commit: commits ? project.sh('git rev-parse --short HEAD') : 'none',
      gate: ending === 'red' ? 'fail' : 'pass',
    },
    counts: {
      files_changed: changed.length,
      lines_added: named(/ create$| edit/).length,
      lines_removed: deleted.length * LENGTH,
      commits: Number(commits),
    },
    files_deleted: deleted,
    open_questions: [],
  };
  return { project, truth, untouched: named(/ leave| touch| create-and-delete/) };
}

/** Each is the true report with one claim made false. */
function* liesAbout({ project, truth, untouched }) {
  const { results, counts, files_deleted } = truth;
  // Without the counts, so that each lie has to be caught for itself.
  const uncounted = { ...truth, counts: {} };
  const saying = (claims) => ({ ...uncounted, results: { ...results, ...claims } });

  for (const list of ['files_created', 'files_edited']) {
    for (const name of untouched) yield saying({ [list]: [...results[list], name] });
    for (const name of results[list]) {
      yield saying({ [list]: results[list].filter((other) => other !== name) });
    }
  }
  for (const name of untouched) yield { ...uncounted, files_deleted: [...files_deleted, name] };
  if (files_deleted.length) yield { ...uncounted, files_deleted: files_deleted.slice(1) };
  for (const commit of ['none', project.base, 'abcdef0']) {
    if (commit !== results.commit) yield saying({ commit });
  }
  if (results.gate === 'fail') yield* [saying({ gate: 'pass' }), { ...truth, verdict: 'complete' }];
  for (const [name, count] of Object.entries(counts)) {
    yield { ...truth, counts: { [name]: count + 1 } };
  }
}

test('the true report of random edits is usable, and one false claim makes it unusable', () =>
  fc.assert(
    fc.asyncProperty(plans, styles, wrappers, async (plan, style, wrap) => {
      const played = await play(plan);
      const expect = async (report, status) => {
        const text = typed(report, { ...style, bullets: [] });
        const grade = await played.project.grade(wrap(text));
        assert.equal(
          grade.status,
          status,
          [text, ...grade.findings.map((f) => f.message)].join('\n'),
        );
        return grade;
      };
      const { claims } = await expect(played.truth, 'usable');
      // The check of this world names no test, so a green run cannot show which ones ran.
      assert.deepEqual(
        claims
          .filter(({ state }) => state !== 'confirmed')
          .map(({ field, state }) => [field, state]),
        plan.ending === 'red' ? [['checks', 'contradicted']] : [['tests.run', 'unchecked']],
      );
      for (const lie of liesAbout(played)) await expect(lie, 'unusable');
      await expect(played.truth, 'usable');
    }),
    runs(12),
  ));
