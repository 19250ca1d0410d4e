// PreToolUse on Agent and SendMessage: check the brief before any tokens are spent, and keep it.
import { ReturnslipError } from '../contract/errors.ts';
import { amendTerms } from '../grade/record.ts';
import { savePending } from '../store/pending.ts';
import { isSafeName } from '../store/files.ts';
import { allLogs } from '../store/log.ts';
import { safeLine } from '../text/safe-text.ts';
import { findSubagent, termsOf, tryRepository } from './agent.ts';
import { deny, type Handler, type HookInput, type Reply, type ToolInput } from './input.ts';

export const onDispatch: Handler = (input) =>
  refusingBadBriefs(async () => {
    const { prompt = '', subagent_type: type = 'general-purpose', name } = input.tool_input ?? {};
    const [repository, { holdingOf, withContract }] = await Promise.all([
      tryRepository(input.cwd),
      import('./terms.ts'),
    ]);
    const holding = holdingOf({ type, prompt }, input.cwd, repository);
    if (!holding) return undefined;
    if (repository && input.tool_use_id)
      savePending(repository, input.tool_use_id, { ...holding.terms, nickname: name });
    return holding.preloadsContract ? undefined : rewrite(input, { prompt: withContract(prompt) });
  });

/** A brief in a message takes effect at once, whether the agent is stopped or still running. */
export const onMessage: Handler = (input) =>
  refusingBadBriefs(async () => {
    const { to = '', message } = input.tool_input ?? {};
    if (typeof message !== 'string' || !message.includes('brief:') || to === 'main')
      return undefined;
    const { checkBrief, findBrief } = await import('../settings/brief.ts');
    const brief = findBrief(message);
    const id = brief && (await recipientOf(input, to));
    // An agent cannot widen its own fence.
    if (!brief || !id || id === input.agent_id) return undefined;

    const agent = await findSubagent(input, id);
    const config = agent.log?.latest('start')?.config;
    if (config === undefined) return undefined;
    const terms = await termsOf(agent, input);
    const amended = amendTerms(terms ?? { version: 1, brief: {} }, brief);
    if (config) checkBrief(amended.brief, config);
    agent.log?.append('terms', amended);
    return terms
      ? undefined
      : rewrite(input, { message: (await import('./terms.ts')).withContract(message) });
  });

async function recipientOf(input: HookInput, to: string): Promise<string | undefined> {
  const repository = await tryRepository(input.cwd);
  const logs = repository ? allLogs(repository) : [];
  if (isSafeName(to) && logs.some(({ id }) => id === to)) return to;
  const named = logs.filter(
    (log) =>
      log.latest('terms')?.nickname === to &&
      log.latest('start')?.host?.session === input.transcript_path,
  );
  return named.sort((a, b) => a.entries[0]!.at - b.entries[0]!.at).at(-1)?.id;
}

function rewrite({ tool_input }: HookInput, changes: ToolInput): Reply {
  return {
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      updatedInput: { ...tool_input, ...changes },
    },
  };
}

async function refusingBadBriefs(
  work: () => Promise<Reply | undefined>,
): Promise<Reply | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ReturnslipError) || error.code !== 'brief') throw error;
    return deny(
      `returnslip: ${safeLine(error.message)} Nothing was sent. Mend the brief, and send it again.`,
    );
  }
}
