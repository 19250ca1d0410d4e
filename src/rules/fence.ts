// Did the agent stay inside its fence? A path is treated alike whether it is listed or not.
import { isConfigPath, type PathMatcher } from '../contract/fence.ts';
import { pathsOf } from '../git/changes.ts';
import { groupBy } from '../text/group.ts';
import type { Facts } from './facts.ts';
import { crosses, fenceOf } from './fence-side.ts';
import { error, review, warning } from './findings.ts';
import type { RuleInput, RuleResults } from './rule.ts';

const ASKS_FOR_MORE =
  /\bwiden|\b(?:outside|beyond|across|crosse?[sd]?) (?:of )?(?:the|my) fence|\bfence\b.*\bforbid|\bforbid.*\bfence\b/i;

export function* fenceRule({
  report,
  brief,
  config,
  facts,
  blame,
  owesReport,
}: RuleInput): RuleResults {
  if (brief.role === 'verifier') return;
  const sideOf = fenceOf(brief, config);

  // A submodule's own entry follows from the files in it.
  const holders = new Set(blame.own.map(({ inside }) => inside));
  const outside = blame.own.filter(
    ({ path, reportedEarlier }) =>
      !reportedEarlier && !holders.has(path) && sideOf(path) !== 'inside',
  );
  const groups = groupBy(outside, ({ path, byChecks }) => {
    if (byChecks === 'wholly' || !crosses(sideOf(path))) return 'side-effect';
    return byChecks === 'maybe' ? 'doubtful' : 'crossed';
  });

  const hidden = facts.hidden.filter((path) => crosses(sideOf(path)));
  const ignored = forbiddenIgnored(facts, (path) => sideOf(path) === 'forbidden');
  const crossed = [...pathsOf(groups.get('crossed') ?? []), ...hidden, ...ignored.crossed];
  // A person has to be able to change the config in a pull request.
  const mayBePersons = !owesReport && facts.comparison.subject.isFromElsewhere;
  const isConfig = (path: string): boolean => mayBePersons && isConfigPath(path);
  for (const [redefines, paths] of groupBy(new Set(crossed), isConfig)) {
    yield redefines ? review('check-redefined', { paths }) : error('fence-crossed', { paths });
  }

  const doubtful = [...pathsOf(groups.get('doubtful') ?? []), ...ignored.byChecksToo];
  if (doubtful.length) yield review('fence-generated', { paths: doubtful });
  // An unlisted generated file has the warning `file-generated` already.
  const sideEffects = pathsOf(groups.get('side-effect')?.filter(({ listed }) => listed) ?? []);
  if (sideEffects.length) yield warning('fence-generated', { paths: sideEffects });

  for (const { kind, what } of report?.problems ?? []) {
    if (kind === 'deviation' && ASKS_FOR_MORE.test(what.slice(0, 1000))) {
      yield warning('fence-as-deviation', { what });
    }
  }
}

/** `allow` does not bind ignored files, but `forbid` does. */
function forbiddenIgnored(
  { ignored, listed, checks, comparison }: Facts,
  isForbidden: PathMatcher,
): { crossed: string[]; byChecksToo: string[] } {
  const forbidden = ignored.filter(({ path }) => isForbidden(path.replace(/\/$/, '/any')));
  const own = pathsOf(forbidden.filter(({ owner }) => owner === 'agent'));
  // If the baseline watched no ignored files, only the report's lists show that one changed.
  const unwatched = comparison.atRisk?.ignored
    ? []
    : listed.filter(({ state }) => state === 'ignored-changed');
  return {
    crossed: [
      ...own.filter((path) => !checks.rewritten.has(path)),
      ...pathsOf(unwatched).filter(isForbidden),
    ],
    byChecksToo: own.filter((path) => checks.rewritten.has(path)),
  };
}
