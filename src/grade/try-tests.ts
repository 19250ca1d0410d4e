// Runs the old tests on the new code and, for a proof, the new tests on the old code.
import { type GateRequest, ownWork } from '../checks/request.ts';
import type { CheckRun, RunControl } from '../checks/run.ts';
import type { NamedCheck } from '../checks/select.ts';
import { runTrial, type Trial, type Trials } from '../checks/trial.ts';
import type { FileState } from '../contract/dispatch.ts';
import { matcher } from '../contract/fence.ts';
import { canRun, identityOf } from '../contract/test-results.ts';
import { mayRunTests } from '../ecosystems/commands.ts';
import { pathsOf, statesAfter } from '../git/changes.ts';
import { MODE } from '../git/entry.ts';
import { keepContents } from '../git/objects.ts';
import { isSample } from '../observe/harm/leftovers.ts';
import { testFileOfSnapshot } from '../observe/tests/belonging.ts';
import { languageOf } from '../observe/tests/cases.ts';
import type { TestFacts, TestSideFile } from '../observe/tests/compare.ts';
import type { Fate } from '../observe/tests/fates.ts';
import { syntaxOf } from '../text/tokens.ts';

export async function tryTests(
  request: GateRequest,
  runs: CheckRun[],
  { tests, needsProof }: { tests: TestFacts; needsProof: boolean },
  control: RunControl,
): Promise<Trials> {
  const trials: Trials = { oldTests: [], proof: [] };
  const work = statesAfter(ownWork(request));
  const [withOldTests, withNewTests] = await crossedOverlays(request, work, tests.files);

  for (const onWork of runs.filter(canTell)) {
    const whole = request.checks.find(({ name }) => name === onWork.name)!;
    const run = async (
      trial: Trial,
      check: NamedCheck | undefined,
      code: 'baseline' | 'work',
      overlay: FileState[],
    ): Promise<CheckRun | undefined> => {
      const tried =
        check && (await runTrial(request, { check, code, overlay, earlier: onWork }, control));
      if (tried?.kind === 'not-run') trial.noAnswer = tried.reason;
      else if (tried?.run.result === 'not-started') {
        trial.noAnswer = { why: 'fails-there', run: tried.run };
      }
      // The fix may be that very package.
      else if (tried?.gained.length && tried.run.result === 'pass' && overlay.length) {
        trial.noAnswer = { why: 'drift', paths: tried.gained };
      }
      return tried?.kind === 'ran' ? tried.run : undefined;
    };
    const noteFailureThere = (trial: Trial): void => {
      const known = new Set(onWork.results?.failures.map(identityOf));
      const failures = trial.control?.results?.failures ?? [];
      const isNew = failures.length ? failures.some((each) => !known.has(identityOf(each))) : true;
      if (trial.control?.result === 'fail' && isNew) {
        trial.noAnswer = { why: 'fails-there', run: trial.control };
      }
    };

    const check = narrowed(whole, onWork, tests.concerned);
    if (check) {
      const trial: Trial = { onWork, counted: check === whole ? onWork : undefined };
      const crossed = (trial.crossed = await run(trial, check, 'work', withOldTests));
      if (crossed?.result === 'fail') trial.control = await run(trial, check, 'baseline', []);
      else if (crossed?.results && check !== whole && mayRunFewer(tests)) {
        trial.counted = await run(
          trial,
          narrowed(whole, onWork, writtenFiles(tests)),
          'work',
          work,
        );
      }
      noteFailureThere(trial);
      trials.oldTests.push(trial);
    }

    const proving = needsProof ? narrowed(whole, onWork, writtenFiles(tests)) : undefined;
    if (proving) {
      const trial: Trial = { onWork };
      trial.crossed = await run(trial, proving, 'baseline', withNewTests);
      if (trial.crossed?.result === 'fail') {
        trial.control = request.fresh ? onWork : await run(trial, proving, 'work', work);
      }
      noteFailureThere(trial);
      trials.proof.push(trial);
    }
  }
  return trials;
}

/** A red run can be compared with another only by the names of its failures. */
function canTell({ command, result, results, inconclusive }: CheckRun): boolean {
  if (inconclusive || (result !== 'pass' && !results?.failures.length)) return false;
  return results !== undefined || mayRunTests(command);
}

function writtenFiles({ files }: TestFacts): string[] {
  return pathsOf(files.map(({ change }) => change).filter(({ after }) => after));
}

function mayRunFewer({ fates, focused, changedSupport }: TestFacts): boolean {
  const isSafe = ({ how, test }: Fate): boolean =>
    how === 'kept' || (how === 'edited' && !test.isTable);
  return !fates.every(isSafe) || focused.length + changedSupport.length > 0;
}

/** The check for some changed files: its `subset` if that can name them, and nothing for none. */
function narrowed(
  check: NamedCheck,
  { results }: CheckRun,
  paths: string[],
): NamedCheck | undefined {
  const files = [...new Set(paths.map((path) => testFileOfSnapshot(path) ?? path))];
  const isTestFile = (path: string): boolean => languageOf(path) !== undefined && !isSample(path);
  const isOwn = (path: string): boolean =>
    matcher([check.cwd ?? '.'])(path) &&
    (results?.runners.some((runner) => canRun(runner, path)) ?? true);
  const own = files.filter((path) => !isTestFile(path) || isOwn(path));
  if (!own.length) return undefined;
  // Any test may use a helper or a fixture, and Rust's tests are not run by their files.
  const canName = own.every((path) => isTestFile(path) && !path.endsWith('.rs') && !isHelper(path));
  return check.subset && canName ? { ...check, run: check.subset, files: own } : check;
}

/** In JavaScript, a file in a folder of tests may be either. */
function isHelper(path: string): boolean {
  return (
    syntaxOf(path) === 'javascript' && !/[._-](?:test|spec|cy)\.\w+$|(?:^|\/)test-[^/]+$/.test(path)
  );
}

/** The work with the old tests in it, and the baseline with the new ones. */
async function crossedOverlays(
  { store }: GateRequest,
  work: FileState[],
  files: TestSideFile[],
): Promise<[FileState[], FileState[]]> {
  const spliceIn = async ({ change }: TestSideFile, text?: string): Promise<FileState[]> => {
    if (text === undefined) return [];
    const [oid = ''] = await keepContents(store, [Buffer.from(text)]);
    return [{ path: change.path, entry: { mode: MODE.file, oid } }];
  };
  const whole = files.filter(({ spliced }) => !spliced).map(({ change }) => change);
  const isTestSide = new Set(pathsOf(whole));
  const withOld = work.filter(({ path }) => !isTestSide.has(path));
  const withNew = statesAfter(whole);
  for (const file of files) {
    withOld.push(...(await spliceIn(file, file.spliced?.oldTests)));
    withNew.push(...(await spliceIn(file, file.spliced?.newTests)));
  }
  return [withOld, withNew];
}
