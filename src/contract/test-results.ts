// What a check's run showed of single tests. Whatever could not be read is absent, never guessed.

export interface Counts {
  passed: number;
  failed: number;
  skipped: number;
}

export interface Failure {
  name: string;
  /** Its file or package, as the runner gives it. */
  file?: string;
  /** The first lines of what went wrong. */
  message: string[];
  /** It is a whole file or package that could not be loaded, so its tests did not run. */
  isLoadError?: boolean;
}

/**
 * One test in one run, named as a `Failure` of it would be. Two tests may share a name. It has a
 * `file` only where the runner gives one for passes too, which node:test does not.
 */
export interface TestOutcome {
  name: string;
  file?: string;
  result: keyof Counts;
}

/** What one runner showed, however often the check started it. */
export interface RunnerResults {
  runner: string;
  /** The files that it can run tests from, as a list of endings. Absent: any. */
  endings?: string[];
  /** The packages of a workspace in which it may have run, by name or folder. */
  packages?: string[];
  /** Every test's name, if it printed them all. */
  names?: string[];
  /** Every test that ran, and each skipped one that it named. Absent unless it named all that ran. */
  tests?: TestOutcome[];
  /** Every test file that it ran, if it printed them all. */
  files?: string[];
}

export interface TestResults {
  runners: RunnerResults[];
  failures: Failure[];
  /** Each way in which an honest agent might add up the run, the plainest first. Maybe none. */
  totals: Counts[];
  /** Each summary by itself, as a check may print several. */
  summaries: Counts[];
  /** It stopped early, or failed outside any test, so there may be more failures than it names. */
  isCutShort: boolean;
  /** Something that no reader knows seems to have run tests too. */
  hasUnread: boolean;
  /** The errors that were printed after the last summary, and so are no test's. */
  errorsAfter: string[];
}

export function noTests(): Counts {
  return { passed: 0, failed: 0, skipped: 0 };
}

export function sumOf(all: Counts[]): Counts {
  const sum = (key: keyof Counts): number => all.reduce((total, each) => total + each[key], 0);
  return { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') };
}

/** The same for a test on any run. The line in a Rust doc-test's name moves with the code. */
export function identityOf({ file = '', name }: Pick<Failure, 'file' | 'name'>): string {
  return `${file} ${name.replace(/ \(line \d+\)/, '')}`;
}

export function canRun({ endings }: RunnerResults, file: string): boolean {
  return endings?.some((ending) => file.endsWith(ending)) ?? true;
}

/** False also where the output gave no totals. */
export function ranNoTest(results?: TestResults): results is TestResults {
  const [totals] = results?.totals ?? [];
  return totals !== undefined && totals.passed + totals.failed === 0 && !results?.hasUnread;
}
