// Finds the check that runs a package's tests.
import type { Part } from '../part.ts';
import type { ProposedCheck } from '../proposer.ts';
import { analyserOf, isUnfit } from './analysers.ts';
import type { Step } from './calls.ts';
import {
  managerOf,
  MANAGERS,
  manifestOf,
  membersOf,
  neededBy,
  pathFrom,
  scriptsOf,
  turboSettingsOf,
} from './manifest.ts';
import { withCoverage } from './propose-coverage.ts';
import { type Task, tasksOf } from './tasks.ts';

export interface Proposal {
  check: ProposedCheck;
  steps: Step[];
  runsTests?: boolean;
}

/** The later ones stand in where `test` is missing or watches. */
const NAMES = ['test', 'test:run', 'test:ci', 'test:unit', 'test:once', 'unit'];
/** One call of a runner that takes files, as `vitest run --silent`: the runner, and its arguments. */
const RUNNER_CALL =
  /^(jest|vitest|mocha|(?:node|tsx)(?= (?:.* )?--test\b))(?: run)?((?: [\w=./*@:"'-]+)*) *$/;
const TAKES_VALUE = /^--?(?:c|r|config|require|import|loader|timeout|reporter)$/;

export function testChecks(part: Part, parts: Part[]): Proposal[] {
  const fit = tasksOf(part, parts).filter(
    ({ name, steps }) => NAMES.includes(name) && isFit(steps),
  );
  // The project's own scripts come before the tasks of turbo or nx.
  const rankOf = ({ name }: Task): number =>
    NAMES.indexOf(name) + (scriptsOf(part).has(name) ? 0 : NAMES.length);
  const [task] = fit.sort((a, b) => rankOf(a) - rankOf(b));
  if (!task) return [];
  const builds = buildsFor(task, part, parts);
  const subset = subsetOf(part, task.name);
  const measuring = withCoverage(part, task);
  const check = {
    name: 'test',
    run: [...builds, (measuring ?? task).run].join(' && '),
    subset: subset && [...builds, subset].join(' && '),
    ...(measuring && { coverage: measuring.coverage }),
  };
  return [{ check, steps: task.steps, runsTests: !task.steps.every(analyserOf) }];
}

/** npm's placeholder for `test` only echoes and exits. */
function isFit(steps: Step[]): boolean {
  return (
    !steps.some(isUnfit) && steps.some(({ words }) => !/^(?:echo|exit|true)$/.test(words[0] ?? ''))
  );
}

/**
 * Members import each other's builds, which git ignores. Unless a check makes them, it tests old
 * code in the user's tree, and finds none in a fresh checkout.
 */
function buildsFor({ steps }: Task, part: Part, parts: Part[]): string[] {
  const programs = steps.flatMap(({ words, through }) => [...through, words[0]]);
  if (programs.includes('nx') || (programs.includes('turbo') && turboBuildsFirst(part))) return [];
  const isBuilt = (library: Part): boolean =>
    steps.some(
      (step) =>
        step.part === library && scriptsOf(library).get('build')!.includes(step.words.join(' ')),
    );
  const manager = managerOf(part);
  const members = membersOf(part, parts);
  const imported = neededBy([part, ...members], parts).filter(isImportedFromBuild);
  const started = members.filter(
    (member) => steps.some((step) => step.part === member) && isStartedFromBuild(member),
  );
  return [...new Set([...imported, ...started])]
    .filter((library) => library !== part && !isBuilt(library))
    .map((library) => pathFrom(part, library))
    .filter((folder) => /^[\w@./-]+$/.test(folder))
    .map((folder) => `${manager} ${MANAGERS[manager].folderFlag}${folder} run build`);
}

/** Whether turbo's `test` task depends on a build. */
function turboBuildsFirst(top: Part): boolean {
  return /"test"\s*:\s*\{[^}]*"[^"]*build"/.test(turboSettingsOf(top));
}

/** The tests of a command-line tool usually start its build in `dist`. */
function isStartedFromBuild(tool: Part): boolean {
  return 'bin' in manifestOf(tool) && scriptsOf(tool).has('build') && tool.ignores('dist');
}

/** Whether a library's entry points lie in a folder that git ignores, as `./dist/index.js` does. */
function isImportedFromBuild(library: Part): boolean {
  const { main, module, exports } = manifestOf(library);
  const folders =
    JSON.stringify([main, module, exports]).match(/(?<="(?:\.\/)?)[\w-]+(?=\/)/g) ?? [];
  return scriptsOf(library).has('build') && folders.some((folder) => library.ignores(folder));
}

/** Only where the script starts with a known runner, so that no build step is left out. */
function subsetOf(part: Part, name: string): string | undefined {
  const [command = ''] = (scriptsOf(part).get(name) ?? '').split('&&');
  const [, runner, rest = ''] = RUNNER_CALL.exec(command) ?? [];
  if (!runner || scriptsOf(part).has(`pre${name}`)) return undefined;

  // Drop the script's own test files, and a coverage threshold, which a few tests would miss.
  const words = rest.split(' ');
  const options = words.filter((word, at) => {
    const isValue = TAKES_VALUE.test(words[at - 1] ?? '');
    return isValue || (word.startsWith('-') && !word.includes('coverage'));
  });
  const start = runner === 'node' ? runner : `${MANAGERS[managerOf(part)].exec} ${runner}`;
  const mode = { vitest: ['run'], jest: ['--runTestsByPath'] }[runner] ?? [];
  return [start, ...mode, ...options, '{files}'].join(' ');
}
