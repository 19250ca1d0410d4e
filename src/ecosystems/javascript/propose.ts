import type { Part } from '../part.ts';
import type { Proposer } from '../proposer.ts';
import { lockfileChecks } from './lockfile.ts';
import { directlyNeededBy, membersOf } from './manifest.ts';
import { analysisChecks } from './propose-analysis.ts';
import { type Proposal, testChecks } from './propose-tests.ts';

export const proposer: Proposer = {
  knows: ['npm', 'pnpm', 'yarn', 'bun', 'turbo', 'nx'],
  manifests: ['package.json'],
  sharedFiles: '*.{json,yaml,lock}',

  checksOf(part, parts) {
    return [...lockfileChecks(part), ...proposalsFor(part, parts).map(({ check }) => check)];
  },

  needs: (part, parts) => directlyNeededBy(part, parts).map(({ folder }) => folder),
};

/** Each member needs the proposals for its workspace's top, and those cost a walk through all members. */
const cache = new WeakMap<Part, Proposal[]>();

function proposalsFor(part: Part, parts: Part[]): Proposal[] {
  if (!cache.has(part)) {
    const tops = parts.filter((top) => part.isInside(top) && membersOf(top, [part]).length);
    const above = tops.flatMap((top) => proposalsFor(top, parts));
    const tests = above.some(({ runsTests }) => runsTests) ? [] : testChecks(part, parts);
    const done = [...above, ...tests].flatMap(({ steps }) => steps);
    cache.set(part, [
      ...tests,
      ...analysisChecks(part, parts, { done, isMember: tops.length > 0 }),
    ]);
  }
  return cache.get(part)!;
}
