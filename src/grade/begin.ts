import type { Brief } from '../contract/brief.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { mainCheckout, openRepository, type Repository } from '../git/repository.ts';
import type { AgentTerms } from '../host/agent-terms.ts';
import { parseBrief, settleBrief } from '../settings/brief.ts';
import { loadConfig } from '../settings/config.ts';
import { readDispatch } from '../store/dispatch.ts';
import { randomName } from '../store/files.ts';
import { Log, findLog } from '../store/log.ts';
import { refuseOversize } from '../text/read-text.ts';
import { amendTerms, recordLeg, recordStart, watchArtifact, worktreeOf } from './record.ts';

export interface BeginOptions {
  /** Any folder of the worktree that the agent will work in. Default: the current one. */
  cwd?: string;
  /** A brief, or the text of one: YAML, or a prompt with a fenced brief in it. */
  brief?: Brief | string;
  /** The agent's definition file, which tells its preload token and its extensions. */
  agent?: string;
  /** A dispatch to start a new leg of. A brief then changes only the keys that it gives. */
  resume?: string;
}

/** Records a dispatch: the brief, the config and the state of the worktree. Gives its id. */
export async function begin(options: BeginOptions = {}): Promise<{ id: string }> {
  const { cwd = process.cwd(), brief: given = {} } = options;
  if (typeof given === 'string') refuseOversize(Buffer.byteLength(given), 'the brief');
  const typed = typeof given === 'string' ? parseBrief(given) : given;
  const repository = await openRepository(cwd);
  const { agent, role } =
    options.agent === undefined ? {} : await readAgentTerms(options.agent, repository);

  if (options.resume !== undefined) {
    const dispatch = readDispatch(findLog(repository, options.resume));
    const terms = amendTerms(
      { version: 1, brief: {}, ...dispatch.terms, ...(agent && { agent }) },
      typed,
    );
    terms.brief = settleBrief(terms.brief, dispatch.root, dispatch.config);
    await recordLeg(await worktreeOf(dispatch, repository), dispatch);
    dispatch.log.append('terms', terms);
    return { id: dispatch.id };
  }

  const config = loadConfig(mainCheckout(repository));
  const brief = settleBrief({ role, ...typed }, repository.root, config);
  const log = new Log(repository, randomName());
  log.append('terms', { brief, agent, watched: await watchArtifact(repository, brief) });
  await recordStart(repository, log, config);
  return { id: log.id };
}

async function readAgentTerms(file: string, repository: Repository): Promise<Partial<AgentTerms>> {
  const { knownHomes, readAgent } = await import('../host/definitions.ts');
  const { termsOfAgent } = await import('../host/agent-terms.ts');
  const definition = readAgent(file);
  if (definition.problem) {
    throw new ReturnslipError(
      'input',
      `the front matter of ${file} is not valid YAML: ${definition.problem}.`,
    );
  }
  return termsOfAgent(definition, knownHomes(mainCheckout(repository), definition.home));
}
