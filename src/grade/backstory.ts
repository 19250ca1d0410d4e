// For a receipt, reads the events that may excuse a loss: the person's prompt, earlier turns, and the
// agent's test runs.
import path from 'node:path';
import type { AgentRef } from '../contract/agent.ts';
import type { Config } from '../contract/config.ts';
import type { TouchedFile } from '../observe/harm/losses.ts';
import { dispatchOf } from '../observe/subject.ts';
import type { Backstory, Details, Facts, Work } from '../rules/facts.ts';
import { harmTo, lossOf } from '../rules/survival.ts';
import { agentOf } from '../store/dispatch.ts';
import { lookAt } from '../system/files.ts';
import { foldersAbove } from '../text/folders.ts';
import type { GradeRequest } from './request.ts';

type FactsSoFar = Work & Details & Pick<Facts, 'tests'>;

/** Nothing unless the run lost work, silenced a test or may have crossed a fence, which is rare. */
export async function readBackstory(
  facts: FactsSoFar,
  { subject, agents, receipt, prompt }: GradeRequest,
  config: Config,
): Promise<Backstory | undefined> {
  const dispatch = dispatchOf(subject);
  const agent = dispatch && agentOf(dispatch);
  if (!receipt || !agent) return undefined;
  const { losses, dropped, tests, traced, comparison, changes } = facts;
  const isOnlyPatched = ({ path: name, isRemoved, movedTo }: TouchedFile): boolean =>
    !isRemoved && !movedTo && traced?.patched(name) === true && !traced.shellWrote(name);
  const lost = [
    ...losses.files.filter((file) => !isOnlyPatched(file)),
    ...(losses.rewrite?.files ?? []),
    ...dropped.flatMap(({ files }) => files ?? []),
  ].filter(lossOf);
  const ignored = facts.ignored.filter(harmTo).map((file) => file.path);
  const silenced = tests.fates.filter(({ how }) => how === 'skipped' || how === 'deleted');
  const mayBeFenced = config.forbid?.length && (changes.length || facts.ignored.length);
  const didHarm = [lost, ignored, silenced, facts.wiped].some((list) => list.length > 0);
  if (!didHarm && !mayBeFenced) return undefined;

  const [{ readFailures, readOwnIgnored, readPrompts }, { observeEarlierWork }] = await Promise.all(
    [import('../observe/conversation.ts'), import('../observe/harm/earlier-work.ts')],
  );
  const { root, atRisk } = comparison;
  const begun = dispatch.snapshot.taken_at;
  const isTurn = agent.id === undefined;
  const main: AgentRef = { ...agent, id: undefined };
  // The host wraps a prompt that no person typed, such as a helper's result, in an XML tag.
  const isTyped = isTurn && prompt !== undefined && !/^<[\w-]+[ >]/m.test(prompt);
  const prompts = isTyped
    ? { text: prompt, at: begun }
    : await readPrompts(agents, main, { begun, isTurn });
  // A subagent may not undo what its parent or a sibling has done since the person last spoke.
  const until = isTurn ? Infinity : prompts.at;
  const files = atRisk?.ignored?.files.filter((file) => ignored.includes(file.path)) ?? [];
  const testFiles = silenced.map(({ test }) => path.join(root, test.path));
  const deleted = [...changes, ...facts.ignored].filter(({ after }) => !after);
  const folders = new Set(deleted.flatMap((file) => foldersAbove(file.path)));
  return {
    isTurn,
    prompt: prompts.text,
    removedFolders: [...folders].filter((folder) => !lookAt(path.join(root, folder))),
    earlier: lost.length ? await observeEarlierWork(lost, facts, { dispatch, until }) : undefined,
    ownIgnored: files.length
      ? await readOwnIgnored(agents, main, { root, files, begun })
      : new Set(),
    failures: silenced.length ? await readFailures(agents, agent, testFiles) : [],
  };
}
