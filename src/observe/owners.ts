// Whose change is it? docs/shared-trees.md gives these rules in words.
import type { FileState } from '../contract/dispatch.ts';
import { CONFIG_PATH, type PathTest } from '../contract/fence.ts';
import type { Change } from '../git/changes.ts';
import { sameEntry } from '../git/entry.ts';
import type { Commit, History } from '../git/history.ts';
import { arrivalTest } from './arrivals.ts';
import type { Acts, Company, Sibling } from './company.ts';
import type { ListedPath, OwnedChange, Owner } from './facts.ts';
import type { Scene } from './scene.ts';

export interface Clues {
  history: History;
  listed: ListedPath[];
  company: Company;
  /** The brief's explicit `allow`. */
  allow?: PathTest;
  /** The report's `not_mine`. */
  isDisowned: PathTest;
  /** What the checks left behind when this dispatch was graded before. */
  checkOutput: FileState[];
  /** The agent's changes then, and those in doubt. Being reformatted by a check excuses neither. */
  lastGraded: { own: FileState[]; doubtful: FileState[] };
  /** What earlier legs were graded to have changed. */
  ownBefore: FileState[];
}

export interface Attribution {
  changes: OwnedChange[];
  /** Newest first. */
  ownCommits: Commit[];
  doubtfulCommits: Commit[];
}

export async function attribute(
  scene: Scene,
  changes: Change[],
  clues: Clues,
): Promise<Attribution> {
  const isListed = listedTest(clues.listed);
  const hasArrived = await arrivalTest(scene, clues.history);
  const hasDoubt =
    changes.some((change) => !isListed(change)) ||
    clues.history.made.some(({ id }) => id !== scene.commit);
  const others = hasDoubt ? await clues.company.others() : [];

  const listedPaths = new Set(changes.filter(isListed).map(({ path }) => path));
  const commitOwners = new Map(
    clues.history.made.map((commit) => [
      commit,
      ownerOfCommit(commit, scene, clues, others, listedPaths),
    ]),
  );
  const commitsOf = (owner: Owner): Commit[] =>
    [...commitOwners].flatMap(([commit, its]) => (its === owner ? commit : []));
  const pathsOf = (owner: Owner): Set<string> =>
    new Set(commitsOf(owner).flatMap(({ paths }) => paths));
  const [inOwnCommit, inOthersCommit] = [pathsOf('agent'), pathsOf('other')];
  const uncommitted = new Set(scene.now.top.dirty.map(({ path }) => path));
  const wasUncommitted = new Set(scene.uncommitted.map(({ path }) => path));
  const pathsIn = (states: FileState[]): Set<string> => new Set(states.map(({ path }) => path));
  const [wasAgents, wasDoubtful] = [
    pathsIn(clues.lastGraded.own),
    pathsIn(clues.lastGraded.doubtful),
  ];
  const isCheckOutput = stateTest(clues.checkOutput.filter(({ path }) => !wasAgents.has(path)));
  const [wasOwn, isStamped] = [stateTest(clues.ownBefore), stateTest(clues.company.stamps)];
  const circumstances = byCircumstance(scene, clues);

  function ownerOf(change: Change): Owner {
    const { path, inside = path } = change;
    if (hasArrived(change)) return 'arrived';
    if (isListed(change)) return 'agent';
    if (scene.legs?.overwritten.has(path) && !scene.legs.last.has(path)) return 'other';
    if (inOwnCommit.has(inside)) return 'agent';
    if (isCheckOutput(change)) return wasDoubtful.has(path) ? 'unknown' : 'check';
    if (isStamped(change)) return 'other';
    if (clues.company.own?.wrote(path) || wasOwn(change)) return 'agent';
    if (others.some(({ wrote }) => wrote(path))) return 'other';
    const mayBeDiscarded = wasUncommitted.has(path) && !uncommitted.has(path);
    if (mayBeDiscarded && clues.company.own?.discards) return 'agent';
    if (mayBeDiscarded && others.some(({ discards }) => discards)) return 'other';
    if (inOthersCommit.has(inside) && !uncommitted.has(inside)) return 'other';
    // A config that `init` has just written differs from any base, and is the user's.
    if (path === CONFIG_PATH && change.kind === 'created' && !scene.landmarks) return 'unknown';
    const owner = circumstances(change);
    return owner !== 'other' && clues.isDisowned(path) ? 'disowned' : owner;
  }

  return {
    changes: changes.map((change) => ({
      ...change,
      owner: ownerOf(change),
      listed: isListed(change),
      settled: scene.legs?.unsettled?.has(change.path) === false,
    })),
    ownCommits: commitsOf('agent'),
    doubtfulCommits: commitsOf('unknown'),
  };
}

/**
 * The agent ran the checks too, so an unlisted file that they have just written again may be their
 * output. If git tracks it, they may as well have only reformatted an edit.
 */
export function reattribute(
  { now }: Scene,
  { changes, ownCommits, company }: Attribution & Clues,
  rewritten: Set<string>,
  mayBeOutput: PathTest,
): OwnedChange[] {
  const committed = new Set(ownCommits.flatMap(({ paths }) => paths));
  const untracked = new Set(now.top.dirty.flatMap((file) => (file.committed ? [] : file.path)));
  return changes.map((change) => {
    const { path } = change;
    if (!rewritten.has(path) || committed.has(path) || company.own?.wrote(path)) return change;
    return { ...change, owner: untracked.has(path) && mayBeOutput(path) ? 'check' : 'unknown' };
  });
}

/** Where nothing direct is known: who could have made the change? */
function byCircumstance(scene: Scene, { company, allow }: Clues): (change: Change) => Owner {
  const siblings = company.siblings.map((sibling) => ({
    ...sibling,
    made: stateTest(sibling.attempt?.changes ?? []),
    mayHaveMade: stateTest(sibling.attempt?.doubtful ?? []),
  }));
  return (change) => {
    if (siblings.some(({ made }) => made(change))) return 'other';
    const suspects = siblings.filter(({ finished, confined, allow, mayHaveMade }) =>
      finished ? mayHaveMade(change) : !confined || allow?.(change.path),
    );
    if (isSiblingsAlone(change.path, suspects, allow)) return 'other';
    if (company.background || !scene.certain) return 'unknown';
    const isMineAlone = allow?.(change.path) && !suspects.some((each) => each.allow?.(change.path));
    return isMineAlone || !suspects.length ? 'agent' : 'unknown';
  };
}

function ownerOfCommit(
  commit: Commit,
  scene: Scene,
  clues: Clues,
  others: Acts[],
  listed: Set<string>,
): Owner {
  const { siblings, background, own } = clues.company;
  const { id, paths } = commit;
  if (scene.legs?.commitsOfOthers.has(id)) return 'other';
  if (id === scene.commit || own?.committed(commit)) return 'agent';
  if (siblings.some(({ attempt }) => attempt?.commits.includes(id))) return 'other';
  if (others.some(({ committed }) => committed(commit))) return 'other';

  const atWork = siblings.filter(({ finished, confined }) => !finished && !confined);
  if (paths.length && paths.every(clues.isDisowned)) return 'disowned';
  if (
    paths.length &&
    paths.every((path) => !listed.has(path) && isSiblingsAlone(path, atWork, clues.allow))
  ) {
    return 'other';
  }
  // With an inferred baseline, a commit after the claimed one may be anybody's.
  if (scene.baseline.source === 'commit-parent') return 'unknown';
  if (!background && !atWork.length) return 'agent';
  // Its transcript shows no commit, but would not show one that a script or an alias made.
  if (own && !own.madeCommits) return 'unknown';
  return paths.length && paths.every((path) => listed.has(path)) ? 'agent' : 'unknown';
}

function isSiblingsAlone(path: string, siblings: Sibling[], allow?: PathTest): boolean {
  return !allow?.(path) && siblings.some((sibling) => sibling.allow?.(path));
}

function listedTest(listed: ListedPath[]): (change: Change) => boolean {
  const covered = listed
    .filter(({ state }) => state === 'changed')
    .flatMap(({ changes }) => changes);
  // Naming a file in a submodule also accounts for the submodule's own entry.
  const paths = new Set(covered.flatMap(({ path, inside }) => (inside ? [path, inside] : [path])));
  return ({ path }) => paths.has(path);
}

/** Whether a change left its file exactly as recorded. */
export function stateTest(states: FileState[]): (change: Change) => boolean {
  const entries = new Map(states.map(({ path, entry }) => [path, entry]));
  return ({ path, after }) => entries.has(path) && sameEntry(entries.get(path) ?? null, after);
}
