// Whether a check read the repository's index or refs, as `pre-commit` and `git grep` do.
import { createReadStream, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import type { Snapshot } from '../contract/snapshot.ts';
import { type Repository, worktreeRoots } from '../git/repository.ts';
import { askGit, git } from '../git/run.ts';
import { lookAt } from '../system/files.ts';
import { pathKeyIn } from '../system/letter-case.ts';
import { canMakeScratch, withScratch } from '../system/scratch.ts';
import { digest } from '../text/digest.ts';
import { parseJsonObject } from '../text/json.ts';
import type { CheckRun } from './run.ts';

/** One line of git's trace2 event format. `sid` names the process. */
interface TraceEvent {
  event: string;
  sid: string;
  argv: string[];
  worktree: string;
}

/** Programs that hand their commands a new environment, in which git leaves no trace. */
const HIDES_TRACE = /\b(?:tox|bazel|docker|podman|sudo|env -i)\b/;

/** `git config user.name` and `git rev-parse --show-toplevel` give the same answer after a commit. */
const READS_NO_STATE =
  /^(?:config .*|rev-parse(?: --(?:show-(?:toplevel|cdup|prefix)|(?:absolute-)?git-dir|git-common-dir|is-inside-work-tree))+)$/;

/** A longer trace is not parsed, and the check is taken to have read the repository. */
const LONGEST_TRACE_BYTES = 64 * 2 ** 20;

/** Uses trace2, which names the repository that each process opened. `GIT_TRACE` does not. */
export async function runWithGitTrace(
  repository: Repository,
  snapshot: Snapshot,
  start: (env: NodeJS.ProcessEnv) => Promise<CheckRun>,
): Promise<{ run: CheckRun; readsGit: boolean }> {
  const canTrace = !process.env.GIT_TRACE2_EVENT && canMakeScratch();
  if (!canTrace) return { run: await start({}), readsGit: true };
  return withScratch(async (scratch) => {
    const trace = path.join(scratch, 'git-trace');
    writeFileSync(trace, '');
    const run = await start({ GIT_TRACE2_EVENT: trace });
    const readsGit =
      HIDES_TRACE.test(run.command) || (await showsRead(trace, repository, snapshot));
    return { run, readsGit };
  });
}

async function showsRead(
  trace: string,
  repository: Repository,
  snapshot: Snapshot,
): Promise<boolean> {
  const size = lookAt(trace)?.size ?? Infinity;
  if (size === 0) return false;
  if (size > LONGEST_TRACE_BYTES) return true;

  const keyOf = pathKeyIn(repository.root);
  const trees = [...worktreeRoots(repository), ...treesOf(repository.root, snapshot)].map(keyOf);
  const isOurTree = (folder: string): boolean => trees.includes(keyOf(path.resolve(folder)));
  // `git clone .` and `git --git-dir=…` read the repository without opening its worktree.
  const namesOurTree = (word: string): boolean => {
    const folder = word.replace(/^--git-dir=/, '');
    return path.isAbsolute(folder) && isOurTree(folder.replace(/\.git[\\/]?$/, ''));
  };
  const harmless = new Set<string>();
  let hasRead = false;
  for await (const line of createInterface({ input: createReadStream(trace) })) {
    const { event, sid = '', argv = [], worktree } = parseJsonObject<TraceEvent>(line) ?? {};
    if (event === 'start' && READS_NO_STATE.test(argv.slice(1).join(' '))) harmless.add(sid);
    if (harmless.has(sid)) continue;
    if (event === 'start') hasRead ||= argv.some(namesOurTree);
    if (event === 'def_repo' && worktree) hasRead ||= isOurTree(worktree);
  }
  return hasRead;
}

/** A digest of the index, HEAD and refs. The index's own bytes change with any `git status`. */
export async function digestOfGitState(root: string, snapshot: Snapshot): Promise<string> {
  const listings = treesOf(root, snapshot).flatMap((tree) => [
    git(tree, ['ls-files', '--stage', '-v', '-z']),
    askGit(tree, ['show-ref', '--head']),
  ]);
  return digest([snapshot.branch, ...(await Promise.all(listings))].join('\n'));
}

function treesOf(root: string, { top, nested }: Snapshot): string[] {
  return [top, ...nested].map(({ prefix }) => path.resolve(root, prefix));
}
