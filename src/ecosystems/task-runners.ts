// Programs that run several tasks at once, and mix their output: turbo, nx, pnpm and docker compose.

/** One line of one task. */
export interface TaskLine {
  prefix: string;
  rest: string;
}

/** As in `[test] `, turbo's `web:test: `, pnpm's `packages/web test: ` and compose's `web-1  | `. */
const PREFIX =
  /^(\[[^\] ][^\]]{0,59}\]:?|[@\w./-]{1,80}(?::[a-z][\w:-]{0,40}| test[\w:-]{0,40}):|[a-z][\w.-]{0,60} +\|)(?: |$)/;
/** nx's `web: ` and pnpm's `packages/web check: ` could start any line, so they count once announced. */
const LOOSE_PREFIX = /^(\S{1,200}(?: [\w:-]{1,40})?:)(?: |$)/;
/** `> nx run web:test`, and pnpm's `packages/web check$ tsc`. */
const ANNOUNCEMENT = /^> nx run (\S+?):|^(\S+ [\w:-]+)\$ /;
const MOST_ANNOUNCED = 5000;

const TURBO_TASK = /(?:^|: )cache (?:miss|hit|bypass)\b.*(?:executing|replaying logs)/;
const TURBO_TOTAL = /^ Tasks: +\d+ successful, (\d+) total$/;
const NX_HIDES = /^ *Output of \d+ successful tasks? (?:was|were) not shown/;
const STOPS = /ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|^ *Tasks not run because/;

/** Follows one run's output. */
export class TaskRunners {
  /** Some task's output was left out, as for a pass that the runner had cached. */
  hidesOutput = false;
  /** A failure kept other tasks from starting or from ending. */
  hasStopped = false;

  readonly #announced = new Set<string>();
  #tasksShown = 0;
  #goesOnAfterFailure = false;

  /** Takes each line in turn. Nothing for one with no prefix. */
  split(line: string): TaskLine | undefined {
    this.#note(line);
    const loose = this.#announced.size ? LOOSE_PREFIX.exec(line) : null;
    const match = loose && this.#announced.has(loose[1]!) ? loose : PREFIX.exec(line);
    return match ? { prefix: match[1]!, rest: line.slice(match[0].length) } : undefined;
  }

  #note(line: string): void {
    const announced = ANNOUNCEMENT.exec(line)?.slice(1).find(Boolean);
    if (announced && this.#announced.size < MOST_ANNOUNCED) this.#announced.add(`${announced}:`);

    if (TURBO_TASK.test(line)) this.#tasksShown++;
    const turboTotal = Number(TURBO_TOTAL.exec(line)?.[1] ?? 0);
    this.hidesOutput ||= turboTotal > this.#tasksShown || NX_HIDES.test(line);

    this.#goesOnAfterFailure ||= line.endsWith('command finished with error, but continuing...');
    const hasTurboStopped = line.startsWith(' ERROR  run failed') && !this.#goesOnAfterFailure;
    this.hasStopped ||= hasTurboStopped || STOPS.test(line);
  }
}

/** The name or the folder of the package that a prefix stands for. */
export function packageOfPrefix(prefix: string): string {
  return prefix.split(/[: ]/)[0]!;
}

/** npm and pnpm name a package as they start one of its scripts: `> shop@1.0.0 test`. */
export function packageStartedBy(line: string): string | undefined {
  return /^> (@?[^@\s]+)@\S* [\w:-]+(?: |$)/.exec(line)?.[1];
}

/** The file that has the `name` by which a prefix stands for a package. */
export const PACKAGE_MANIFEST = 'package.json';
