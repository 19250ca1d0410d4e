// Checks the brief in a dispatch or a message before any tokens are spent, and stores it.
import path from 'node:path';
import type { Brief } from '../contract/brief.ts';
import { ReturnslipError } from '../contract/errors.ts';
import type { HookAnswer } from '../contract/host.ts';
import { folderOf } from '../contract/roles.ts';
import { amendTerms, watchArtifact } from '../dispatch/record.ts';
import { tryRepository, type Repository } from '../git/repository.ts';
import { isSafeName } from '../store/files.ts';
import { Log, readEachLog } from '../store/log.ts';
import { dropPending, savePending, takeNextBrief, storedTerms } from '../store/pending.ts';
import { namesIn } from '../system/files.ts';
import { safeLine } from '../text/safe-text.ts';
import { findSubagent, termsOf } from './agent.ts';
import type { Handler, Hook } from './handler.ts';
import { awaitAgent } from './polling.ts';
import { resumeIfEnded } from './start.ts';

export const onDispatch: Handler<'dispatch'> = (hook) =>
  refusingBadBriefs(async () => {
    const { call } = hook;
    const [repository, { obligationOf }] = await Promise.all([
      tryRepository(hook.cwd),
      import('./terms.ts'),
    ]);
    const brief = nextBriefOf(hook, repository);
    const obligation = await obligationOf({ ...call, brief }, hook, repository);
    // An earlier call that failed may have left its terms under the same id.
    if (repository && call.id && !hook.host.can.identifyCalls) dropPending(repository, call.id);
    if (!obligation) return undefined;
    const { terms, preloadsContract } = obligation;
    if (!hook.host.can.rewritePrompts && terms.is_briefed && !call.id) {
      const text =
        'returnslip: a brief cannot reach an agent in a session that keeps no transcript. Nothing was sent.';
      return { kind: 'deny', text };
    }
    if (repository && call.id) {
      const watched = await watchArtifact(repository, terms.brief);
      refuseTakenFolder(repository.root, terms.brief);
      savePending(repository, call.id, { ...terms, nickname: call.nickname, watched });
    }
    const owesToken = Boolean(terms.agent?.tokens.length);
    return preloadsContract ? undefined : addContract(call.prompt, owesToken);
  });

/** A brief in a message takes effect at once, whether the agent is stopped or still running. */
export const onMessage: Handler<'message'> = (hook) =>
  refusingBadBriefs(async () => {
    if (!hook.resumes && !hook.text.includes('brief:')) return undefined;
    const { findBrief, settleBrief } = await import('../settings/brief.ts');
    const repository = await tryRepository(hook.cwd);
    const brief = nextBriefOf(hook, repository) ?? findBrief(hook.text);
    const id = repository && recipientOf(hook, repository);
    // An agent cannot widen its own fence.
    if (!id || id === hook.from) return undefined;
    const agent = await findSubagent(hook, { id });
    const { log } = agent;
    const start = log?.latest('start');
    if (!log || !start) return undefined;
    const terms = await termsOf(agent, hook);
    if (brief) {
      const amended = amendTerms(terms ?? { version: 1, brief: {} }, brief);
      log.append('terms', {
        ...amended,
        brief: settleBrief(amended.brief, start.root, start.config),
      });
    }
    // A host that resumes an agent by a message fires no start event for the new leg.
    if (hook.resumes) {
      await resumeIfEnded(repository, log);
      awaitAgent(agent, hook.speaker);
    }
    return brief && !terms ? addContract(hook.text) : undefined;
  });

function nextBriefOf({ speaker }: Hook, repository?: Repository): Brief | undefined {
  return repository && speaker !== undefined ? takeNextBrief(repository, speaker) : undefined;
}

/** An earlier run's files would pass for the new agent's artifact. */
function refuseTakenFolder(root: string, { role, artifact }: Brief): void {
  if (role !== 'discovery' || !artifact) return;
  const stem = path.basename(artifact, '.md');
  const taken = namesIn(path.join(root, folderOf(artifact))).find(
    (name) => name === `${stem}.md` || name.startsWith(`${stem}-`),
  );
  if (!taken) return;
  throw new ReturnslipError(
    'brief',
    `${folderOf(artifact)}${taken} is an earlier run's. Choose a new folder for the artifact.`,
  );
}

/** The id of the agent that a message is for. Of several with the same name, it is the latest. */
function recipientOf(
  { host, session, to }: Hook<'message'>,
  repository: Repository,
): string | undefined {
  if (isSafeName(to) && new Log(repository, to).entries.length) return to;
  const { values } = readEachLog(
    repository,
    (log) => {
      if (log.latest('start')?.host?.session !== session) return [];
      const { callId, nickname } = host.describe({ session, id: log.id });
      const name = nickname ?? storedTerms({ repository, log, callId })?.nickname;
      // A name may be a path such as `/root/tax`, which the parent shortens to `tax`.
      return name === to || name?.endsWith(`/${to}`) ? log : [];
    },
    { turns: false },
  );
  return values
    .flat()
    .sort((a, b) => a.entries[0]!.at - b.entries[0]!.at)
    .at(-1)?.id;
}

async function addContract(text: string, owesToken = false): Promise<HookAnswer> {
  const { withContract } = await import('../hosts/contract-text.ts');
  return { kind: 'rewrite', text: withContract(text, owesToken) };
}

async function refusingBadBriefs(
  work: () => Promise<HookAnswer | undefined>,
): Promise<HookAnswer | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ReturnslipError) || error.code !== 'brief') throw error;
    const text = `returnslip: ${safeLine(error.message)} Nothing was sent. Mend the brief, and send it again.`;
    return { kind: 'deny', text };
  }
}
