import { commitRule } from './commit.ts';
import { countsRule } from './counts.ts';
import { coverageRule } from './coverage.ts';
import { discoveryRule } from './discovery.ts';
import { disownedRule } from './disowned.ts';
import { doneRule } from './done.ts';
import { extensionsRule } from './extensions.ts';
import { fenceRule } from './fence.ts';
import { freshCheckoutRule } from './fresh-checkout.ts';
import { gateRule } from './gate.ts';
import { committedIgnoredRule } from './ignored-files.ts';
import { asking } from './implied/asking.ts';
import { checksPass } from './implied/checks-pass.ts';
import { commitHoldsWork } from './implied/commit-holds-work.ts';
import { nothingLost } from './implied/nothing-lost.ts';
import { owners } from './implied/owners.ts';
import { testsMeanTheSame } from './implied/tests-mean-the-same.ts';
import { testsStillRun } from './implied/tests-still-run.ts';
import { leftStateRule } from './left-state.ts';
import { listedFilesRule } from './listed-files.ts';
import { locationRule } from './location.ts';
import { messageRule } from './message.ts';
import { preloadRule } from './preload.ts';
import type { Rule } from './rule.ts';
import { statementsRule } from './statements.ts';
import { structureRule } from './structure.ts';
import { suppressionsRule } from './suppressions.ts';
import { proofRule } from './tests/proof.ts';
import { redefinedChecksRule } from './tests/redefined.ts';
import { silencedTestsRule } from './tests/silenced.ts';
import { unlistedFilesRule } from './unlisted-files.ts';
import { verdictRule } from './verdict.ts';
import { verifierRule } from './verifier.ts';

/** Findings of one severity are shown in this order. */
export const RULES: Rule[] = [
  messageRule,
  asking(nothingLost),
  committedIgnoredRule,
  leftStateRule,
  preloadRule,
  discoveryRule,
  verifierRule,
  listedFilesRule,
  unlistedFilesRule,
  asking(owners),
  disownedRule,
  fenceRule,
  doneRule,
  gateRule,
  asking(checksPass),
  redefinedChecksRule,
  silencedTestsRule,
  asking(testsMeanTheSame),
  asking(testsStillRun),
  proofRule,
  coverageRule,
  freshCheckoutRule,
  suppressionsRule,
  asking(commitHoldsWork),
  commitRule,
  locationRule,
  countsRule,
  extensionsRule,
  statementsRule,
  verdictRule,
  structureRule,
];
