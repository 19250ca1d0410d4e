// The build replaces this module with precompiled code that has the same exports, so that
// neither ajv's compiler nor the schema builder is loaded at run time.
import { createAjv } from './ajv.ts';
import { BriefFile } from './brief.ts';
import { Config } from './config.ts';
import { Report } from './report.ts';

const ajv = createAjv('explaining');

export const isReport = ajv.compile<Report>(Report);
export const isBriefFile = ajv.compile<BriefFile>(BriefFile);
export const isConfig = ajv.compile<Config>(Config);
