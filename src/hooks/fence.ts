// Stops a subagent's write across its fence before it happens.
import path from 'node:path';
import type { Terms } from '../contract/dispatch.ts';
import { worktreeRoots } from '../git/repository.ts';
import { formatFenceRefusal } from '../render/notices.ts';
import { fenceOf } from '../rules/fence-side.ts';
import { spellingOnDisk } from '../system/letter-case.ts';
import { locate, withDrive } from '../system/paths.ts';
import { storedTerms } from '../store/pending.ts';
import { findSubagent, type Subagent, termsOf } from './agent.ts';
import type { Handler, Hook } from './handler.ts';

export const guardFence: Handler<'write'> = async (hook) => {
  const agent = await findSubagent(hook, hook.agent);
  const start = agent.log?.latest('start');
  if (!start || !agent.repository) return undefined;
  // If the call's id is known, its terms were stored, so no edit has to wait for the transcript.
  const own = agent.callId ? storedTerms(agent) : await termsOf(agent, hook);
  const terms = own ?? (await termsOfParent(agent, hook));
  if (!terms) return undefined;

  // A fence covers only the repository. The host decides about a scratch file elsewhere.
  const roots = worktreeRoots(agent.repository);
  const places = hook.files.flatMap(
    (file) => locate(roots, path.resolve(hook.cwd, withDrive(file))) ?? [],
  );
  const sideOf = fenceOf(terms.brief, start.config ?? {});
  // This is stricter than the grade, which excuses a lockfile as a package manager's side effect.
  const outside = places
    .map((place) => spellingOnDisk(place.root, place.path))
    .find((name) => sideOf(name) !== 'inside');
  if (outside === undefined) return undefined;
  return { kind: 'deny', text: formatFenceRefusal(outside, terms.brief) };
};

/** A helper with no terms of its own is held to the fence of the agent that started it. */
async function termsOfParent({ parentId }: Subagent, hook: Hook): Promise<Terms | undefined> {
  return parentId ? storedTerms(await findSubagent(hook, { id: parentId })) : undefined;
}
