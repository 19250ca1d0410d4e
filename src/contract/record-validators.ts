// For what returnslip itself stored. Precompiled by the build, like validators.ts.
import { createAjv } from './ajv.ts';
import { Attempt, Dispatch } from './dispatch.ts';

const ajv = createAjv('terse');

export const isDispatch = ajv.compile<Dispatch>(Dispatch);
export const isAttempt = ajv.compile<Attempt>(Attempt);
