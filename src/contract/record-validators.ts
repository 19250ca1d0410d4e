// For what returnslip itself stored.
import { createAjv } from './ajv.ts';
import { Attempt, Leg, Mark, Start, Terms } from './dispatch.ts';

const ajv = createAjv('terse');

export const isStart = ajv.compile<Start>(Start);
export const isTerms = ajv.compile<Terms>(Terms);
export const isLeg = ajv.compile<Leg>(Leg);
export const isAttempt = ajv.compile<Attempt>(Attempt);
export const isMark = ajv.compile<Mark>(Mark);
