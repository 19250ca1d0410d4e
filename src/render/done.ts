import type { Claim, Grade } from '../contract/grade.ts';

const STATES: Record<Claim['state'], string> = {
  confirmed: 'done',
  contradicted: 'NOT done',
  unchecked: 'unchecked',
};

/** One line for each item of the brief's `done`. */
export function doneLines({ claims }: Grade): string[] {
  return claims
    .filter(({ field }) => field.startsWith('done.'))
    .map(({ state, claimed, found }) => `${STATES[state]}: ${claimed} (${found})`);
}
