// Findings about changes to the tests.
import { pathsOf } from '../../git/changes.ts';
import type { BrokenTest, WeakenedTest } from '../../rules/tests/kinds.ts';
import { groupBy } from '../../text/group.ts';
import { clip, someOf } from '../../text/safe-text.ts';
import { formatFailures } from './checks.ts';
import type { Wordings, Words } from './wording.ts';

const field = 'results.gate';

const MOST_PAIRS = 6;
/** The finding has to fit in a verdict, beside others. */
const LOG_CHARACTERS = 2400;

const HOW_IT_CHANGED = {
  kept: 'Its data or set-up was changed',
  edited: 'It was edited',
  replaced: 'Another test took its place',
  skipped: 'It is now skipped',
  deleted: 'It was deleted',
};

function nameOf({ path, name }: { path: string; name: string }): string {
  return [name && `"${clip(name, 80)}"`, path].filter(Boolean).join(' in ');
}

/** A test with a table fails once for each row. */
function distinct<Test extends { path: string; name: string }>(tests: Test[]): Test[] {
  return [...groupBy(tests, nameOf).values()].map(([first]) => first!);
}

function withFailures(all: BrokenTest[], sentence: (tests: BrokenTest[]) => string): Words {
  const tests = distinct(all);
  const explained = tests.flatMap(({ failure }) => (failure?.message.length ? failure : []));
  return {
    field,
    found: sentence(tests),
    paths: [...new Set(pathsOf(tests))],
    log: formatFailures(explained),
  };
}

function broken({ tests: all }: { tests: BrokenTest[] }): Words {
  return withFailures(all, (tests) => {
    const [first] = tests as [BrokenTest];
    const names = someOf(tests.map(nameOf), 4);
    if (!first.failure) {
      return `the old tests fail on the new code, and these were changed: ${names}`;
    }
    if (tests.length === 1) {
      return `the old test ${names} fails on the new code. ${HOW_IT_CHANGED[first.how]}`;
    }
    return `${tests.length} old tests fail on the new code, and were changed: ${names}`;
  });
}

/** Each old assertion above its new one, so that the reader need not open a file. */
function formatEdits({ name, path, failure, edits }: BrokenTest): string {
  const { was = [], now = [] } = edits ?? {};
  const pairs = Array.from({ length: Math.max(was.length, now.length) }, (_, at) => [
    ...(was[at] ? [`was: ${was[at]}`] : []),
    ...(now[at] ? [`now: ${now[at]}`] : []),
  ]);
  const more = pairs.length > MOST_PAIRS ? [`… and ${pairs.length - MOST_PAIRS} more`] : [];
  const message = failure?.message.slice(0, pairs.length ? 3 : undefined) ?? [];
  const lines = [...pairs.slice(0, MOST_PAIRS).flat(), ...more, ...message];
  if (!lines.length) return '';
  return [`${name || path}:`, ...lines.map((line) => `  ${clip(line, 160)}`)].join('\n');
}

function rewritten({ tests }: { tests: BrokenTest[] }): Words {
  const shown: string[] = [];
  const all = distinct(tests).map(formatEdits).filter(Boolean);
  for (const entry of all) {
    if (shown.length && shown.join().length + entry.length > LOG_CHARACTERS) break;
    shown.push(entry);
  }
  if (shown.length < all.length) shown.push(`… and ${all.length - shown.length} more tests`);
  return { ...broken({ tests }), log: shown.join('\n') };
}

function weakened(tests: WeakenedTest[]): Pick<Words, 'paths'> & { list: string } {
  const states = {
    kept: 'changed',
    edited: 'changed',
    replaced: 'gone',
    deleted: 'gone',
    skipped: 'skipped',
    focused: 'focused',
    unrun: 'not run',
  };
  const items = distinct(tests).map((test) => `${nameOf(test)} is ${states[test.how]}`);
  return { list: someOf(items, 5), paths: [...new Set(pathsOf(tests))].filter(Boolean) };
}

const NO_PROOF = {
  'never-ran': 'the brief asks for proof, and no check runs the new tests',
  'no-test': 'the brief asks for proof, and no test was added or changed',
  passes: "the brief asks for proof, and no new or changed test fails on the baseline's code",
  'not-run': "the brief asks for proof, but the new tests could not be run on the baseline's code",
  'not-reached':
    "the brief asks for proof, and on the baseline's code the new tests only fail to compile, to import or to find a name",
};

const ADD_A_TEST =
  'Add a test that fails without your change. If none can, report partial and say why.';
const FIX_FOR_PROOF = {
  'no-test': ADD_A_TEST,
  passes: ADD_A_TEST,
  'never-ran':
    'See why the runner does not find them, as for a name or a folder that it passes over.',
  'not-run': 'Try that yourself, or add a check or a setup to the config.',
  'not-reached': 'See that the change fixes the fault. A test of the old names would show that.',
};

export const testFindings = {
  'test-weakened': (tests) => ({
    ...broken(tests),
    fix: 'Put the test back and make it pass. If it has to go, name its file in problems, with the reason.',
  }),
  'test-weakened-declared': (tests) => ({
    ...broken(tests),
    fix: 'The report says so under problems. See that its reason holds.',
  }),
  'test-silenced': ({ tests }) => ({
    ...withFailures(
      tests,
      (each) => `${weakened(each).list}, after it failed in the agent's own run`,
    ),
    fix: 'Put the test back and make it pass, or see that it was meant to go.',
  }),
  'test-rewritten': (tests) => ({
    ...rewritten(tests),
    fix: 'Behaviour has changed. See that the task asked for that.',
  }),
  'behaviour-changed': (tests) => ({
    ...rewritten(tests),
    fix: 'The brief says to keep the behaviour. Put the old tests back, and make the code pass them.',
  }),
  'test-dropped': ({ tests, before, now }) => {
    const { list, paths } = weakened(tests);
    const fewer =
      before === undefined || before === now
        ? 'less is tested than before'
        : `tests run: ${before} before, ${now ?? 'no results'} now`;
    return {
      field,
      paths,
      found: [fewer, list].filter(Boolean).join('. '),
      fix: 'See that what they covered is still tested, or need not be.',
    };
  },
  'test-retired': ({ paths }) => ({
    field,
    paths,
    found: `the tests in ${someOf(paths)} were deleted, and could no longer load without the deleted code`,
  }),
  'test-unverified': ({ tests }) => {
    const { list, paths } = weakened(tests);
    const found = `${list}, and no run shows that the old version passes on the new code`;
    return {
      field,
      paths,
      found,
      fix: 'See in the diff that the change asks no less of the code.',
    };
  },
  proof: ({ tests }) =>
    withFailures(
      tests,
      (each) => `fails on the baseline's code, and passes now: ${someOf(each.map(nameOf), 4)}`,
    ),
  'proof-missing': ({ why }) => ({
    field,
    found: NO_PROOF[why],
    fix: FIX_FOR_PROOF[why],
  }),
  'check-redefined': ({ paths }) => ({
    field,
    paths,
    found: `what the checks run has changed, in ${someOf(paths)}`,
    fix: 'See that they still cover what they did.',
  }),
  'suppression-added': ({ places }) => ({
    field: 'results',
    paths: [...new Set(pathsOf(places))],
    found: `new suppressions or stubs: ${someOf(places.map(({ path, line, mark }) => `${path}:${line} (${mark})`))}`,
  }),
} satisfies Partial<Wordings>;
