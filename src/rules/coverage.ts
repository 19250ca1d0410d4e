// Changed lines that no test ran. They decide nothing, unless a check has `min_coverage`.
import { gateOf } from '../checks/outcome.ts';
import { configuredChecks } from '../checks/select.ts';
import { isSourceFile } from '../ecosystems/index.ts';
import type { FileTally } from '../observe/coverage/unrun-lines.ts';
import { note, review, reviewNote, type Shortfall } from './findings.ts';
import type { RuleInput, RuleResults } from './rule.ts';

export function* coverageRule(given: RuleInput): RuleResults {
  const { files = [], checks = [] } = given.facts.checks.coverage ?? {};
  const shortfalls = checks.flatMap(({ name, minimum = 0, paths }): Shortfall | [] => {
    const covered = new Set(paths);
    const { runnable, missed } = sumOf(files.filter(({ path }) => covered.has(path)));
    // With no line that can run this is NaN, which is below no minimum.
    const share = (100 * (runnable - missed)) / runnable;
    return share < minimum ? { check: name, minimum, percent: Math.floor(share) } : [];
  });
  const gaps = files.filter(({ missed }) => missed > 0).sort((a, b) => b.missed - a.missed);
  if (gaps.length) {
    const weigh = shortfalls.length ? review : note;
    yield weigh('lines-unrun', { ...sumOf(files), files: gaps, shortfalls });
  }
  for (const { name, minimum, fault } of checks) {
    const weigh = minimum === undefined ? note : reviewNote;
    if (fault) yield weigh('lines-unmeasured', { check: name, fault });
  }
  for (const check of neverMeasured(given)) {
    yield reviewNote('lines-unmeasured', {
      check,
      fault: 'no report is read outside git, or after a run that was killed',
    });
  }
}

/** The passing checks with `min_coverage` whose coverage file was never looked for. */
function neverMeasured({ config, facts, blame }: RuleInput): string[] {
  if (!blame.own.some(({ path, after }) => after && isSourceFile(path))) return [];
  const unread = facts.checks.outcomes
    .filter((outcome) => gateOf(outcome) === 'pass' && !outcome.first.coverage)
    .map(({ first }) => first.name);
  return configuredChecks(config)
    .filter(({ name, min_coverage }) => min_coverage !== undefined && unread.includes(name))
    .map(({ name }) => name);
}

function sumOf(files: FileTally[]): { runnable: number; missed: number } {
  const sum = (key: 'runnable' | 'missed'): number =>
    files.reduce((total, file) => total + file[key], 0);
  return { runnable: sum('runnable'), missed: sum('missed') };
}
