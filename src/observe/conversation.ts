// What a session's transcript shows of the run's background. It may be huge, so it is read only once
// something seems to be lost.
import path from 'node:path';
import type { AgentRef, AgentSource, Step } from '../contract/agent.ts';
import type { IgnoredFile } from '../contract/snapshot.ts';
import { type Failure, identityOf } from '../contract/test-results.ts';
import { birthOf } from '../git/ignored.ts';
import { pathKeyIn } from '../system/letter-case.ts';
import { insideRoot } from '../system/paths.ts';
import { shellWrites } from '../system/shell-writes.ts';
import { testRunIn } from './test-runs.ts';

/** The person's prompt that a run serves, and any that they typed while it went on. */
export async function readPrompts(
  agents: AgentSource,
  main: AgentRef,
  { begun, isTurn }: { begun: number; isTurn: boolean },
): Promise<{ text: string; at: number }> {
  let before: Step[] = [];
  const during: Step[] = [];
  await agents.readSteps(main, (step) => {
    if (step.kind !== 'prompt' || step.tool !== 'person') return;
    if (step.from < begun) before = [step];
    else during.push(step);
  });
  // A turn's baseline is taken before its prompt is written down. One that a notification began has none.
  const prompts = isTurn && during.length ? during : [...before, ...during];
  return { text: prompts.map(({ input }) => input).join('\n'), at: before[0]?.from ?? 0 };
}

/** The tests that failed in the agent's own runs, and were not seen to pass before it changed their file. */
export async function readFailures(
  agents: AgentSource,
  agent: AgentRef,
  testFiles: string[],
): Promise<Failure[]> {
  const failing = new Map<string, Failure>();
  let isSilenced = false;
  await agents.readSteps(agent, (step) => {
    const written = filesWrittenIn(step);
    isSilenced ||= testFiles.some((file) => written.includes(file));
    const run = testRunIn(step);
    if (!run?.results) return;
    const { failures, runners } = run.results;
    if (run.result === 'pass' && !isSilenced) failing.clear();
    for (const test of runners.flatMap(({ tests = [] }) => tests)) {
      if (test.result !== 'passed') continue;
      for (const [id, { name }] of failing) if (name === test.name) failing.delete(id);
    }
    for (const failure of failures) failing.set(identityOf(failure), failure);
    if (failures.length) isSilenced = false;
  });
  return [...failing.values()];
}

/** A file system's clock moves in steps. */
const TICK_MS = 20;

/** The ignored files that the agent made, and that nobody else wrote afterwards. No record follows those. */
export async function readOwnIgnored(
  agents: AgentSource,
  agent: AgentRef,
  { root, files, begun }: { root: string; files: IgnoredFile[]; begun: number },
): Promise<Set<string>> {
  const keyOf = pathKeyIn(root);
  const startsWhole = new Map<string, boolean>();
  const spans: Pick<Step, 'from' | 'to'>[] = [];
  await agents.readSteps(agent, (step) => {
    const { kind, from, to } = step;
    if (!from || to >= begun || (kind !== 'shell' && kind !== 'edit')) return;
    spans.push({ from, to });
    for (const file of filesWrittenIn(step)) {
      const name = keyOf(insideRoot(root, file) ?? '');
      if (!startsWhole.has(name)) startsWhole.set(name, writesWhole(step, file));
    }
  });
  const isInCall = (at: number): boolean =>
    spans.some(({ from, to }) => at >= from - TICK_MS && at <= to + TICK_MS);
  // An edit of the person's file may put a new one in its place, so a birth counts only for a build's output.
  const own = files.filter(
    (file) =>
      isInCall(file.modified_at) && (startsWhole.get(keyOf(file.path)) ?? isInCall(birthOf(file))),
  );
  return new Set(own.map((file) => file.path));
}

function filesWrittenIn({ kind, tool, input, cwd, files, wasRefused, hasFailed }: Step): string[] {
  if (kind === 'shell' && !wasRefused) return shellWrites(input, cwd, tool).files;
  return kind === 'edit' && !hasFailed ? files : [];
}

function writesWhole({ kind, input, overwritten = [] }: Step, file: string): boolean {
  if (kind !== 'shell') return overwritten.includes(file);
  const targets = [...input.matchAll(/(?<!>)> *["']?([^\s"';&|>]+)/g)];
  return targets.some(([, target]) => path.basename(target!) === path.basename(file));
}
