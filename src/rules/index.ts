import type { Rule } from './case.ts';
import { commitRule } from './commit.ts';
import { countsRule } from './counts.ts';
import { discoveryRule } from './discovery.ts';
import { fenceRule } from './fence.ts';
import { gateRule } from './gate.ts';
import { listedFilesRule } from './listed-files.ts';
import { locationRule } from './location.ts';
import { messageRule } from './message.ts';
import { preloadRule } from './preload.ts';
import { structureRule } from './structure.ts';
import { unlistedFilesRule } from './unlisted-files.ts';
import { verdictRule } from './verdict.ts';
import { verifierRule } from './verifier.ts';

/** Findings of one severity are shown in this order. */
export const RULES: Rule[] = [
  messageRule,
  preloadRule,
  discoveryRule,
  verifierRule,
  listedFilesRule,
  unlistedFilesRule,
  fenceRule,
  gateRule,
  commitRule,
  locationRule,
  countsRule,
  verdictRule,
  structureRule,
];
