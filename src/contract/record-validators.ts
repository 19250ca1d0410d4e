// For what returnslip itself stored. That is only whole or not, and needs no explaining, so these
// are TypeBox's own checks, which are a fraction of the size of ajv's.
import type { Static, TSchema } from 'typebox';
import { Check } from 'typebox/schema';
import { Attempt, Leg, Mark, Start, Terms } from './dispatch.ts';

type Guard<Value> = ((value: unknown) => value is Value) & { schema: TSchema };

function guard<Schema extends TSchema>(schema: Schema): Guard<Static<Schema>> {
  const isValid = (value: unknown): value is Static<Schema> => Check(schema, value);
  return Object.assign(isValid, { schema });
}

export const isStart = guard(Start);
export const isTerms = guard(Terms);
export const isLeg = guard(Leg);
export const isAttempt = guard(Attempt);
export const isMark = guard(Mark);
