// Runs one check once, and reads its output.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Coverage } from '../contract/coverage.ts';
import { messageOf } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import type { TestResults } from '../contract/test-results.ts';
import { seemsToRunTests } from '../ecosystems/commands.ts';
import { ECOSYSTEMS } from '../ecosystems/index.ts';
import { OutputReader } from '../ecosystems/output-reader.ts';
import { withSlashes } from '../system/printed-paths.ts';
import type { ProcessControl, ProcessEnding } from '../system/process.ts';
import { runShell } from '../system/shell.ts';
import { LogExcerpt } from './log-excerpt.ts';
import { markAsCheckIn, nestingShownBy } from './nesting.ts';
import { withWholePaths } from './package-files.ts';
import { rootRemover, withSlashedFiles } from './printed-files.ts';
import { watchReports } from './readers/reports.ts';
import { launchOf, type NamedCheck } from './select.ts';
import { saysProgramIsMissing, upToDateTargetIn, whyMakeRanNothing } from './start-signs.ts';

export interface CheckRun {
  name: string;
  command: string;
  result: 'pass' | 'fail' | 'timed-out' | 'not-started';
  /** How it ended, as `exit 1`. */
  ending: string;
  durationMs: number;
  log: string;
  results?: TestResults;
  /** Only in the first round, and for a check that has `coverage`. */
  coverage?: Coverage;
  /** It has no results, though its output has something like a summary of tests. */
  showsTests?: boolean;
  /** A line of its output that reports a missing program, as `sh: jest: not found`. */
  missingProgram?: string;
  /** An earlier pass of the same check on the same files stands in for a run. */
  reused?: boolean;
  /** Set if it was tried again. A pass that has this is flaky. */
  firstTry?: CheckRun;
  /** It was stopped at its own time limit, and not by an abort. */
  isOverLimit?: boolean;
  /** Why it must have run another tree's code, and so shows nothing about this one. */
  testsOtherCode?: string;
}

/** Why a run in a fresh checkout was left out, or shows nothing. */
export type NoAnswer =
  | { why: 'variables'; names: string[] }
  | { why: 'not-fresh'; check: string }
  | { why: 'drift'; paths: string[] }
  | { why: 'no-time' }
  | { why: 'no-checkout'; cause: string }
  | { why: 'fails-there'; run: CheckRun };

/**
 * The planner's answer. `gained` names the files, such as `package.json`, which show that the run had
 * packages or builds that its version of the code never had.
 */
export type PlannedRun =
  { kind: 'ran'; run: CheckRun; gained: string[] } | { kind: 'not-run'; reason: NoAnswer };

export function runIn(planned?: PlannedRun): CheckRun | undefined {
  return planned?.kind === 'ran' ? planned.run : undefined;
}

export function reasonOf(planned?: PlannedRun): NoAnswer | undefined {
  return planned?.kind === 'not-run' ? planned.reason : undefined;
}

export interface RunControl extends ProcessControl {
  /** Called as each check starts. An extra run is one in a fresh checkout, for a comparison. */
  onCheck?: (check: { name: string; command: string; isExtra?: boolean }) => void;
  /** Called before other slow work, with words such as `copying node_modules`. */
  onStep?: (doing: string) => void;
  /** @internal When `signal` will abort, if that is known. Extra runs have to fit in before. */
  deadline?: number;
}

/** A tree to run checks in, and the variables that they need there. */
export interface CheckPlace {
  root: string;
  env: NodeJS.ProcessEnv;
  /** The files whose coverage is wanted. Without them, no report of coverage is read. */
  measured?: string[];
}

/**
 * An abort does not throw. It leaves the check with no result, so that the rest can still be
 * judged.
 */
export async function runCheck(
  place: CheckPlace,
  check: NamedCheck,
  control: RunControl,
): Promise<CheckRun> {
  if (!control.signal?.aborted) control.onCheck?.({ name: check.name, command: check.run });
  return runAndRead(place, check, control).catch((error: unknown) =>
    interruptedRun(check, control, error),
  );
}

/** Throws the error again, unless an abort was its cause. */
export function interruptedRun(
  { name, run }: NamedCheck,
  { signal }: RunControl,
  error: unknown,
): CheckRun {
  if (!signal?.aborted) throw error;
  const ending = messageOf(signal.reason).replace(/\.$/, '');
  return { name, command: run, result: 'timed-out', ending, durationMs: 0, log: '' };
}

/** Whether a run seems to have run tests that cannot all be counted. */
export function isUnreadable({ command, results, showsTests }: CheckRun): boolean {
  if (results) return results.hasUnread || !results.totals.length;
  return showsTests ?? seemsToRunTests(command);
}

/** @internal Whether another run as long as this one would end before the deadline. */
export function hasTimeFor({ durationMs }: CheckRun, { signal, deadline }: RunControl): boolean {
  return !signal?.aborted && Date.now() + durationMs < (deadline ?? Infinity);
}

async function runAndRead(
  { root, env: given, measured }: CheckPlace,
  check: NamedCheck,
  { signal, onSpawn }: ProcessControl,
): Promise<CheckRun> {
  const { name, run: command, shell, words } = check;
  const launch = launchOf(check, root);
  const { cwd } = launch;
  const env = { ...given, ...markAsCheckIn(root) };
  for (const each of ECOSYSTEMS) Object.assign(env, each.noReplay?.({ ...launch, env }));
  const seconds = check.timeout_seconds ?? LIMITS.checkSeconds;
  const files = check.files && argumentsFor(check.files, root, cwd);
  if ((words ?? files)?.length === 0) {
    return { name, command, result: 'pass', ending: 'no file to check', durationMs: 0, log: '' };
  }

  const withReports = await watchReports(launch, check.junit);
  const pattern = check.coverage;
  const readCoverage =
    pattern && measured
      ? (await import('./coverage/watch.ts')).watchCoverage({ root, cwd, pattern, measured })
      : undefined;
  const output = new OutputReader(command);
  const log = new LogExcerpt();
  let missingProgram: string | undefined;
  let upToDateTarget: string | undefined;
  let nesting: string | undefined;
  const withoutRoot = rootRemover(root);
  const onLine = (printed: string, stream: 'stdout' | 'stderr'): void => {
    // Without the root, a run reads the same in any checkout.
    const line = withoutRoot(printed);
    if (saysProgramIsMissing(line, stream)) missingProgram = line;
    upToDateTarget ??= upToDateTargetIn(line);
    nesting ??= nestingShownBy(printed, root);
    output.add(line, stream);
    log.add(line);
  };

  const started = Date.now();
  const job = { command, shell, files, words, cwd, env, seconds };
  const ending = await runShell({ ...job, signal, onSpawn, onLine });
  const read = ending.kind === 'exited' ? withReports(output.results) : undefined;
  const results = read && (await withWholePaths(withSlashedFiles(read), root, cwd));
  const described = describeEnding(ending, seconds, missingProgram);
  const idleMake = upToDateTarget && !results && whyMakeRanNothing(upToDateTarget, cwd);
  // Tests that failed beside a refused call of returnslip are still a failure.
  const refusal = described.result === 'fail' && !results?.failures.length && nesting;
  const whyNotStarted = idleMake || refusal;
  return {
    name,
    command,
    ...described,
    ...(whyNotStarted && { result: 'not-started', ending: whyNotStarted }),
    durationMs: Date.now() - started,
    log: log.toString(),
    results,
    ...(readCoverage && ending.kind === 'exited' && { coverage: await readCoverage(signal) }),
    ...(!results && { missingProgram, showsTests: output.hasUnread || undefined }),
  };
}

/** The files that this tree has, relative to the check's folder. `-a.js` becomes `./-a.js`. */
function argumentsFor(files: string[], root: string, cwd: string): string[] {
  return files
    .map((file) => path.join(root, file))
    .filter((file) => existsSync(file))
    .map((file) => withSlashes(path.relative(cwd, file)).replace(/^[-@+]/, './$&'));
}

function describeEnding(
  ending: ProcessEnding,
  seconds: number,
  missingProgram?: string,
): Pick<CheckRun, 'result' | 'ending' | 'isOverLimit'> {
  switch (ending.kind) {
    case 'timed-out':
      return { result: 'timed-out', ending: `no result after ${seconds} s`, isOverLimit: true };
    case 'not-started':
      return { result: 'not-started', ending: ending.cause };
    case 'signalled':
      return { result: 'fail', ending: `killed by ${ending.signal}` };
    case 'exited':
      // The shells' statuses for a missing program. Alone they prove nothing: mocha exits with its
      // number of failures.
      if (missingProgram && [126, 127, 9009].includes(ending.status)) {
        return { result: 'not-started', ending: missingProgram };
      }
      return { result: ending.status === 0 ? 'pass' : 'fail', ending: `exit ${ending.status}` };
  }
}
