import type { AgentTerms } from '../contract/agent.ts';
import type { Brief } from '../contract/brief.ts';
import { resumeDispatch, startDispatch } from '../dispatch/begin.ts';
import { mainCheckout, openRepository, type Repository } from '../git/repository.ts';

export interface BeginOptions {
  /** Any folder of the worktree that the agent will work in. Default: the current one. */
  cwd?: string;
  /** A brief, or the text of one: YAML, or a prompt with a fenced brief in it. */
  brief?: Brief | string;
  /** The agent's definition file, which names its preload token and its extensions. */
  agent?: string;
  /** A dispatch to start a new leg of. A brief then changes only the keys that it gives. */
  resume?: string;
  /** A few words on the task, for the history. Default: the first line of a prompt in `brief`. */
  task?: string;
}

/** Records a dispatch: the brief, the config and the state of the worktree. Returns its id. */
export async function begin(options: BeginOptions = {}): Promise<{ id: string }> {
  const { cwd = process.cwd(), brief, agent, resume } = options;
  const repository = await openRepository(cwd);
  const given = { brief, defined: await termsOfAgentFile(agent, repository) };
  const log =
    resume === undefined
      ? await startDispatch(repository, given)
      : await resumeDispatch(repository, resume, given);
  const isPrompt = typeof brief === 'string' && brief.includes('```');
  log.describe(options.task ?? (isPrompt ? brief.split('```')[0] : undefined));
  return { id: log.id };
}

async function termsOfAgentFile(
  file: string | undefined,
  repository: Repository,
): Promise<AgentTerms | undefined> {
  if (file === undefined) return undefined;
  const { defaultHost } = await import('../hosts/registry.ts');
  return defaultHost.termsOfFile?.(file, mainCheckout(repository));
}
