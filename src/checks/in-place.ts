// Runs the checks in the worktree itself, or reuses their passes.
import { changesBetween, pathsOf, statesAfter } from '../git/changes.ts';
import { worktreeRoots } from '../git/repository.ts';
import { filesToMeasure } from './coverage/measured.ts';
import { environmentFor } from './environment.ts';
import { watchOutput } from './output.ts';
import { markForeignRuns } from './own-code.ts';
import type { GateRequest, Round } from './request.ts';
import { runAll } from './retry.ts';
import { StoredPasses } from './reuse.ts';
import type { RunControl } from './run.ts';

export async function runInPlace(request: GateRequest, control: RunControl): Promise<Round> {
  const { store, checks, changes, now, reread, reuseSince } = request;
  const { repository } = store;
  const { root } = repository;
  const others = request.isOutsideGit
    ? []
    : worktreeRoots(repository).filter((each) => each !== root);
  const tree = { root, others, changed: pathsOf(changes) };
  const place = { root, env: environmentFor(request, tree), measured: filesToMeasure(request) };

  const passes =
    reuseSince === undefined ? undefined : new StoredPasses(request, reuseSince, place);
  const rewrittenByRuns = watchOutput(root, request);
  const runs = await runAll(place, checks, control, passes);
  const rewritten = new Set([...rewrittenByRuns(), ...(passes?.rewritten ?? [])]);

  const hasRun = runs.some(({ reused }) => !reused);
  const after = passes?.snapshot ?? (await reread());
  const altered = hasRun ? await changesBetween(root, now, after) : [];
  // If the files changed under a run, nothing tells which version of them passed.
  if (hasRun && !altered.length) passes?.keep(runs, rewritten);
  return {
    runs: await markForeignRuns(runs, checks, tree),
    wrote: statesAfter(altered),
    rewritten,
  };
}
