import type { Brief } from '../contract/brief.ts';
import type { Config } from '../contract/config.ts';
import { generatedGlobs, matcher, type PathMatcher } from '../contract/fence.ts';
import { isAgentMemory } from '../contract/host-traces.ts';
import { isByProduct, isLockfile } from '../ecosystems/output.ts';

const TEST_REPORT = /^(?:junit\.xml$|coverage\/(?:lcov|coverage-final\.json$|clover\.xml$))/;

/** A file that running the project's tools leaves behind, such as a cache or `junit.xml`. */
export function isLitter(path: string): boolean {
  return isByProduct(path) || TEST_REPORT.test(path);
}

/** Files that a tool writes as a side effect of the work. */
export function generatedMatcher(config: Config): PathMatcher {
  const configured = matcher(generatedGlobs(config));
  return (path) => isLockfile(path) || isLitter(path) || isAgentMemory(path) || configured(path);
}

/** Files whose old content may be lost: generated files, and the brief's `allow_discard`. */
export function expendableMatcher(brief: Brief, config: Config): PathMatcher {
  const isGenerated = generatedMatcher(config);
  const mayDiscard = matcher(brief.allow_discard ?? []);
  return (path) => isGenerated(path) || mayDiscard(path);
}
