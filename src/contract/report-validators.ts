// The build replaces each *-validators.ts with precompiled code that has the same exports, so
// that neither ajv's compiler nor the schema builder is loaded at run time. There are several so
// that a run loads only the one that it needs.
import { createAjv } from './ajv.ts';
import { Report } from './report.ts';

export const isReport = createAjv().compile<Report>(Report);
