// Stores each check's pass, and reuses it while nothing that could change the result has changed.
import { rmSync } from 'node:fs';
import { generatedGlobs } from '../contract/fence.ts';
import type { Snapshot } from '../contract/snapshot.ts';
import { isInPackages } from '../ecosystems/output.ts';
import { changesBetween } from '../git/changes.ts';
import { unreadableIn } from '../git/snapshot.ts';
import { inputMatcher, isInCache, isLocalSettings } from '../git/tool-output.ts';
import { ifWritable, stateFolder, writeWhole } from '../store/files.ts';
import { textIfFile } from '../system/files.ts';
import { digest } from '../text/digest.ts';
import { parseJsonObject } from '../text/json.ts';
import { isMeasuredFor } from './coverage/measured.ts';
import { digestOfGitState, runWithGitTrace } from './git-use.ts';
import { differences, type IgnoredState, readIgnored, digestOfFiles } from './ignored-state.ts';
import type { GateRequest } from './request.ts';
import type { Attempt, RunHooks } from './retry.ts';
import { reuseKeyOf } from './reuse-key.ts';
import type { CheckRun, CheckPlace } from './run.ts';
import type { NamedCheck } from './select.ts';

interface StoredPass {
  /** Version 1 knew nothing of the index, nor of the files inside dependencies. */
  version: 2;
  /** A digest of the check and its environment. */
  key: string;
  /** The files that passed. */
  snapshot: Snapshot;
  /** The ignored paths that the check wrote, and the caches that later checks wrote. */
  written: string[];
  /** The ignored paths that the check created. In its next run they still count as its output. */
  made: string[];
  /** A digest of the files in `written`, as the check left them. */
  output: string;
  /** A digest of all the other ignored files. */
  input: string;
  /** A digest of the index and the refs, if the check read them. */
  git?: string;
  run: CheckRun;
  rewritten: string[];
}

/** The tree between two runs. Its costly parts are read when first needed. */
interface TreeState {
  snapshot: Snapshot;
  ignored: () => IgnoredState | undefined;
  git: () => Promise<string>;
}

/** The files that one run wrote, and its use of git. */
interface Observation extends Pick<StoredPass, 'written' | 'made' | 'git'> {
  /** The ignored files after the run. */
  left: IgnoredState;
}

export class StoredPasses implements RunHooks {
  /** The changed files that a check wrote again, in the run whose pass was reused. */
  readonly rewritten: string[] = [];

  readonly #request: GateRequest;
  readonly #since: number;
  readonly #place: CheckPlace;
  readonly #stored: Map<string, StoredPass | undefined>;
  readonly #observed = new Map<string, Observation>();
  #now: TreeState;

  constructor(request: GateRequest, since: number, place: CheckPlace) {
    this.#request = request;
    this.#since = since;
    this.#place = place;
    this.#stored = new Map(request.checks.map((check) => [check.name, this.#read(check)]));
    this.#now = treeStateOf(place.root, request.now);
  }

  /** The files as the latest run left them. */
  get snapshot(): Snapshot {
    return this.#now.snapshot;
  }

  async find(check: NamedCheck): Promise<CheckRun | undefined> {
    // A stored pass that is damaged, or whose objects were pruned, is only a reason to run.
    const pass = await this.#reusablePass(check).catch(() => undefined);
    if (!pass) return undefined;
    this.rewritten.push(...pass.rewritten);
    return { ...pass.run, reused: true };
  }

  async watch(check: NamedCheck, attempt: Attempt): Promise<CheckRun> {
    // If this run fails, the older pass must not be reused afterwards.
    ifWritable(() => rmSync(this.#fileOf(check), { force: true }));
    this.#observed.delete(check.name);
    const before = check.reuse === false ? undefined : this.#now.ignored();
    if (!before) {
      const run = await attempt({});
      await this.#rereadTree();
      return run;
    }

    const git = await this.#now.git();
    const { repository } = this.#request.store;
    const { run, readsGit } = await runWithGitTrace(repository, this.snapshot, attempt);
    await this.#rereadTree();
    const left = run.result === 'pass' ? this.#now.ignored() : undefined;
    if (left) this.#observe(check, before, left, readsGit ? git : undefined);
    return run;
  }

  /** Stores the passes that `watch` saw. */
  keep(runs: CheckRun[], rewritten: Set<string>): void {
    for (const [at, check] of this.#request.checks.entries()) {
      const observation = this.#observed.get(check.name);
      if (!observation) continue;
      const { left, ...seen } = observation;
      const pass: StoredPass = {
        version: 2,
        key: reuseKeyOf(check, this.#place),
        snapshot: this.snapshot,
        ...seen,
        ...digestsOf(left, seen.written),
        run: runs[at]!,
        rewritten: [...rewritten],
      };
      ifWritable(() => writeWhole(this.#fileOf(check), JSON.stringify(pass)));
    }
  }

  async #rereadTree(): Promise<void> {
    this.#now = treeStateOf(this.#place.root, await this.#request.reread());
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
    // An input changed during the run, so nothing tells which version of it passed.
    if (changed.some((name) => !isOwn(name) && isInput(name))) return;
    // `uv run` installs what is missing, and would not undo a later patch to a package.
    const written = changed.filter((name) => !isInPackages(name));
    this.#observed.set(check.name, { left, written, made: changed.filter(isOwn), git });
  }

  async #reusablePass(check: NamedCheck): Promise<StoredPass | undefined> {
    const state = await this.#compare(check);
    if (state === 'stale') return undefined;
    if (state === 'output-changed') {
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
      pass?.key === reuseKeyOf(check, this.#place) &&
      pass.snapshot.taken_at >= this.#since &&
      isMeasuredFor(pass.run.coverage, this.#place.measured) &&
      !unreadableIn(pass.snapshot, now.snapshot).size &&
      !(await changesBetween(this.#place.root, pass.snapshot, now.snapshot)).length &&
      (pass.git === undefined || pass.git === (await now.git()));
    const ignored = holds && now.ignored();
    if (!ignored) return 'stale';
    const { input, output } = digestsOf(ignored, pass.written);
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

function treeStateOf(root: string, snapshot: Snapshot): TreeState {
  return {
    snapshot,
    ignored: once(() => readIgnored(root, snapshot)),
    git: once(() => digestOfGitState(root, snapshot)),
  };
}

function once<Value>(read: () => Value): () => Value {
  let known: { value: Value } | undefined;
  return () => (known ??= { value: read() }).value;
}

function digestsOf(state: IgnoredState, written: string[]): Pick<StoredPass, 'input' | 'output'> {
  const own = new Set(written);
  return {
    input: digestOfFiles(state, (name) => !own.has(name)),
    output: digestOfFiles(state, (name) => own.has(name)),
  };
}
