// Any work implies a few claims, whatever its report says. `accept` means that each was confirmed.
import type { RuleFinding } from '../findings.ts';
import type { RuleInput } from '../rule.ts';

/** The only cases in which a claim stays unchecked and the work is accepted all the same. */
export type Exception =
  /** The project has no checks, and the report says `not-run`. */
  | 'no-checks'
  | 'ignored-past-limits'
  /** The baseline was wanted only because tests were skipped, and cannot be run. */
  | 'only-skips'
  /** No check prints results that can be read. */
  | 'unreadable-results'
  /** No check is seen to run a changed test file, and its source shows no weaker test. */
  | 'file-not-run'
  /** The change lies in a running sibling's fence, and no transcript speaks against that. */
  | 'sibling-fence';

/** `found` gives the evidence or, for an unchecked claim, the reason why there is none. */
export type Answer =
  | { state: 'confirmed'; found: string; findings?: RuleFinding[] }
  | { state: 'contradicted'; found: string; findings: RuleFinding[] }
  | { state: 'unchecked'; found: string; findings?: RuleFinding[]; exception?: Exception };

export interface ImpliedClaim {
  /** Its `field` among the grade's claims. */
  field: string;
  claimed: string;
  /** `left-out` if the claim cannot apply, or the brief waives it. Findings may be due even then. */
  answer(given: RuleInput): Answer | { state: 'left-out'; findings?: RuleFinding[] };
}
