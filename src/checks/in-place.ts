// Runs the checks in the worktree itself, or reuses their passes.
import { changesBetween, pathsOf, statesAfter } from '../git/changes.ts';
import { worktreeRoots } from '../git/repository.ts';
import { filesToMeasure } from './coverage/measured.ts';
import { watchOutput } from './output.ts';
import { doubtForeign } from './own-code.ts';
import { environmentOf, type GateRequest, type Round } from './request.ts';
import { runAll } from './retry.ts';
import { Passes } from './reuse.ts';
import type { RunControl } from './run.ts';

export async function runInPlace(request: GateRequest, control: RunControl): Promise<Round> {
  const { store, checks, changes, now, reread, reuseSince } = request;
  const { repository } = store;
  const { root } = repository;
  const others = request.isOutsideGit
    ? []
    : worktreeRoots(repository).filter((each) => each !== root);
  const checkout = { root, others, changed: pathsOf(changes) };
  const place = { root, env: environmentOf(request, checkout), measured: filesToMeasure(request) };

  const passes = reuseSince === undefined ? undefined : new Passes(request, reuseSince, place);
  const watched = watchOutput(root, request);
  const runs = await runAll(place, checks, control, passes);
  const rewritten = new Set([...watched(), ...(passes?.rewritten ?? [])]);

  const hasRun = runs.some(({ reused }) => !reused);
  const after = passes?.snapshot ?? (await reread());
  const altered = hasRun ? await changesBetween(root, now, after) : [];
  // If the files changed under a run, nothing tells which version of them passed.
  if (hasRun && !altered.length) passes?.keep(runs, rewritten);
  return {
    runs: await doubtForeign(runs, checks, checkout),
    wrote: statesAfter(altered),
    rewritten,
  };
}
