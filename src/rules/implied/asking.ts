import { review } from '../findings.ts';
import { claim, type Rule } from '../rule.ts';
import type { ImpliedClaim } from './answer.ts';

/**
 * Makes a rule of an implied claim. Unless the claim is confirmed, left out or an exception, the
 * verdict is at least `review`, even if no finding of the claim's own says so.
 */
export function asking(implied: ImpliedClaim): Rule {
  return function* (given) {
    const answer = implied.answer(given);
    const { findings = [] } = answer;
    yield* findings;
    if (answer.state === 'left-out') return;
    yield claim(answer.state, implied.field, implied.claimed, answer.found);

    const isSettled =
      answer.state === 'confirmed' || (answer.state === 'unchecked' && answer.exception);
    if (isSettled || !given.givesVerdict || findings.some(({ next }) => next !== 'accept')) return;
    const { field, claimed } = implied;
    yield review('claim-unconfirmed', { field, claimed, found: answer.found });
  };
}
