// Reads test results from a command's output, as it comes. Each task's lines are read apart.
import type { TestResults } from '../contract/test-results.ts';
import { combineReadings } from './reader.ts';
import { type Stream, TaskOutput } from './task-output.ts';
import { packageOfPrefix, TaskRunners } from './task-runners.ts';

/** A log that starts each line with the time would otherwise have a task for each. */
const MOST_BLANK_TASKS = 200;
const MOST_TASKS = 2000;

export class OutputReader {
  readonly #plain = new TaskOutput();
  readonly #runners = new TaskRunners();
  readonly #tasks = new Map<string, TaskOutput>();
  #tasksSinceSweep = 0;
  #hasUnread = false;

  constructor(command?: string) {
    if (command) this.#plain.open(`$ ${command}`);
  }

  add(line: string, stream: Stream): void {
    const ofTask = this.#plain.isInRun ? undefined : this.#runners.split(line);
    const isPlainSummary = this.#plain.read(line, stream);
    if (isPlainSummary) return this.#forgetLoggedErrors();
    const task = ofTask && this.#taskOf(ofTask.prefix);
    if (!task) return this.#plain.noteOther(line);
    const isTaskSummary = task.read(ofTask.rest, stream);
    if (!isTaskSummary) task.noteOther(ofTask.rest);
  }

  /** Tests seem to have run that are not in `results`. */
  get hasUnread(): boolean {
    const isUnread = this.#outputs.some(({ hasUnread }) => hasUnread);
    return isUnread || this.#hasUnread || this.#runners.hidesOutput;
  }

  /** Nothing if no runner was recognised. */
  get results(): TestResults | undefined {
    const outputs = this.#outputs;
    const results = combineReadings(outputs.flatMap(({ readings }) => readings));
    if (!results) return undefined;
    return {
      ...results,
      isCutShort: results.isCutShort || this.#runners.hasStopped,
      hasUnread: this.hasUnread,
      errorsAfter: outputs.flatMap(({ errorsAfter }) => errorsAfter),
    };
  }

  /** Sorted by prefix, as the order in which tasks start differs from run to run. */
  get #outputs(): TaskOutput[] {
    const prefixes = [...this.#tasks.keys()].sort();
    return [this.#plain, ...prefixes.map((prefix) => this.#tasks.get(prefix)!)];
  }

  #taskOf(prefix: string): TaskOutput | undefined {
    const known = this.#tasks.get(prefix);
    if (known) return known;
    this.#tasksSinceSweep++;
    if (this.#tasksSinceSweep > MOST_BLANK_TASKS) this.#dropBlankTasks();
    if (this.#tasks.size >= MOST_TASKS) {
      this.#hasUnread = true;
      return undefined;
    }
    const task = new TaskOutput();
    task.packages.add(packageOfPrefix(prefix));
    this.#tasks.set(prefix, task);
    return task;
  }

  #dropBlankTasks(): void {
    this.#tasksSinceSweep = 0;
    for (const [prefix, task] of this.#tasks) {
      if (!task.isBlank) continue;
      this.#hasUnread ||= task.hasUnread;
      this.#tasks.delete(prefix);
    }
  }

  /** A line such as `[db] error` before a runner's summary was logged by a test, and is no task's. */
  #forgetLoggedErrors(): void {
    for (const task of this.#tasks.values()) {
      if (task.errorsAfter.length && !task.isRecognised) task.errorsAfter = [];
    }
  }
}
