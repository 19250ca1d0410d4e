// Which of the agent's changed lines the green checks ran.
import { type CheckOutcome, gateOf } from '../checks/outcome.ts';
import type { GateRequest } from '../checks/request.ts';
import { matcher } from '../contract/fence.ts';
import { isSourceFile, languageKeyOf } from '../ecosystems/index.ts';
import { beforeMerge } from '../observe/coverage/before-merge.ts';
import { readChangedCode } from '../observe/coverage/changed-code.ts';
import {
  type CoverageFacts,
  type MeasuringCheck,
  tallyCoverage,
} from '../observe/coverage/unrun-lines.ts';
import type { Details, Work } from '../rules/facts.ts';
import { generatedMatcher } from '../rules/generated.ts';

export async function observeCoverage(
  { comparison, changes, stats }: Work & Details,
  { config, checks, isMergedWithBase }: GateRequest,
  outcomes: CheckOutcome[],
): Promise<CoverageFacts | undefined> {
  const { store, now } = comparison;
  const measuring: MeasuringCheck[] = [];
  for (const check of checks) {
    const outcome = outcomes.find(({ first }) => first.name === check.name);
    // A check that fails may have stopped anywhere. Only the first round's run is measured.
    const coverage = outcome && gateOf(outcome) === 'pass' && outcome.first.coverage;
    if (!coverage) continue;
    const report = isMergedWithBase ? await beforeMerge(store, now.top.head!, coverage) : coverage;
    measuring.push({ ...check, report });
  }
  if (!measuring.length) return undefined;

  const isGenerated = generatedMatcher(config);
  const isTest = matcher(checks.flatMap(({ tests = [] }) => tests));
  const languages = new Set(measuring.flatMap(({ report }) => report.languages));
  const isCode = (path: string): boolean =>
    isSourceFile(path) || languages.has(languageKeyOf(path));
  const own = changes.filter(
    ({ path, owner }) => owner === 'agent' && isCode(path) && !isGenerated(path) && !isTest(path),
  );
  const code = await readChangedCode(store, own, { ...stats, all: changes });
  return tallyCoverage(code, measuring);
}
