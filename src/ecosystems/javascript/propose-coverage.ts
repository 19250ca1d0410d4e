// The flags that make a package's own runner write lcov, where git would not see the report.
import type { Part } from '../part.ts';
import { managerOf, manifestOf, scriptsOf } from './manifest.ts';
import type { Task } from './tasks.ts';

/** vitest empties the folder that it is given, so this one is apart from the user's reports. */
const FOLDER = 'coverage/returnslip';
/** Node takes no flag after a file's name, and its coverage can fail a run that has a loader. */
const BARE_NODE = /^node(?: --(?:test|no-warnings|test-(?:concurrency|timeout)=\d+))+$/;

interface Measuring {
  flags: string[];
  coverage: string;
}

/** Nothing unless the script is one call of a runner, which then gets the flags. */
export function withCoverage(
  part: Part,
  { name, run }: Task,
): { run: string; coverage: string } | undefined {
  const script = scriptsOf(part).get(name)?.trim() ?? '';
  const isOneCall = /^[\w =./*@:"',-]+$/.test(script) && !/coverage| -- /i.test(script);
  const measuring = isOneCall ? measuringOf(part, script) : undefined;
  if (!measuring) return undefined;
  const dashes = managerOf(part) === 'npm' && !run.includes(' -- ') ? ['--'] : [];
  return { run: [run, ...dashes, ...measuring.flags].join(' '), coverage: measuring.coverage };
}

function measuringOf(part: Part, script: string): Measuring | undefined {
  if (BARE_NODE.test(script) && /--test(?: |$)/.test(script)) return measuringOfNode(part);
  const runner = /^(?:jest|vitest)(?= |$)/.exec(script)?.[0];
  if (!runner || !part.ignores('coverage') || / (?:-c|--config)\b/.test(script)) return undefined;
  const files = part.filesIn('.').filter((file) => /^(?:jest|vite|vitest)\.config\./.test(file));
  const settings = `${part.textOfAll(files)}\n${JSON.stringify(manifestOf(part).jest ?? '')}`;
  // A threshold that only applies once coverage is on could turn the check red.
  if (/threshold/i.test(settings)) return undefined;
  const flags = runner === 'jest' ? jestFlags(settings) : vitestFlags(part, settings);
  return flags && { flags, coverage: `${FOLDER}/lcov.info` };
}

/** Node makes no folder for its report, so the file goes beside `package.json`. */
function measuringOfNode(part: Part): Measuring | undefined {
  const coverage = ['coverage.lcov', 'lcov.info'].find((file) => part.ignores(file));
  if (!coverage) return undefined;
  const flags = [
    '--experimental-test-coverage',
    '--test-reporter=tap --test-reporter-destination=stdout',
    `--test-reporter=lcov --test-reporter-destination=${coverage}`,
  ];
  return { flags, coverage };
}

/** V8 counts without rewriting the code, as Babel would. */
function jestFlags(settings: string): string[] {
  const provider = settings.includes('coverageProvider') ? [] : ['--coverageProvider=v8'];
  return [
    '--coverage',
    ...provider,
    '--coverageReporters=lcovonly',
    `--coverageDirectory=${FOLDER}`,
  ];
}

function vitestFlags(part: Part, settings: string): string[] | undefined {
  const provider = ['v8', 'istanbul'].find((name) =>
    part.upwards.some((each) => each.has(`node_modules/@vitest/coverage-${name}`)),
  );
  // Before vitest 1, thresholds stood directly under `coverage`, without the word "threshold".
  if (!provider || /\b(?:lines|statements|branches|functions): *\d/.test(settings)) {
    return undefined;
  }
  const options = ['enabled', `provider=${provider}`, 'reporter=lcovonly'];
  return [...options, `reportsDirectory=${FOLDER}`].map((option) => `--coverage.${option}`);
}
