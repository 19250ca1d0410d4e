// Who else was at work while the agent ran.
import type { AgentRef, AgentSource, Transcript } from '../contract/agent.ts';
import type { FileState } from '../contract/dispatch.ts';
import { territoryOf } from '../contract/fence.ts';
import { PARENT } from '../contract/owner.ts';
import { isWorker } from '../contract/roles.ts';
import type { Activity, OtherWriters, Sibling } from '../contract/writers.ts';
import type { Repository } from '../git/repository.ts';
import { agentOf, type Dispatch } from '../store/dispatch.ts';
import { readEachLog, type Log } from '../store/log.ts';
import { loadPending } from '../store/pending.ts';
import { activityOf } from './activity.ts';

export interface Writers {
  writers: OtherWriters;
  /** From the agent's own transcript, and the transcripts of the helpers that it answers for. */
  own?: Activity;
  /** `own` has all of the agent's tool calls, so it also shows what the agent did not do. */
  isOwnComplete: boolean;
}

interface OtherDispatch extends Omit<Sibling, 'isChild'> {
  root: string;
  agent?: AgentRef;
  hasTerms: boolean;
}

const NOBODY: OtherWriters = {
  background: false,
  isPersonsTree: false,
  siblings: [],
  neighbours: [],
  stamps: [],
  readActivities: () => Promise.resolve([]),
};

export async function observeWriters(
  repository: Repository,
  {
    agents,
    dispatch,
    transcript,
  }: { agents: AgentSource; dispatch?: Dispatch; transcript?: Transcript },
): Promise<Writers> {
  const { root } = repository;
  const begun = dispatch?.snapshot.taken_at ?? 0;
  const times = { begun, since: dispatch?.legs.at(-1)?.snapshot.taken_at ?? begun };
  const hasReplies = transcript?.hasReplies === true;
  if (dispatch?.root !== root) {
    const own = transcript && activityOf([transcript], root, times);
    return { writers: NOBODY, own, isOwnComplete: hasReplies };
  }

  // The main agent's work is read from its transcript, whether its turns are recorded or not.
  const { values } = readEachLog(
    repository,
    (log) => ({
      others: log.id === dispatch.id ? [] : overlapping(repository, log, begun, agents),
      stamps: stampsSince(log, begun),
    }),
    { turns: false },
  );
  const others = values
    .flatMap((each) => each.others)
    .map((other) => ({
      ...other,
      isChild: other.agent !== undefined && agents.describe(other.agent).parentId === dispatch.id,
    }));
  const inThisTree = others.filter((other) => other.root === root);
  // If an agent starts a helper and gives it no brief, the helper's changes count as the agent's.
  const helpers = inThisTree.filter(({ isChild, hasTerms }) => isChild && !hasTerms);
  const siblings = inThisTree.filter((other) => !helpers.includes(other));

  const readTranscripts = async (
    whose: { id: string; agent?: AgentRef }[],
  ): Promise<Map<string, Transcript>> => {
    const transcripts = new Map<string, Transcript>();
    for (const { id, agent } of whose) {
      const found = agent && (await agents.readTranscript(agent, begun));
      if (found && showsCalls(found)) transcripts.set(id, found);
    }
    return transcripts;
  };
  const agent = agentOf(dispatch);
  const parent = agent?.id === undefined ? undefined : { ...agent, id: undefined };
  const isPersonsTree = agent !== undefined && !agents.hasOwnWorktree(agent, root);
  const ofHelpers = transcript ? [...(await readTranscripts(helpers)).values()] : [];
  return {
    own: transcript && activityOf([transcript, ...ofHelpers], root, times),
    isOwnComplete: hasReplies && ofHelpers.length === helpers.length,
    writers: {
      // A resume runs in the background, however the first leg ran.
      background: isPersonsTree && (dispatch.legs.length > 0 || agents.describe(agent).background),
      isPersonsTree,
      siblings,
      neighbours: others.filter((other) => other.root !== root),
      stamps: values.flatMap(({ stamps }) => stamps),
      async readActivities() {
        const transcripts = await readTranscripts([{ id: PARENT, agent: parent }, ...siblings]);
        return [...transcripts].map(([who, each]) => ({ who, ...activityOf([each], root, times) }));
      },
    },
  };
}

/** A transcript that holds only its prompt shows nothing of what its agent did or did not do. */
function showsCalls({ hasReplies, edits, openCalls }: Transcript): boolean {
  return hasReplies || edits.size > 0 || openCalls.length > 0;
}

function stampsSince(log: Log, since: number): FileState[] {
  const entries = log.all('stamped').filter(({ at }) => at > since);
  return entries.flatMap((entry) => {
    const { snapshot, paths } = log.read(entry);
    const stamped = snapshot?.top.dirty.filter(({ path }) => paths?.includes(path)) ?? [];
    return stamped.map(({ path, disk }) => ({ path, entry: disk }));
  });
}

/** The dispatch of a log, if its agent could write and was still at work at `since` or later. */
function overlapping(
  repository: Repository,
  log: Log,
  since: number,
  agents: AgentSource,
): OtherDispatch | [] {
  const { endedAt } = log;
  // A return that is graded again has been worked on since its first grade.
  const lastActive = Math.max(endedAt ?? 0, log.all('attempt').at(-1)?.at ?? 0);
  const overlaps = endedAt === undefined ? log.isRunning : lastActive >= since;
  if (!overlaps || log.isDismissed || log.all('restored').length) return [];

  const { root, host, snapshot } = log.latest('start')!;
  if (host && agents.isReadOnly(host.agent_type)) return [];
  const agent = agentOf({ host, id: log.id });
  // An agent that has used only the shell has fired no hook that would join it to its brief.
  const terms =
    log.latest('terms') ?? (agent && loadPending(repository, agents.describe(agent).callId ?? ''));
  const brief = terms?.brief ?? {};
  const attempt = log.latest('attempt', ['start']);
  // Only a hook reports a resume. Without hooks, an agent whose return was rejected may be back at work.
  const isSurelyStopped = host !== undefined || attempt?.grade.status === 'usable';
  return {
    id: log.id,
    baseline: snapshot,
    root,
    agent,
    hasTerms: terms !== undefined,
    allow: territoryOf(brief),
    confined: !isWorker(brief),
    attempt,
    finished: endedAt !== undefined && attempt !== undefined && isSurelyStopped,
  };
}
