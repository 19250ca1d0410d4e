// Turns a caller's `dispatch` or `base` into the subject of a grade.
import type { AgentRef, Transcript } from '../contract/agent.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { withScratchStore } from '../git/objects.ts';
import { openRepository, type Repository } from '../git/repository.ts';
import { hostAgents } from '../hosts/agents.ts';
import type { Subject } from '../observe/subject.ts';
import { agentOf, openWorktree, readDispatch, type Dispatch } from '../store/dispatch.ts';
import { findLog } from '../store/log.ts';
import { storedTerms } from '../store/pending.ts';

export interface SubjectOptions {
  /** Any folder of the worktree. Default: the current one. */
  cwd?: string;
  /** The id that `begin` gave, or a prefix of it. */
  dispatch?: string;
  /** A ref, in place of a dispatch. Every change since its merge base with HEAD is the agent's. */
  base?: string;
}

/** @internal */
interface Located {
  here: Repository;
  dispatch?: Dispatch;
  base?: string;
}

/** @internal */
export async function locateSubject({ cwd, dispatch, base }: SubjectOptions): Promise<Located> {
  if (dispatch !== undefined && base !== undefined) {
    throw new ReturnslipError(
      'usage',
      'a dispatch has its own baseline. Give a dispatch or a base, not both.',
    );
  }
  const here = await openRepository(cwd ?? process.cwd());
  if (dispatch === undefined) return { here, base };
  const log = findLog(here, dispatch);
  const found = readDispatch(log);
  const agent = found.terms ? undefined : agentOf(found);
  if (!agent) return { here, dispatch: found };
  // No hook has attached the brief yet if the agent has only run shell commands, so attach it now.
  storedTerms({ repository: here, log, callId: hostAgents.describe(agent).callId });
  return { here, dispatch: readDispatch(log) };
}

/** @internal With no dispatch, file contents go to a scratch store that is removed when `use` ends. */
export async function withSubject<Result>(
  { here, dispatch, base }: Located,
  use: (subject: Subject) => Promise<Result>,
): Promise<Result> {
  if (dispatch) {
    return use({ kind: 'dispatch', dispatch, store: await openWorktree(dispatch, here) });
  }
  return withScratchStore(here, (store) =>
    use(base === undefined ? { kind: 'unrecorded', store } : { kind: 'range', base, store }),
  );
}

/** @internal The dispatch's agent, with the transcript that the caller names. */
export function agentFor(dispatch?: Dispatch, transcript?: string): AgentRef | undefined {
  const agent = dispatch && agentOf(dispatch);
  return transcript === undefined ? agent : { session: '', ...agent, transcript };
}

/** @internal The transcript that the caller names, or else the one that the host keeps. */
export async function loadTranscript(
  dispatch?: Dispatch,
  named?: string,
): Promise<Transcript | undefined> {
  const agent = agentFor(dispatch, named);
  if (!agent) return undefined;
  // The main agent's transcript also holds all its earlier turns.
  const since = dispatch?.host?.is_turn ? dispatch.snapshot.taken_at : undefined;
  const offset = named === undefined ? dispatch?.host?.offset : undefined;
  const transcript = await hostAgents.readTranscript({ ...agent, offset }, since);
  if (transcript || named === undefined) return transcript;
  throw new ReturnslipError(
    'input',
    `there is no transcript at ${named}. Name the agent's .jsonl file.`,
  );
}
