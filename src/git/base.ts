// Settles the commit that work is measured from, where no dispatch recorded one.
import path from 'node:path';
import { ReturnslipError } from '../contract/errors.ts';
import { textIfFile } from '../system/files.ts';
import { resolveCommit } from './refs.ts';
import type { Repository } from './repository.ts';
import { askGit, git, records } from './run.ts';

/** For a base that the user named. */
export async function resolveBase(repository: Repository, revision: string): Promise<string> {
  const commit = await resolveCommit(repository.root, revision);
  if (commit) return commit;
  if (shallowEdge(repository).size) throw tooShallow(`has no commit ${revision}`);
  const problem = `the base ${revision} is no commit here. Give a sha, branch or tag.`;
  throw new ReturnslipError('usage', problem);
}

/** The commit at which HEAD branched off from a revision. Throws if a shallow clone cannot tell. */
export async function mergeBaseWith(
  repository: Repository,
  revision: string,
  head: string | null,
): Promise<string> {
  const { root } = repository;
  const base = await resolveBase(repository, revision);
  if (base === head) return base;
  const common = head && (await askGit(root, ['merge-base', base, head]));
  if (common === base) return base;

  // If a shallow clone has cut either history, the missing part may hold a later common commit.
  const edge = shallowEdge(repository);
  const apart = head && edge.size ? await git(root, ['rev-list', `${base}...${head}`, '--']) : '';
  if (records(apart, '\n').some((id) => edge.has(id))) {
    throw tooShallow(`cannot tell where HEAD left ${revision}`);
  }
  if (common) return common;
  const problem = `the base ${revision} has no history in common with HEAD. Name another.`;
  throw new ReturnslipError('usage', problem);
}

/** `null` for a first commit. */
export async function parentOf(repository: Repository, commit: string): Promise<string | null> {
  const parent = await resolveCommit(repository.root, `${commit}^`);
  if (parent) return parent;
  // At the edge of a shallow clone git hides the parents, but the commit itself still names them.
  const text = shallowEdge(repository).has(commit)
    ? await git(repository.root, ['cat-file', 'commit', commit])
    : '';
  if (/^tree \w+\nparent /.test(text)) throw tooShallow("lacks the claimed commit's parent");
  return null;
}

/** The commits whose parents a shallow clone left out. */
function shallowEdge({ commonDir }: Repository): Set<string> {
  return new Set(records(textIfFile(path.join(commonDir, 'shallow')), '\n'));
}

function tooShallow(problem: string): ReturnslipError {
  return new ReturnslipError(
    'repository',
    `this clone is shallow, and ${problem}. Run \`git fetch --unshallow\` or, on GitHub, check out with fetch-depth: 0.`,
  );
}
