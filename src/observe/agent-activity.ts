// What an agent did in its last leg, by its transcript. Its parent is told this, and no rule judges it.
import type { Step, Transcript } from '../contract/agent.ts';
import type { AgentActivity } from '../contract/receipt.ts';
import { isSourceFile } from '../ecosystems/index.ts';
import { insideRoot } from '../system/paths.ts';
import { redact } from '../text/redact.ts';
import { clip } from '../text/safe-text.ts';

interface LastLeg {
  root: string;
  since: number;
  /** The agent's last message, if that is known. */
  lastText?: string;
}

const LONGEST_COMMAND = 200;

/** Undefined while the transcript lags behind: it has no reply yet, though the agent has spoken. */
export async function observeAgentActivity(
  transcript: Transcript,
  { root, since, lastText }: LastLeg,
): Promise<AgentActivity | undefined> {
  if (!transcript.hasReplies && lastText !== '') return undefined;
  const countOf = (times: Iterable<number>): number =>
    [...times].filter((at) => at >= since).length;
  const commands = transcript.lastCommands.filter(({ to }) => to >= since);
  const testRun = commands.length ? await lastTestRun(commands, transcript, root) : undefined;
  return {
    tool_calls: countOf(transcript.callTimes),
    files_read: countOf(transcript.reads.values()),
    ...(testRun && { last_test_run: testRun }),
    ended_with_no_text: lastText?.trim() === '',
    helpers_not_back: transcript.helpersOut.size,
  };
}

async function lastTestRun(
  commands: Step[],
  { edits, shellWrites }: Transcript,
  root: string,
): Promise<AgentActivity['last_test_run']> {
  const { testRunIn } = await import('./test-runs.ts');
  for (const step of commands.toReversed()) {
    const run = testRunIn(step);
    if (!run) continue;
    // A run with no known end counts from its start. With neither, no edit is taken to be later.
    const ranAt = step.to === Infinity ? step.from || Infinity : step.to;
    const isLaterCode = ([file, at]: [string, number]): boolean =>
      at > ranAt && isSourceFile(file) && Boolean(insideRoot(root, file));
    return {
      command: clip(redact(run.command), LONGEST_COMMAND),
      result: run.result,
      tests: (run.result !== 'unknown' && run.results?.totals[0]) || null,
      code_edited_after: [...edits, ...shellWrites].some(isLaterCode),
    };
  }
  return undefined;
}
