import type { Config } from '../contract/config.ts';
import { generatedGlobs, matcher, type PathMatcher } from '../contract/fence.ts';
import { isAgentMemory } from '../contract/host-traces.ts';
import { isByProduct, isLockfile } from '../ecosystems/output.ts';

const TEST_REPORT = /^(?:junit\.xml$|coverage\/(?:lcov|coverage-final\.json$|clover\.xml$))/;

/** Left by merely running a project's tools, where the project forgot to ignore it. */
export function isLitter(path: string): boolean {
  return isByProduct(path) || TEST_REPORT.test(path);
}

/** Files that a tool writes as a side effect of the work. */
export function generatedMatcher(config: Config): PathMatcher {
  const configured = matcher(generatedGlobs(config));
  return (path) => isLockfile(path) || isLitter(path) || isAgentMemory(path) || configured(path);
}
