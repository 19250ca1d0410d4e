// Did each listed file really change?
import type { Claim } from '../contract/grade.ts';
import type { DirtyFile } from '../contract/snapshot.ts';
import { pathsOf } from '../git/changes.ts';
import { hasContent, isStatOnly, sameEntry } from '../git/entry.ts';
import type { ListedPath } from '../observe/claims/listed-paths.ts';
import { groupBy } from '../text/group.ts';
import type { Facts } from './facts.ts';
import { error, type FindingData, note, review, warning } from './findings.ts';
import { claim, CUT_OFF, type RuleInput, type RuleResults } from './rule.ts';

/** `kind` says how the file really changed, whichever list it is in. */
type Entry = ListedPath & { kind: string };

/** The finding's code and the claim's `found`, for each state that contradicts the list. */
const FAULTS = {
  absent: ['file-missing', 'no such file'],
  unchanged: ['file-unchanged', 'unchanged'],
  outside: ['file-outside', 'outside the worktree'],
  folder: ['file-is-folder', 'a folder'],
} as const;

export function* listedFilesRule(given: RuleInput): RuleResults {
  const { facts, blame } = given;
  // A file that one leg created and the next edited belongs in either list.
  const inLastLeg = [...(facts.comparison.legs?.last.values() ?? [])];
  const lastLeg = new Set(inLastLeg.map(({ kind, path }) => `files_${kind} ${path}`));
  const listed = facts.listed.map((entry) => ({
    ...entry,
    kind: lastLeg.has(`${entry.list} ${entry.path}`)
      ? entry.list.slice('files_'.length)
      : kindOf(entry),
  }));
  const keyOf = ({ list, state, kind }: Entry): string => `${list} ${state} ${kind}`;
  for (const group of groupBy(listed, keyOf).values()) {
    yield* judgeAlike(group, given);
  }

  const respelt = pathsOf(listed.filter(({ state }) => state === 'respelt'));
  if (respelt.length) yield review('file-respelt', { paths: [...new Set(respelt)] });

  const merged = facts.changes.filter((change) => change.listed && change.owner === 'merge');
  if (merged.length) {
    yield (blame.commits.length ? warning : review)('file-arrived', { paths: pathsOf(merged) });
  }

  const unhashed = facts.changes.filter(
    ({ before, after }) => isStatOnly(before) || isStatOnly(after),
  );
  if (unhashed.length) yield note('file-not-hashed', { paths: pathsOf(unhashed) });
}

/** Entries of one list that are in one state get one finding between them. */
function* judgeAlike(group: Entry[], { truncated, facts }: RuleInput): RuleResults {
  const { list, state, kind } = group[0]!;
  const field = `results.${list}`;
  const paths = pathsOf(group);
  const all = (verdict: Claim['state'], found: string): Claim[] =>
    paths.map((path) => claim(verdict, field, path, found));

  switch (state) {
    case 'changed': {
      yield* all('confirmed', kind);
      if (list === `files_${kind}`) return;
      // `files_deleted` is optional, so a deletion under `files_edited` misleads nobody.
      const misleads = list === 'files_deleted' || (list === 'files_created' && kind === 'deleted');
      yield (misleads ? review : warning)('file-wrong-list', { field, paths, kind });
      return;
    }
    case 'changed-earlier':
      return yield* all('confirmed', 'changed in the course of the work');
    case 'ignored-changed':
      return yield* all('confirmed', 'ignored by git, and changed since the baseline');
    case 'ignored-unknown':
      return yield* all('unchecked', 'git does not track it, and the baseline has no record of it');
    case 'unreadable':
      return yield* all('unchecked', 'its folder cannot be read');
    case 'respelt':
      return yield* all('unchecked', 'its name differs from the one in git only by letter case');
    case 'other-branch':
      return yield* all('unchecked', 'changed on a branch that is not checked out');
    case 'earlier-commit':
      yield* all('unchecked', 'changed by an earlier commit');
      yield review('file-before-baseline', { field, paths });
      return;
    default: {
      // The agent may have renamed or undone it after writing the report.
      if (truncated && state !== 'outside') return yield* all('unchecked', CUT_OFF);
      const [code, found] = FAULTS[state];
      yield* all('contradicted', found);
      const isUnstaged = facts.comparison.subject.isBeingCommitted && state === 'unchanged';
      const heldBy = siblingWithEdit(paths, facts);
      yield error(isUnstaged ? 'file-unstaged' : code, { field, paths, heldBy });
    }
  }
}

/** If someone undid the agent's edit, the baseline of a sibling that began later may still have it. */
function siblingWithEdit(
  paths: string[],
  { siblings, comparison }: Facts,
): FindingData['file-unchanged']['heldBy'] {
  const { before } = comparison;
  const isListed = new Set(paths);
  const atBaseline = new Map(before.top.dirty.map(({ path, disk }) => [path, disk]));
  const isEdit = ({ path, disk }: DirtyFile): boolean =>
    isListed.has(path) && hasContent(disk) && !sameEntry(atBaseline.get(path) ?? null, disk);
  return siblings
    .filter(({ baseline }) => baseline.taken_at > before.taken_at)
    .sort((a, b) => b.baseline.taken_at - a.baseline.taken_at)
    .map(({ id, baseline }) => ({
      dispatch: id,
      paths: pathsOf(baseline.top.dirty.filter(isEdit)),
    }))
    .find((held) => held.paths.length);
}

/** A listed submodule counts as edited, whatever happened to the files in it. */
function kindOf({ path, changes }: ListedPath): string {
  const [first] = changes;
  return first?.inside === path ? 'edited' : (first?.kind ?? '');
}
