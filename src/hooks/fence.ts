// Stops a subagent's write across its fence before it happens.
import path from 'node:path';
import { worktreeRoots } from '../git/repository.ts';
import { formatFenceRefusal } from '../render/notices.ts';
import { fenceOf } from '../rules/fence-side.ts';
import { spellingOnDisk } from '../system/letter-case.ts';
import { locate, withDrive } from '../system/paths.ts';
import { storedTerms } from '../store/pending.ts';
import { findSubagent, termsOf } from './agent.ts';
import type { Handler } from './handler.ts';

export const guardFence: Handler<'write'> = async (hook) => {
  const agent = await findSubagent(hook, hook.agent);
  const start = agent.log?.latest('start');
  if (!start || !agent.repository) return undefined;
  // Where the call is known and has no terms, the transcript need not be read on every edit.
  const own = agent.callId ? storedTerms(agent) : await termsOf(agent, hook);
  // Handing the work to a child does not lift the fence.
  const parent = !own && agent.parentId && (await findSubagent(hook, { id: agent.parentId }));
  const terms = parent ? storedTerms(parent) : own;

  // A fence is about the repository. A scratch file elsewhere is the host's to allow.
  const roots = worktreeRoots(agent.repository);
  const places = hook.files.flatMap(
    (file) => locate(roots, path.resolve(hook.cwd, withDrive(file))) ?? [],
  );
  if (!terms) return undefined;
  const sideOf = fenceOf(terms.brief, start.config ?? {});
  // A package manager may rewrite a lockfile as a side effect. An edit tool writes it on purpose.
  const outside = places
    .map((place) => spellingOnDisk(place.root, place.path))
    .find((name) => sideOf(name) !== 'inside');
  if (outside === undefined) return undefined;
  return { kind: 'deny', text: formatFenceRefusal(outside, terms.brief) };
};
