// Were the user's ignored files harmed, or committed?
import { matcher } from '../contract/fence.ts';
import { pathsOf } from '../git/changes.ts';
import { groupBy } from '../text/group.ts';
import { treesOf, type Work } from './facts.ts';
import { error, review, type RuleFinding } from './findings.ts';
import { generatedMatcher } from './generated.ts';
import type { RuleInput, RuleResults } from './rule.ts';
import { harmTo } from './survival.ts';

export function* lostIgnoredFiles(given: RuleInput): RuleResults<RuleFinding> {
  const { facts, dispatch } = given;
  const lost = treesOf(facts)
    .flatMap(({ ignored }) => ignored.filter(lossMatcher(given)))
    .map((file) => ({ ...file, harm: harmTo(file) }));
  for (const files of groupBy(lost, ({ harm, isKept }) => `${harm} ${isKept}`).values()) {
    const { harm, isKept = false } = files[0]!;
    yield review('ignored-lost', { paths: pathsOf(files), dispatch, how: harm!, isKept });
  }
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
    if (facts.backstory?.ownIgnored.has(path)) return false;
    // An agent that says it created the file did not know that it was there.
    if (listed && !created.has(path)) return false;
    // A check may overwrite its own output. If the file was gone, it may only have made an empty one.
    const isCheckOutput = harm === 'overwritten' && facts.checks.rewritten.has(path);
    return !isCheckOutput;
  };
}

export function* committedIgnoredRule({ facts }: RuleInput): RuleResults {
  const listed = new Set(pathsOf(facts.changes.filter((change) => change.listed)));
  const groups = groupBy(
    facts.committedIgnored,
    ({ path, wasUsers }) => wasUsers && !listed.has(path),
  );
  for (const [isUsersUnlisted, files] of groups) {
    yield (isUsersUnlisted ? error : review)('commit-ignored', { paths: pathsOf(files) });
  }
}
