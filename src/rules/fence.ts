// Did the agent stay inside its fence? A path is treated alike whether it is listed or not.
import { isConfigPath, type PathMatcher } from '../contract/fence.ts';
import { pathsOf } from '../git/changes.ts';
import { groupBy } from '../text/group.ts';
import type { Facts } from './facts.ts';
import { crosses, fenceOf, ignoredForbiddenMatcher } from './fence-side.ts';
import { error, review, warning } from './findings.ts';
import type { RuleInput, RuleResults } from './rule.ts';

/** As in "please widen the fence", "it is outside my fence" and "the fence forbids it". */
const ASKS_FOR_MORE =
  /\bwiden|\b(?:outside|beyond|across|crosse?[sd]?) (?:of )?(?:the|my) fence|\bfence\b.*\bforbid|\bforbid.*\bfence\b/i;

export function* fenceRule(given: RuleInput): RuleResults {
  const { report, brief, config, facts, blame, owesReport } = given;
  if (brief.role === 'verifier') return;
  const sideOf = fenceOf(brief, config);

  // A submodule's entry changes whenever a file in it does, so only those files are judged.
  const submodules = new Set(blame.own.map(({ inside }) => inside));
  const outside = blame.own.filter(
    ({ path, reportedEarlier }) =>
      !reportedEarlier && !submodules.has(path) && sideOf(path) !== 'inside',
  );
  const groups = groupBy(outside, ({ path, byChecks }) => {
    if (byChecks === 'wholly' || !crosses(sideOf(path))) return 'side-effect';
    return byChecks === 'maybe' ? 'doubtful' : 'crossed';
  });

  const hidden = facts.hidden.filter((path) => crosses(sideOf(path)));
  const ignored = forbiddenIgnored(facts, ignoredForbiddenMatcher(brief, config));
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

/** An ignored file may change outside `allow`, but not under `forbid`. */
function forbiddenIgnored(
  { ignored, listed, checks, comparison }: Facts,
  isForbidden: PathMatcher,
): { crossed: string[]; byChecksToo: string[] } {
  const forbidden = ignored.filter(({ path }) => isForbidden(path));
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
