// Runs checks on the baseline plus some changes, in a throwaway clone. Nothing that is only in the
// user's tree can then make them pass or fail.
import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Config } from '../contract/config.ts';
import type { FileState } from '../contract/dispatch.ts';
import { pathsOf } from '../git/changes.ts';
import { worktreeRoots } from '../git/repository.ts';
import { lookAt } from '../system/files.ts';
import { withFoldersMoved } from '../text/move-folders.ts';
import { buildCheckout } from './checkout/build.ts';
import { isolate } from './checkout/isolate.ts';
import { withWarmCache } from './checkout/warm.ts';
import { environmentFor } from './environment.ts';
import { watchOutput } from './output.ts';
import { markForeignRuns } from './own-code.ts';
import { type GateRequest, NOTHING_WRITTEN, type Round } from './request.ts';
import { runAll } from './retry.ts';
import {
  type CheckRun,
  interruptedRun,
  type CheckPlace,
  runCheck,
  type RunControl,
} from './run.ts';
import type { NamedCheck } from './select.ts';

const SETUP_SECONDS = 900;

interface FreshRound {
  overlay: FileState[];
  checks: NamedCheck[];
  /** False for code that the user would not run, such as the baseline. `fresh.env` then applies. */
  isAsked: boolean;
  measured?: CheckPlace['measured'];
}

export async function runFresh(
  request: GateRequest,
  { overlay, checks, isAsked, measured }: FreshRound,
  control: RunControl,
): Promise<Round> {
  const { store, config, fresh, changes } = request;
  const { signal, onStep } = control;
  const source = fresh?.packagesFrom ?? store.repository;
  try {
    const trees = worktreeRoots(source);
    return await withWarmCache({ trees, signal }, async (scratch, cache) => {
      const root = path.join(scratch, path.basename(store.repository.root));
      onStep?.('making a fresh checkout');
      await buildCheckout(request, overlay, root, signal);
      const options = { source, graded: store.repository, config, isAsked, signal, onStep, cache };
      const isolated = await isolate(root, options);

      const checkout = { root, others: isolated.trees, changed: pathsOf(changes) };
      const env = { ...isolated.env, ...environmentFor(request, checkout, isolated.env) };
      const failure = await runSetup({ root, env }, config, isolated.copies, control);
      if (failure) return { ...NOTHING_WRITTEN, runs: [failure] };

      for (const check of checks) makeCoverageFolder(check, source.root, root);
      const rewritten = watchOutput(root, request);
      const moved = checks.map((each) => ({
        ...each,
        run: usingCopies(each.run, isolated.copies),
      }));
      const made = await runAll({ root, env, measured }, moved, control);
      // A finding quotes the command as the user wrote it.
      const runs = made.map((run, at) => ({ ...run, command: checks[at]!.run }));
      return {
        runs: await markForeignRuns(runs, checks, checkout),
        wrote: [],
        rewritten: rewritten(),
      };
    });
  } catch (error) {
    const runs = checks.map((check) => interruptedRun(check, control, error));
    return { ...NOTHING_WRITTEN, runs };
  }
}

/** A `setup` that fails says nothing of the work, so it counts as a check that could not start. */
export async function runSetup(
  place: CheckPlace,
  { setup }: Config,
  copies: Map<string, string>,
  control: RunControl,
): Promise<CheckRun | undefined> {
  if (!setup) return undefined;
  const check = { name: 'setup', run: usingCopies(setup, copies), timeout_seconds: SETUP_SECONDS };
  const run = await runCheck(place, check, control);
  if (run.result === 'pass') return undefined;
  const ending = [run.ending, run.log.split('\n').at(-1)].filter(Boolean).join(': ');
  const result = run.result === 'timed-out' ? 'timed-out' : 'not-started';
  return { ...run, command: setup, ending, result };
}

/** Go and node:test fail if their report's folder is missing, and a checkout has no ignored folders. */
function makeCoverageFolder({ cwd = '.', coverage }: NamedCheck, tree: string, root: string): void {
  if (!coverage) return;
  const folder = path.join(cwd, path.dirname(coverage));
  if (lookAt(path.join(tree, folder))?.isDirectory() && !lookAt(path.join(root, folder))) {
    mkdirSync(path.join(root, folder), { recursive: true });
  }
}

/** Points a command at the checkout's copy of a folder that it names, as in `~/envs/shop/bin/pip`. */
function usingCopies(command: string, copies: Map<string, string>): string {
  const spellings = [...copies].flatMap(([original, copy]) =>
    [homedir(), '~', '$HOME', '${HOME}'].map(
      (home) => [original.replace(homedir(), () => home), copy] as const,
    ),
  );
  return withFoldersMoved(command, new Map(spellings));
}
