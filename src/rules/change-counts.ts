// Counts of the agent's files, lines and commits. There is more than one honest way to count: a
// rename may be one file or two, and a lockfile may be left out. Each way gives one "reading".
import { type Change, type ChangeKind, pathsOf } from '../git/changes.ts';
import type { LineStats, Rename } from '../git/line-stats.ts';
import type { CounterResult } from '../observe/claims/counters.ts';
import type { OwnedCommit } from '../owners/attribute.ts';
import { generatedMatcher } from './generated.ts';
import type { RuleInput } from './rule.ts';

/** One way to look at the agent's work. */
interface View {
  changes: Change[];
  /** If false, `renames` is empty, and a rename is a deleted file and a created one. */
  pairsRenames: boolean;
  renames: Rename[];
  stats: LineStats;
}

const ofKind = ({ changes }: View, kind: ChangeKind): number =>
  changes.filter((each) => each.kind === kind).length;

/** NaN if the lines of some file could not be counted. */
function countLines({ changes, renames, stats }: View, side: 'added' | 'removed'): number {
  const paired = new Set(renames.flatMap(({ from, to }) => [from, to]));
  const unpaired = changes
    .filter(({ path }) => !paired.has(path))
    .map(({ path }) => stats.lines.get(path));
  return [...unpaired, ...renames].reduce((sum, stat) => sum + (stat?.[side] ?? NaN), 0);
}

/** Without the files for which `git diff` shows no lines. */
function asGitDiffs(view: View): View {
  const undiffed = new Set(view.stats.undiffed);
  return { ...view, changes: view.changes.filter(({ path }) => !undiffed.has(path)) };
}

const COUNTERS = new Map<string, (view: View) => number[]>([
  ['files_created', (view) => [ofKind(view, 'created') - view.renames.length]],
  ['files_deleted', (view) => [ofKind(view, 'deleted') - view.renames.length]],
  [
    'files_edited',
    (view) => [ofKind(view, 'edited'), ofKind(view, 'edited') + view.renames.length],
  ],
  ['files_changed', (view) => [view.changes.length - view.renames.length]],
  ['lines_added', (view) => [view, asGitDiffs(view)].map((each) => countLines(each, 'added'))],
  ['lines_removed', (view) => [view, asGitDiffs(view)].map((each) => countLines(each, 'removed'))],
]);

/** Returns undefined if the name is not that of a built-in count. */
export function countChanges(
  name: string,
  claimed: number,
  given: RuleInput,
): CounterResult | undefined {
  if (name === 'commits') return countCommits(given);
  const views = viewsOf(given);
  if (name === 'files_renamed') return countRenames(views, claimed);

  const count = COUNTERS.get(name);
  if (!count) return undefined;
  const readings = [...views.flatMap(count), ...asListed(name, given)];
  if (readings.includes(claimed)) return { readings };
  const doubt = doubtAbout(name, given, readings);
  return doubt ? { problem: doubt } : { readings };
}

function countCommits({ facts, blame }: RuleInput): CounterResult {
  const { subject, legs } = facts.comparison;
  if (blame.doubtfulCommits.length) return { problem: 'some commits have no known owner' };
  if (!subject.hasKnownStart) return { problem: 'the baseline was inferred' };
  const inLastLeg = blame.commits.filter(({ id }) => legs?.lastCommits.has(id) ?? true);
  const withAndWithoutMerges = (commits: OwnedCommit[]): number[] => [
    commits.length,
    commits.filter(({ parents }) => parents.length < 2).length,
  ];
  return { readings: [blame.commits, inLastLeg].flatMap(withAndWithoutMerges) };
}

/** With and without generated files, and for a resumed agent its last leg alone. The fullest is first. */
function viewsOf({ facts, config, blame }: RuleInput): View[] {
  const isGenerated = generatedMatcher(config);
  const submodules = new Set(facts.changes.map(({ inside }) => inside));
  const own = blame.own.filter(({ path }) => !submodules.has(path));
  const sets = [
    own,
    own.filter(({ listed, path }) => listed || !isGenerated(path)),
    own.filter(({ path }) => !isGenerated(path)),
  ];
  const views = (changes: Change[], stats: LineStats): View[] => {
    const paths = new Set(pathsOf(changes));
    const renames = stats.renames.filter(({ from, to }) => paths.has(from) && paths.has(to));
    return [
      { changes, stats, pairsRenames: false, renames: [] },
      { changes, stats, pairsRenames: true, renames },
      ...(stats.asConfigured ? views(changes, stats.asConfigured) : []),
    ];
  };
  const ofAllLegs = sets.flatMap((changes) => views(changes, facts.stats));
  const { legs } = facts.comparison;
  if (!legs || !facts.lastLegStats) return ofAllLegs;

  const isOwn = new Set(blame.own);
  const othersFiles = new Set(pathsOf(facts.changes.filter((change) => !isOwn.has(change))));
  const lastLeg = [...legs.last.values()].filter(({ path }) => !othersFiles.has(path));
  return [...ofAllLegs, ...views(lastLeg, facts.lastLegStats)];
}

/** The length of the report's own list, if that is true and whole. It may hold ignored files too. */
function asListed(name: string, { facts, blame }: RuleInput): number[] {
  const entries = facts.listed.filter(({ list }) => name === 'files_changed' || list === name);
  const isTrue = entries.every(({ state }) => state === 'changed' || state === 'ignored-changed');
  const isWhole = blame.own.every(({ listed, kind }) => listed || kind === 'deleted');
  return name.startsWith('files_') && entries.length && isTrue && isWhole ? [entries.length] : [];
}

function countRenames(views: View[], claimed: number): CounterResult {
  const readings = views
    .filter(({ pairsRenames }) => pairsRenames)
    .map(({ renames }) => renames.length);
  const [all] = views as [View];
  const possible = Math.min(ofKind(all, 'created'), ofKind(all, 'deleted'));
  const mayBeRewritten = claimed > readings[0]! && claimed <= possible;
  return mayBeRewritten
    ? { problem: 'git cannot pair a file that was renamed and rewritten' }
    : { readings };
}

function doubtAbout(
  name: string,
  { facts, blame }: RuleInput,
  readings: number[],
): string | undefined {
  const { listed, commits } = facts;
  if (listed.some(({ state }) => state === 'earlier-commit' || state === 'ignored-unknown')) {
    return 'not every listed file could be compared with the baseline';
  }
  if (blame.doubtful.some(({ kind }) => kind === 'deleted')) {
    return 'some changes have no known owner';
  }
  if (!name.startsWith('lines_')) return undefined;
  if (readings.some(Number.isNaN) || listed.some(({ state }) => state === 'ignored-changed')) {
    return 'the lines of an ignored, large or submodule file are not counted';
  }
  const merged = new Set(commits.flatMap(({ owner, paths }) => (owner === 'merge' ? paths : [])));
  const isMixed = blame.own.some(({ path }) => merged.has(path));
  return isMixed ? 'a merge changed the same files' : undefined;
}
