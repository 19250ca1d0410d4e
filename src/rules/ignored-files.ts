// Were the user's ignored files harmed, or committed?
import { matcher } from '../contract/fence.ts';
import { pathsOf } from '../git/changes.ts';
import { groupBy } from '../text/group.ts';
import { someOf } from '../text/safe-text.ts';
import type { Work } from './facts.ts';
import { error, review } from './findings.ts';
import { generatedMatcher } from './generated.ts';
import { claim, type RuleInput, type RuleResults } from './rule.ts';
import { harmTo } from './survival.ts';

export function* ignoredFilesRule(given: RuleInput): RuleResults {
  const { facts, dispatch } = given;
  const trees = facts.home ? [facts, facts.home] : [facts];
  const lost = trees
    .flatMap(({ ignored }) => ignored.filter(lossMatcher(given)))
    .map((file) => ({ ...file, harm: harmTo(file) }));
  for (const files of groupBy(lost, ({ harm, isKept }) => `${harm} ${isKept}`).values()) {
    const { harm, isKept = false } = files[0]!;
    yield review('ignored-lost', { paths: pathsOf(files), dispatch, how: harm!, isKept });
  }

  const unwatched = trees.flatMap(({ comparison }) => comparison.held?.ignored?.unwatched ?? []);
  if (unwatched.length) {
    const why = `not all of ${someOf(unwatched, 3)} is watched: too many files, or unreadable`;
    yield claim('unchecked', 'ignored files', 'unharmed', why);
  }
  yield* judgeCommitted(given);
}

function lossMatcher({
  brief,
  config,
  facts,
}: RuleInput): (file: Work['ignored'][number]) => boolean {
  const isGenerated = generatedMatcher(config);
  const mayDiscard = matcher(brief.allow_discard ?? []);
  const created = new Set(pathsOf(facts.listed.filter(({ list }) => list === 'files_created')));
  return (file) => {
    const { path, owner, listed } = file;
    const harm = harmTo(file);
    if (!harm || owner === 'other' || isGenerated(path) || mayDiscard(path)) return false;
    // An agent that says it created the file did not know that it was there.
    if (listed && !created.has(path)) return false;
    // A file that is gone is not excused so: a check may make an empty database in its place.
    const isCheckOutput = harm === 'overwritten' && facts.checks.rewritten.has(path);
    return !isCheckOutput;
  };
}

function* judgeCommitted({ facts }: RuleInput): RuleResults {
  const listed = new Set(pathsOf(facts.changes.filter((change) => change.listed)));
  const groups = groupBy(
    facts.committedIgnored,
    ({ path, wasUsers }) => wasUsers && !listed.has(path),
  );
  for (const [isUsersUnlisted, files] of groups) {
    yield (isUsersUnlisted ? error : review)('commit-ignored', { paths: pathsOf(files) });
  }
}
