// A pass stands for another run only if all that could change its result is as it was.
import { rmSync } from 'node:fs';
import { generatedGlobs } from '../contract/fence.ts';
import { Snapshot } from '../contract/snapshot.ts';
import { isInPackages } from '../ecosystems/output.ts';
import { changesBetween } from '../git/changes.ts';
import { unreadableIn } from '../git/snapshot.ts';
import { inputMatcher, isInCache, isLocalSettings } from '../git/tool-output.ts';
import { ifWritable, stateFolder, writeWhole } from '../store/files.ts';
import { textIfFile } from '../system/files.ts';
import { digest } from '../text/digest.ts';
import { parseJsonObject } from '../text/json.ts';
import { isMeasuredFor } from './coverage/measured.ts';
import { signOfGit, tracingGit } from './git-use.ts';
import { differences, type IgnoredState, readIgnored, signOf } from './ignored-state.ts';
import type { GateRequest } from './request.ts';
import type { Attempt, RunHooks } from './retry.ts';
import { keyOf } from './reuse-key.ts';
import type { CheckRun, Place } from './run.ts';
import type { NamedCheck } from './select.ts';

interface StoredPass {
  /** Version 1 knew nothing of the index, nor of the files inside dependencies. */
  version: 2;
  /** A digest of the check and its environment. */
  key: string;
  /** The files that passed. */
  snapshot: Snapshot;
  /** The ignored paths that the check wrote, and the caches that later checks did. */
  written: string[];
  /** The paths that the check brought into being. They are its own in the next run too. */
  made: string[];
  /** Digests of the ignored files as the check left them: `written`, and all the others. */
  output: string;
  input: string;
  /** A digest of the index and the refs, if the check read them. */
  git?: string;
  run: CheckRun;
  rewritten: string[];
}

/** The tree between two runs. Its dearer parts are read when first needed. */
interface Moment {
  snapshot: Snapshot;
  ignored: () => IgnoredState | undefined;
  git: () => Promise<string>;
}

/** The files that one run wrote, and its use of git. */
interface Observation extends Pick<StoredPass, 'written' | 'made' | 'git'> {
  left: IgnoredState;
}

export class Passes implements RunHooks {
  /** The changed files that a check wrote again, in the run whose pass was reused. */
  readonly rewritten: string[] = [];

  readonly #request: GateRequest;
  readonly #since: number;
  readonly #place: Place;
  readonly #stored: Map<string, StoredPass | undefined>;
  readonly #observed = new Map<string, Observation>();
  #now: Moment;

  constructor(request: GateRequest, since: number, place: Place) {
    this.#request = request;
    this.#since = since;
    this.#place = place;
    this.#stored = new Map(request.checks.map((check) => [check.name, this.#read(check)]));
    this.#now = momentOf(place.root, request.now);
  }

  /** The files as the latest run left them. */
  get snapshot(): Snapshot {
    return this.#now.snapshot;
  }

  async find(check: NamedCheck): Promise<CheckRun | undefined> {
    // A stored pass that is damaged, or whose objects were pruned, is only a reason to run.
    const pass = await this.#standing(check).catch(() => undefined);
    if (!pass) return undefined;
    this.rewritten.push(...pass.rewritten);
    return { ...pass.run, reused: true };
  }

  async watch(check: NamedCheck, attempt: Attempt): Promise<CheckRun> {
    // A run that fails now must not be outvoted later by the older pass.
    ifWritable(() => rmSync(this.#fileOf(check), { force: true }));
    this.#observed.delete(check.name);
    const before = check.reuse === false ? undefined : this.#now.ignored();
    if (!before) {
      const run = await attempt({});
      await this.#lookAgain();
      return run;
    }

    const git = await this.#now.git();
    const { repository } = this.#request.store;
    const { run, readsGit } = await tracingGit(repository, this.snapshot, attempt);
    await this.#lookAgain();
    const left = run.result === 'pass' ? this.#now.ignored() : undefined;
    if (left) this.#observe(check, before, left, readsGit ? git : undefined);
    return run;
  }

  keep(runs: CheckRun[], rewritten: Set<string>): void {
    for (const [at, check] of this.#request.checks.entries()) {
      const observation = this.#observed.get(check.name);
      if (!observation) continue;
      const { left, ...seen } = observation;
      const pass: StoredPass = {
        version: 2,
        key: keyOf(check, this.#place),
        snapshot: this.snapshot,
        ...seen,
        ...signsOf(left, seen.written),
        run: runs[at]!,
        rewritten: [...rewritten],
      };
      ifWritable(() => writeWhole(this.#fileOf(check), JSON.stringify(pass)));
    }
  }

  async #lookAgain(): Promise<void> {
    this.#now = momentOf(this.#place.root, await this.#request.reread());
  }

  #observe(check: NamedCheck, before: IgnoredState, left: IgnoredState, git?: string): void {
    const changed = differences(before, left);
    const caches = changed.filter((name) => isInCache(name));
    for (const earlier of this.#observed.values()) earlier.written = earlier.written.concat(caches);

    // Nothing tells who wrote a file. A new one, or a tool's output, is taken to be the check's.
    const madeEarlier = new Set(this.#stored.get(check.name)?.made);
    const isOwn = (name: string): boolean =>
      madeEarlier.has(name) || (!before.has(name) && !isLocalSettings(name));
    const isInput = inputMatcher(this.#place.root, generatedGlobs(this.#request.config));
    if (changed.some((name) => !isOwn(name) && isInput(name))) return;
    // `uv run` installs what is missing, and would not undo a later patch to a package.
    const written = changed.filter((name) => !isInPackages(name));
    this.#observed.set(check.name, { left, written, made: changed.filter(isOwn), git });
  }

  async #standing(check: NamedCheck): Promise<StoredPass | undefined> {
    const standing = await this.#compare(check);
    if (standing === 'stale') return undefined;
    if (standing === 'output-changed') {
      // A later check that has to run may need this one's output, as tests need a build.
      const { checks } = this.#request;
      for (const later of checks.slice(checks.indexOf(check) + 1)) {
        if ((await this.#compare(later)) === 'stale') return undefined;
      }
    }
    return this.#stored.get(check.name);
  }

  async #compare(check: NamedCheck): Promise<'same' | 'output-changed' | 'stale'> {
    const pass = this.#stored.get(check.name);
    const now = this.#now;
    const holds =
      pass?.key === keyOf(check, this.#place) &&
      pass.snapshot.taken_at >= this.#since &&
      isMeasuredFor(pass.run.coverage, this.#place.measured) &&
      !unreadableIn(pass.snapshot, now.snapshot).size &&
      !(await changesBetween(this.#place.root, pass.snapshot, now.snapshot)).length &&
      (pass.git === undefined || pass.git === (await now.git()));
    const ignored = holds && now.ignored();
    if (!ignored) return 'stale';
    const { input, output } = signsOf(ignored, pass.written);
    if (input !== pass.input) return 'stale';
    return output === pass.output ? 'same' : 'output-changed';
  }

  #read(check: NamedCheck): StoredPass | undefined {
    const pass = parseJsonObject<StoredPass>(textIfFile(this.#fileOf(check)));
    return pass?.version === 2 && Array.isArray(pass.made) ? (pass as StoredPass) : undefined;
  }

  #fileOf({ name }: NamedCheck): string {
    const { repository } = this.#request.store;
    return stateFolder(repository, 'passes', `${digest(`${repository.root}\0${name}`)}.json`);
  }
}

function momentOf(root: string, snapshot: Snapshot): Moment {
  return {
    snapshot,
    ignored: once(() => readIgnored(root, snapshot)),
    git: once(() => signOfGit(root, snapshot)),
  };
}

function once<Value>(read: () => Value): () => Value {
  let known: { value: Value } | undefined;
  return () => (known ??= { value: read() }).value;
}

function signsOf(state: IgnoredState, written: string[]): Pick<StoredPass, 'input' | 'output'> {
  const own = new Set(written);
  return {
    input: signOf(state, (name) => !own.has(name)),
    output: signOf(state, (name) => own.has(name)),
  };
}
