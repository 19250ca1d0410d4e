// Reads an agent's own test run from what its command printed. A piped run exits 0, whatever failed.
import { stripVTControlCharacters } from 'node:util';
import type { Step } from '../contract/agent.ts';
import type { TestResults } from '../contract/test-results.ts';
import { seemsToRunTests } from '../ecosystems/commands.ts';
import { OutputReader } from '../ecosystems/output-reader.ts';

export interface TestRun {
  result: 'pass' | 'fail' | 'unknown';
  results?: TestResults;
}

/** Nothing if the step plainly ran no tests. */
export function testRunIn(step: Step): TestRun | undefined {
  if (step.kind !== 'shell' || step.wasRefused) return undefined;
  const reader = new OutputReader();
  for (const line of stripVTControlCharacters(step.output).split('\n')) {
    reader.add(line.trimEnd(), 'stdout');
  }
  const { results } = reader;
  if (!results) return seemsToRunTests(step.input) ? { result: 'unknown' } : undefined;
  const hasFailed = results.failures.length > 0 || results.summaries.some(({ failed }) => failed);
  return { result: hasFailed ? 'fail' : 'pass', results };
}
