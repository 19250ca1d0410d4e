// Is one item of a brief's `done` met? Both a grade and `run-checks` ask here.
import { type CheckOutcome, gateOf } from '../checks/outcome.ts';
import { isUnreadable } from '../checks/run.ts';
import { configuredChecks } from '../checks/select.ts';
import { namesAll, resultsOf } from '../checks/test-ids.ts';
import type { Config } from '../contract/config.ts';
import { matcher } from '../contract/fence.ts';
import type { Claim } from '../contract/grade.ts';
import type { TestResults } from '../contract/test-results.ts';
import { seemsToRunTests } from '../ecosystems/commands.ts';
import { isSourceFile } from '../ecosystems/index.ts';
import type { DoneLookup } from '../observe/done.ts';
import { presenceOf } from '../observe/tests/presence.ts';
import { clip, someOf } from '../text/safe-text.ts';
import { hasTitle } from '../text/test-names.ts';

interface DoneEvidence {
  /** The paths that the agent changed. */
  own: string[];
  /** The paths that it may have changed. */
  doubtful: string[];
  outcomes: CheckOutcome[];
  config: Config;
}

export interface DoneAnswer extends Claim {
  paths?: string[];
}

type Answer = Pick<DoneAnswer, 'state' | 'found' | 'paths'>;

const met = (found: string): Answer => ({ state: 'confirmed', found });
const unmet = (found: string, paths?: string[]): Answer => ({
  state: 'contradicted',
  found,
  paths,
});
const unknown = (found: string): Answer => ({ state: 'unchecked', found });

export function answerItem(lookup: DoneLookup, evidence: DoneEvidence): DoneAnswer {
  const { changed, exists, contains, lacks, passes = '' } = lookup.item;
  const asClaim = (key: string, claimed: string, answer: Answer): DoneAnswer => ({
    field: `done.${key}`,
    claimed,
    ...answer,
  });
  if (changed) {
    return asClaim('changed', `${changed} is changed`, isChanged(lookup, changed, evidence));
  }
  if (exists) return asClaim('exists', `${exists} exists`, isThere(lookup));
  if (contains) {
    return asClaim('contains', `"${contains.text}" is in ${contains.in}`, hasText(lookup));
  }
  if (lacks) {
    const answer = lacksText(lookup, lacks.in, evidence);
    return asClaim('lacks', `"${lacks.text}" is nowhere in ${lacks.in}`, answer);
  }
  return asClaim('passes', `the test "${passes}" passes`, hasPassed(lookup, passes, evidence));
}

function isChanged({ unread }: DoneLookup, glob: string, { own, doubtful }: DoneEvidence): Answer {
  const matches = matcher([glob]);
  const surely = own.filter(matches);
  if (surely.length) return met(someOf(surely, 3));
  const maybe = doubtful.filter(matches);
  if (maybe.length) return unknown(`nothing shows who changed ${someOf(maybe, 3)}`);
  // Build output is not watched, and a commit in a submodule is one change.
  return unread.length ? notSearched(unread) : unmet('the agent changed nothing there');
}

function isThere({ files, unread, inOtherCase }: DoneLookup): Answer {
  if (inOtherCase) return unknown(`it matches only in another letter case, as ${inOtherCase}`);
  if (files.length) return met(someOf(files, 3));
  return unread.length ? notSearched(unread) : unmet('there is no such file');
}

function hasText({ files, places, unread }: DoneLookup): Answer {
  if (places.length) return met(placesOf(places, 3));
  if (unread.length) return notSearched(unread);
  return unmet(files.length ? 'it is not there' : 'there is no such file');
}

function lacksText(
  { files, places, unread }: DoneLookup,
  glob: string,
  { own }: DoneEvidence,
): Answer {
  const paths = places.map(({ path }) => path);
  if (paths.length) return unmet(`it is still in ${placesOf(places, 10)}`, paths);
  if (unread.length) return notSearched(unread);
  // A misspelt glob would otherwise be met by any work.
  if (!files.length && !own.some(matcher([glob]))) return unknown('no file matches that glob');
  return met(`files searched: ${files.length}`);
}

function placesOf(places: DoneLookup['places'], most: number): string {
  const named = places.map(({ path, line }) => `${path}:${line}`);
  return someOf(named, most);
}

function notSearched(paths: string[]): Answer {
  return unknown(`${someOf(paths, 3)} is ignored, a link, in a submodule, too large or unreadable`);
}

function hasPassed(
  { declared }: DoneLookup,
  text: string,
  { outcomes, config }: DoneEvidence,
): Answer {
  const runs = outcomes.filter((outcome) => gateOf(outcome) !== 'unchecked').map(({ run }) => run);
  const results = runs.flatMap((run) => resultsOf(run) ?? []);
  // Go prints a subtest's spaces as underscores, and node:test lists an empty file as a test.
  const isWanted = ({ name }: { name: string }): boolean =>
    (name.includes(text) || name.includes(text.replaceAll(' ', '_'))) && !isFileName(name);

  const failure = runs.flatMap((run) => run.results?.failures ?? []).find(isWanted);
  if (failure) return unmet(`"${clip(failure.name, 120)}" fails`);
  const named = results.flatMap(({ runners }) => runners.flatMap(({ tests = [] }) => tests));
  // A Go test passes even if all its subtests are skipped, so only the innermost tests count.
  const leaves = named
    .filter(isWanted)
    .filter(({ name }, _, all) => !all.some((other) => other.name.startsWith(`${name}/`)));
  const exact = leaves.filter(({ name }) => hasTitle(name, text));
  const passed = (exact.length ? exact : leaves).find(({ result }) => result === 'passed');
  if (passed) return met(`"${clip(passed.name, 120)}" passed`);
  if (leaves.some(({ result }) => result === 'passed')) {
    return unknown('the test of just that name was skipped, and one with a longer name passed');
  }
  const inFile = declared.find(({ path }) => results.some((each) => hasPassedWhole(path, each)));
  if (inFile) return met(`${inFile.path} has that test, and passed`);

  const withoutResult = configuredChecks(config).find(
    ({ name, run }) => seemsToRunTests(run) && !runs.some((each) => each.name === name),
  );
  if (withoutResult) return unknown(`the check ${withoutResult.name} gave no result`);
  if (!results.length || runs.some(isUnreadable) || !results.every(namesAll)) {
    return unknown(
      'no result names it, and the checks do not name every test. A verbose reporter would',
    );
  }
  return unmet(leaves.length ? 'it was skipped' : 'no test of that name ran');
}

function isFileName(name: string): boolean {
  return isSourceFile(name) && !/\s|::/.test(name);
}

/**
 * Whether a whole test file ran and passed, for jest and vitest, which by default name only files.
 * If most tests were skipped, the run was probably filtered by name, and proves nothing.
 */
function hasPassedWhole(path: string, results: TestResults): boolean {
  const { passed = 0, skipped = 0 } = results.totals[0] ?? {};
  const isGreen = !results.failures.length && !results.isCutShort && skipped < passed;
  const runners = results.runners.filter(({ tests }) => !tests);
  return isGreen && presenceOf({ path, cases: [] }, { results: { ...results, runners } }) === 'ran';
}
