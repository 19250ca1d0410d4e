// UserPromptSubmit and PostToolUse: put each verdict beside its result, in the parent's context.
import { existsSync } from 'node:fs';
import type { Attempt } from '../contract/dispatch.ts';
import { LIMITS } from '../contract/limits.ts';
import { changesBetween } from '../git/changes.ts';
import { openRepository } from '../git/repository.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import { formatDelivery, formatUngraded } from '../render/delivery.ts';
import { hasReport } from '../report/has-report.ts';
import { keptObjects } from '../store/files.ts';
import type { Log } from '../store/log.ts';
import { findSubagent, termsOf, type Subagent } from './agent.ts';
import { arrivalsOf, type Arrival } from './arrivals.ts';
import { gradeAgent, reasonOf, type Outcome } from './grade-agent.ts';
import type { Handler, HookInput } from './input.ts';

export const deliver: Handler = async (input, deadline) => {
  const arrivals = arrivalsOf(input);
  const room = LIMITS.verdictCharacters / arrivals.length;
  const texts: string[] = [];
  for (const arrival of arrivals) {
    const text = await verdictFor(arrival, input, room, deadline).catch((error: unknown) =>
      formatUngraded({ id: arrival.agentId, type: '' }, reasonOf(error)),
    );
    if (text) texts.push(text);
  }
  if (!texts.length) return undefined;
  return {
    hookSpecificOutput: {
      hookEventName: input.hook_event_name,
      additionalContext: texts.join('\n'),
    },
  };
};

async function verdictFor(
  arrival: Arrival,
  input: HookInput,
  room: number,
  deadline: AbortSignal,
): Promise<string | undefined> {
  const agent = await findSubagent(input, arrival.agentId);
  const { log } = agent;
  const isHeld = await termsOf(agent, input);
  const stored = isHeld && log ? storedOutcome(log, arrival) : undefined;
  const outcome = isHeld && (stored?.outcome ?? (await gradeNow(agent, arrival, deadline)));
  if (log?.all('start').length)
    log.append(arrival.early ? 'handed-back' : 'stopped', { usage: arrival.usage });

  if (!outcome) return undefined;
  if (outcome.kind === 'ungraded') return formatUngraded(agent, outcome.reason);
  const { grade } = outcome;
  return formatDelivery({
    agent,
    grade: { ...grade, usage: { ...grade.usage, ...arrival.usage } },
    earlier:
      log
        ?.inThisLeg('attempt')
        .slice(0, -1)
        .map((entry) => log.read(entry).grade) ?? [],
    moved: stored?.attempt ? await movedSince(stored.attempt) : [],
    room,
  });
}

/** What SubagentStop made of this return, unless the agent ran on after that. */
function storedOutcome(
  log: Log,
  { cutOff }: Arrival,
): { outcome: Outcome; attempt?: Attempt } | undefined {
  const last = log.all(['attempt', 'ungraded'], ['start', 'leg', 'sent-back']).at(-1);
  if (last?.kind === 'ungraded')
    return { outcome: { kind: 'ungraded', reason: log.latest('ungraded')?.reason ?? '' } };
  const attempt = last && log.latest('attempt');
  const isOvertaken = cutOff !== undefined && !log.inThisLeg('handed-back').length;
  return attempt && !isOvertaken
    ? { outcome: { kind: 'graded', grade: attempt.grade }, attempt }
    : undefined;
}

/** The run ended with no SubagentStop, or its report came first. */
async function gradeNow(
  agent: Subagent,
  arrival: Arrival,
  deadline: AbortSignal,
): Promise<Outcome> {
  if (hasReport(arrival.message)) return gradeAgent(agent, arrival, deadline);
  const { handBack, lastReport } = (await agent.transcript()) ?? {};
  if (handBack !== undefined) return gradeAgent(agent, { ...arrival, message: handBack }, deadline);
  const early = lastReport && {
    message: lastReport,
    cutOff: arrival.cutOff ?? ('overtaken' as const),
  };
  return gradeAgent(agent, { ...arrival, ...early }, deadline);
}

/** The agent's files that are no longer as they were graded. */
async function movedSince({ root, snapshot, changes, check_output }: Attempt): Promise<string[]> {
  if (!changes.length || !existsSync(root)) return [];
  const now = await takeSnapshot(keptObjects(await openRepository(root)), { earlier: snapshot });
  const own = new Set(changes.map(({ path }) => path));
  for (const { path } of check_output) own.delete(path);
  return (await changesBetween(root, snapshot, now))
    .map(({ path }) => path)
    .filter((path) => own.has(path));
}
