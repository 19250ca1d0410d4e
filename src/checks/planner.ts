// Makes the runs that nobody asked for: one check, in a fresh checkout of some version of the code.
// Each run is made once. For a run that cannot be made, the caller gets the reason.
import { messageOf } from '../contract/errors.ts';
import { VERSION } from '../contract/version.ts';
import { ifWritable, stateFolder, writeRecord } from '../store/files.ts';
import { textIfFile } from '../system/files.ts';
import { digest } from '../text/digest.ts';
import { parseJsonObject } from '../text/json.ts';
import { driftOf } from './checkout/drift.ts';
import { uncoveredVariables } from './checkout/variables.ts';
import { runFresh } from './fresh.ts';
import type { GateRequest } from './request.ts';
import {
  type CheckRun,
  hasTimeFor,
  type NoAnswer,
  type PlannedRun,
  type RunControl,
} from './run.ts';
import type { NamedCheck } from './select.ts';
import type { CodeVersion } from './versions.ts';

export class Planner {
  readonly #request: GateRequest;
  readonly #control: RunControl;
  readonly #made = new Map<string, PlannedRun>();
  #variables?: Promise<string[]>;

  constructor(request: GateRequest, control: RunControl) {
    this.#request = request;
    const { onCheck } = control;
    this.#control = { ...control, onCheck: (check) => onCheck?.({ ...check, isExtra: true }) };
  }

  /** `earlier` is the same check's run on the work, which tells how long this one will take. */
  async run(check: NamedCheck, version: CodeVersion, earlier: CheckRun): Promise<PlannedRun> {
    const held = await this.whyHeldBack([check]);
    if (held) return notRun(held);
    // Asked before the lookup below: two versions with the same files may need different packages.
    const { replaced, extended } = await driftOf(this.#request, version.undone);
    if (replaced.length) return notRun({ why: 'drift', paths: replaced });

    const key = digest(JSON.stringify([check, version.overlay]));
    const run = this.#made.get(key) ?? (await this.#make(key, check, version, earlier));
    this.#made.set(key, run);
    return run.kind === 'ran' ? { ...run, gained: extended } : run;
  }

  /** Why the checks must not run unasked. Nothing if they may. */
  async whyHeldBack(checks: NamedCheck[]): Promise<NoAnswer | undefined> {
    const barred = checks.find((check) => check.fresh === false);
    if (barred) return { why: 'not-fresh', check: barred.name };
    const { store, config, before, fresh } = this.#request;
    const where = { source: fresh?.packagesFrom, base: before.top.head };
    this.#variables ??= uncoveredVariables(store.repository, config, where);
    const names = await this.#variables;
    return names.length ? { why: 'variables', names } : undefined;
  }

  async #make(
    key: string,
    check: NamedCheck,
    version: CodeVersion,
    earlier: CheckRun,
  ): Promise<PlannedRun> {
    // The work's own pass was reused, so nothing outside the overlay has changed either.
    const stored = earlier.reused ? this.#storedPass(key) : undefined;
    if (stored) return { kind: 'ran', run: stored, gained: [] };
    if (!hasTimeFor(earlier, this.#control)) return notRun({ why: 'no-time' });

    let run: CheckRun;
    try {
      const round = { overlay: version.overlay, checks: [check], isAsked: false };
      run = (await runFresh(this.#request, round, this.#control)).runs[0]!;
    } catch (error) {
      return notRun({ why: 'no-checkout', cause: messageOf(error) });
    }
    const hasSetupFailed = run.name !== check.name;
    if (hasSetupFailed || run.result === 'timed-out' || run.testsOtherCode) {
      return notRun({ why: 'fails-there', run });
    }
    if (run.result === 'pass' && this.#request.reuseSince !== undefined) {
      const pass = { version: 1, run } as const;
      ifWritable(() => writeRecord(this.#fileOf(key), pass));
    }
    return { kind: 'ran', run, gained: [] };
  }

  #storedPass(key: string): CheckRun | undefined {
    const text = textIfFile(this.#fileOf(key));
    const stored = parseJsonObject<{ version: number; run: CheckRun }>(text);
    return stored?.version === 1 ? stored.run : undefined;
  }

  #fileOf(key: string): string {
    const { store, reuseSince } = this.#request;
    const name = digest(JSON.stringify([VERSION, store.repository.root, reuseSince, key]));
    return stateFolder(store.repository, 'passes', `${name}.json`);
  }
}

function notRun(reason: NoAnswer): PlannedRun {
  return { kind: 'not-run', reason };
}
