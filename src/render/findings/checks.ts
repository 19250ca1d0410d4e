// Findings about the checks' runs.
import type { CheckOutcome } from '../../checks/outcome.ts';
import type { CheckRun } from '../../checks/run.ts';
import { CONFIG_PATH } from '../../contract/fence.ts';
import type { Failure } from '../../contract/test-results.ts';
import { clip, someOf } from '../../text/safe-text.ts';
import type { Wordings, Words } from './wording.ts';

const field = 'results.gate';

type ComparedRun = Pick<CheckOutcome, 'run' | 'atBaseline'>;

function namesOf(failures: Failure[], most = 5): string {
  const names = failures.map(({ name, file }) =>
    file && !name.includes(file) ? `"${clip(name, 100)}" in ${file}` : `"${clip(name, 120)}"`,
  );
  return someOf(names, most);
}

function theCheck({ name, command }: CheckRun): string {
  return `the check ${name} (\`${clip(command, 100)}\`)`;
}

/** Names the failing tests. If the baseline was run, it names the new and the old failures apart. */
export function whatFails({ run, atBaseline }: ComparedRun): string {
  const failures = run.results?.failures ?? [];
  if (!atBaseline) return failures.length ? `Failing: ${namesOf(failures)}` : '';
  const { result, newFailures, isNothingNew, unexcused } = atBaseline;
  const isNew = new Set(newFailures);
  const old = failures.filter((failure) => !isNew.has(failure));
  const label = result === 'pass' || old.length ? 'Newly failing' : 'Failing';
  return [
    newFailures.length && `${label}: ${namesOf(newFailures)}`,
    old.length && `Failing at the baseline too: ${namesOf(old, 3)}`,
    result === 'pass' && 'It passes at the baseline',
    result === 'fail' &&
      !old.length &&
      `The baseline was red already${isNothingNew ? ', alike' : ', in a fresh checkout'}`,
    unexcused && `That is no pass, as ${unexcused}`,
  ]
    .filter(Boolean)
    .join('. ');
}

/** A new failure's own message says more than the log's first error, which may be an old one. */
export function logOf({ run: { log, results }, atBaseline }: ComparedRun): string {
  const failures = atBaseline?.newFailures ?? results?.failures ?? [];
  const explained = failures.filter(({ message, isLoadError }) => message.length && !isLoadError);
  return formatFailures(explained) || log;
}

export function formatFailures(failures: Failure[]): string {
  return failures
    .slice(0, 3)
    .flatMap(({ name, message }) => [`${name}:`, ...message.map((line) => `  ${line}`)])
    .join('\n');
}

function describeFailure(compared: ComparedRun): Pick<Words, 'found' | 'log'> {
  const { run } = compared;
  const outcome = run.isOverLimit
    ? `ends at the baseline, and now hangs: ${run.ending}`
    : `fails: ${run.ending}`;
  const sentences = [`${theCheck(run)} ${outcome}`, whatFails(compared)];
  return { found: sentences.filter(Boolean).join('. '), log: logOf(compared) };
}

export const checkFindings = {
  'gate-contradicted': (outcome) => ({
    field,
    claimed: 'pass',
    ...describeFailure(outcome),
    fix: 'Make it pass. Or report gate: fail and verdict: partial, with the failure in problems.',
  }),
  'gate-red': (outcome) =>
    outcome.standing === 'fails-as-before'
      ? {
          field,
          found: `${theCheck(outcome.run)} counts as a pass, as nothing new fails. ${whatFails(outcome)}`,
        }
      : { field, ...describeFailure(outcome) },
  'gate-clouded': ({ first: run, standing, why }) => ({
    field,
    ...(run.result === 'pass' ? { found: `${theCheck(run)} passes` } : describeFailure({ run })),
    fix:
      standing === 'passes-alone'
        ? "It passes in a fresh checkout of this agent's changes alone, so look at the other changes in the tree."
        : `That shows nothing of this work: ${why}. Run it yourself, or add a setup to the config.`,
  }),
  'gate-hollow': (data) => {
    if (data.why === 'not-run') {
      const titles = [...new Set(data.titles)].map((title) => `"${clip(title, 80)}"`);
      const found =
        `the checks pass, but did not run all the new or changed tests in ${someOf(data.paths)}` +
        (titles.length ? `. A result is missing for ${someOf(titles)}` : '');
      return {
        field,
        paths: data.paths,
        found,
        fix: 'Run those yourself, or add them to a check.',
      };
    }
    const { run, why } = data;
    return why === 'no-test'
      ? { field, found: `${theCheck(run)} passes, but ran no test`, fix: 'See why it finds none.' }
      : {
          field,
          found:
            `${theCheck(run)} exits 0, but its output shows a failure. ${whatFails({ run })}`.trim(),
          log: logOf({ run }),
          fix: 'See whether the command hides its exit status, as `|| true` or a pipe does.',
        };
  },
  'check-flaky': (run) => ({
    field,
    found:
      `${theCheck(run)} failed, and passed when it was run again. ${whatFails({ run }).replace('Failing', 'Flaky')}`.trim(),
    log: logOf({ run }),
    fix: 'See whether this change made it flaky.',
  }),
  'gate-green': () => ({
    field,
    claimed: 'fail',
    found: 'the configured checks pass',
    fix: 'See whether the agent ran something else, or a test is flaky.',
  }),
  'gate-unchecked': ({ configured }) => ({
    field,
    claimed: 'pass',
    found: configured
      ? 'no configured check applies to these changes'
      : `no checks are configured in ${CONFIG_PATH}`,
    fix: configured
      ? 'Run the tests yourself.'
      : 'Run the tests yourself, and `returnslip init` for next time.',
  }),
  'check-no-result': ({ run, why = run.ending }) => ({
    field,
    found: `${theCheck(run)} ${run.result === 'timed-out' ? 'timed out' : 'could not start'}: ${clip(why)}`,
    fix:
      run.result === 'timed-out'
        ? `Raise its timeout_seconds in ${CONFIG_PATH}, or see why it hangs.`
        : `Install what it needs, or mend the command in ${CONFIG_PATH}.`,
  }),
  'check-broken': (run) => ({
    field,
    found: `${theCheck(run)} starts at the baseline, and no longer does: ${clip(run.ending)}`,
    fix: 'Put back what it needs. If it has to go, ask for that in open_questions.',
  }),
  'check-wrote': ({ paths }) => ({
    field,
    paths,
    found: `written by the checks, and nobody's change: ${someOf(paths)}`,
  }),
} satisfies Partial<Wordings>;
