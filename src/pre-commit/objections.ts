// Stops a commit of agent output that is known to be unsound. A person's own commit passes.
import path from 'node:path';
import { MODE, sameEntry } from '../git/entry.ts';
import { mainCheckout } from '../git/repository.ts';
import type { PendingCommit } from '../git/staged.ts';
import { hostAgents } from '../hosts/agents.ts';
import { crosses, fenceOf } from '../rules/fence-side.ts';
import { agentOf } from '../store/dispatch.ts';
import { readEachLog, type Log } from '../store/log.ts';
import { lookAt } from '../system/files.ts';
import { pathKeyIn } from '../system/letter-case.ts';
import { someOf } from '../text/safe-text.ts';

interface Objections {
  /** Each names the dispatch, and says how to go on. */
  reasons: string[];
  /** Records that could not be read. They stop no commit. */
  skipped: string[];
}

/** The indexes that the plugin's own explorer and researcher write. */
const SHIPPED_INDEX = /(?:^|\/)(?:EXPLORE|RESEARCH)\.md$/;

export async function objectionsTo(commit: PendingCommit): Promise<Objections> {
  const files = [...commit.staged].flatMap(([name, { after }]) => (after ? name : []));
  // Each staged index, with the id of the dispatch whose brief names it, if one does.
  const indexes = new Map<string, string | undefined>(
    files.filter((name) => SHIPPED_INDEX.test(name)).map((name) => [name, undefined]),
  );

  const { values, skipped } = readEachLog(
    commit.repository,
    (log) => {
      const brief = log.isDismissed ? undefined : log.latest('terms')?.brief;
      if (!brief) return [];
      const { role, artifact } = brief;
      if (role === 'discovery' && artifact && files.includes(artifact)) {
        indexes.set(artifact, log.id);
      }
      return log.isRunning ? objectToCrossedFence(log, commit) : objectToRejectedFiles(log, commit);
    },
    { turns: false },
  );
  const unsound = indexes.size
    ? await (await import('./staged-index.ts')).unsoundIndexes(commit, indexes)
    : [];
  return { reasons: [...values.flat(), ...unsound], skipped };
}

function objectToRejectedFiles(log: Log, { repository, staged }: PendingCommit): string[] {
  const attempt = log.lastVerdict();
  if (attempt?.grade.status !== 'unusable') return [];
  const keyOf = pathKeyIn(repository.root);
  // After a rename by case, the new name's content stands for both names.
  const removedFirst = [...staged].sort(
    ([, a], [, b]) => Number(a.after !== null) - Number(b.after !== null),
  );
  const byKey = new Map(removedFirst.map(([name, { after }]) => [keyOf(name), after]));
  const unedited = attempt.changes.filter(({ path: name, entry }) => {
    const after = byKey.get(keyOf(name));
    return after !== undefined && sameEntry(after, entry);
  });
  if (!unedited.length) return [];
  return [
    `${someOf(unedited.map((file) => file.path))}: staged as dispatch ${log.id} left it, and its return is unusable. ` +
      `\`returnslip show ${log.id}\` says why. Have it mended and graded again or, if you have checked the work, run \`returnslip dismiss ${log.id}\`.`,
  ];
}

function objectToCrossedFence(log: Log, { repository, staged }: PendingCommit): string[] {
  if (repository.root === mainCheckout(repository)) return [];
  // Files that a merge stages are not the agent's.
  if (lookAt(path.join(repository.gitDir, 'MERGE_HEAD'))) return [];
  const { root, config, host } = log.latest('start')!;
  if (root !== repository.root) return [];
  if (host && !hostAgents.hasOwnWorktree(agentOf({ host, id: log.id })!, root)) return [];
  const { brief } = log.latest('terms')!;
  const sideOf = fenceOf(brief, config ?? {});
  // With `allow: [lib/src]`, committing the work in the submodule `lib` changes its entry too.
  const isAllowedSubmodule = (name: string): boolean =>
    staged.get(name)!.after?.mode === MODE.gitlink &&
    sideOf(name) === 'outside' &&
    (brief.allow ?? []).some((glob) => glob.startsWith(`${name}/`));
  const outside = [...staged.keys()].filter(
    (name) => crosses(sideOf(name)) && !isAllowedSubmodule(name),
  );
  if (!outside.length) return [];
  return [
    `${someOf(outside)}: outside the fence of dispatch ${log.id}, whose worktree this is. ` +
      `Unstage it, and ask for a wider fence in open_questions. A person can run \`returnslip dismiss ${log.id}\`.`,
  ];
}
