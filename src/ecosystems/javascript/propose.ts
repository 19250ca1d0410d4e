import type { Part, Proposer } from '../proposer.ts';
import { lockfileChecks } from './lockfile.ts';
import { dependenciesOf, manifestOf, membersOf } from './manifest.ts';
import { analysisChecks } from './propose-analysis.ts';
import { type Proposal, testChecks } from './propose-tests.ts';

export const proposer: Proposer = {
  knows: ['npm', 'pnpm', 'yarn', 'bun', 'turbo', 'nx'],
  manifests: ['package.json'],
  sharedFiles: '*.{json,yaml,lock}',

  checksOf(part, parts) {
    return [...lockfileChecks(part), ...proposalsFor(part, parts).map(({ check }) => check)];
  },

  needs(part, parts) {
    const names = dependenciesOf(part);
    const needed = parts.filter((other) => names.includes(manifestOf(other).name ?? ''));
    return needed.map(({ folder }) => folder);
  },
};

/** Each member asks for those of its workspace's top, which cost a walk through all members. */
const known = new WeakMap<Part, Proposal[]>();

function proposalsFor(part: Part, parts: Part[]): Proposal[] {
  if (!known.has(part)) {
    const tops = parts.filter((top) => part.isInside(top) && membersOf(top, [part]).length);
    const above = tops.flatMap((top) => proposalsFor(top, parts));
    const tests = above.some(({ runsTests }) => runsTests) ? [] : testChecks(part, parts);
    const done = [...above, ...tests].flatMap(({ steps }) => steps);
    known.set(part, [
      ...tests,
      ...analysisChecks(part, parts, { done, isMember: tops.length > 0 }),
    ]);
  }
  return known.get(part)!;
}
