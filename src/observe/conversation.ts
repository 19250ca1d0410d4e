// Reads what led up to a run from the session's transcript. That may be huge, so it is read only
// when something seems to be lost.
import path from 'node:path';
import type { AgentRef, AgentSource, Step } from '../contract/agent.ts';
import type { IgnoredFile } from '../contract/snapshot.ts';
import { type Failure, identityOf } from '../contract/test-results.ts';
import { birthOf } from '../git/ignored.ts';
import { pathKeyIn } from '../system/letter-case.ts';
import { insideRoot } from '../system/paths.ts';
import { shellWrites } from '../system/shell-writes.ts';
import { FINE_CLOCK_MS, isDuring, type TimeSpan } from './file-times.ts';
import { testRunIn } from './test-runs.ts';

/** The person's last prompt before a run, and any that they typed during it. */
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
  // A turn's own prompt is logged after its baseline is taken. A turn that a notification began
  // has no prompt, and serves the previous one.
  const prompts = isTurn && during.length ? during : [...before, ...during];
  return { text: prompts.map(({ input }) => input).join('\n'), at: before[0]?.from ?? 0 };
}

/**
 * The tests that failed in the agent's own runs, and were not seen to pass later. A green run after
 * an edit to one of `testFiles` clears only the tests that it names, as the rest may now be skipped.
 */
export async function readFailures(
  agents: AgentSource,
  agent: AgentRef,
  testFiles: string[],
): Promise<Failure[]> {
  const failing = new Map<string, Failure>();
  let mayBeSilenced = false;
  await agents.readSteps(agent, (step) => {
    const written = filesWrittenIn(step);
    mayBeSilenced ||= testFiles.some((file) => written.includes(file));
    const run = testRunIn(step);
    if (!run?.results) return;
    const { failures, runners } = run.results;
    if (run.result === 'pass' && !mayBeSilenced) failing.clear();
    for (const test of runners.flatMap(({ tests = [] }) => tests)) {
      if (test.result !== 'passed') continue;
      for (const [id, { name }] of failing) if (name === test.name) failing.delete(id);
    }
    for (const failure of failures) failing.set(identityOf(failure), failure);
    if (failures.length) mayBeSilenced = false;
  });
  return [...failing.values()];
}

/**
 * The ignored files that the agent made before `begun`, and that nobody else wrote afterwards.
 * Only the transcript can tell, as a grade does not record who made an ignored file.
 */
export async function readOwnIgnored(
  agents: AgentSource,
  agent: AgentRef,
  { root, files, begun }: { root: string; files: IgnoredFile[]; begun: number },
): Promise<Set<string>> {
  const keyOf = pathKeyIn(root);
  const isFirstWriteWhole = new Map<string, boolean>();
  const spans: TimeSpan[] = [];
  await agents.readSteps(agent, (step) => {
    const { kind, from, to } = step;
    if (!from || to >= begun || (kind !== 'shell' && kind !== 'edit')) return;
    spans.push({ from, to });
    for (const file of filesWrittenIn(step)) {
      const name = keyOf(insideRoot(root, file) ?? '');
      if (!isFirstWriteWhole.has(name)) isFirstWriteWhole.set(name, writesWhole(step, file));
    }
  });
  const isInCall = (at: number): boolean => isDuring(spans, at, FINE_CLOCK_MS);
  // `sed -i` gives the person's file a new time of birth. So that time decides only for a file that
  // no step names, such as a build's output.
  const own = files.filter(
    (file) =>
      isInCall(file.modified_at) &&
      (isFirstWriteWhole.get(keyOf(file.path)) ?? isInCall(birthOf(file))),
  );
  return new Set(own.map((file) => file.path));
}

function filesWrittenIn({ kind, shell, input, cwd, files, wasRefused, hasFailed }: Step): string[] {
  if (kind === 'shell' && !wasRefused) return shellWrites(input, cwd, shell).files;
  return kind === 'edit' && !hasFailed ? files : [];
}

function writesWhole({ kind, input, overwritten = [] }: Step, file: string): boolean {
  if (kind !== 'shell') return overwritten.includes(file);
  // The targets of `>`, but not of `>>`.
  const targets = [...input.matchAll(/(?<!>)> *["']?([^\s"';&|>]+)/g)];
  return targets.some(([, target]) => path.basename(target!) === path.basename(file));
}
