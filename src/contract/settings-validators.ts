import { createAjv } from './ajv.ts';
import { BriefFile } from './brief.ts';
import { Config } from './config.ts';

const ajv = createAjv();

export const isBriefFile = ajv.compile<BriefFile>(BriefFile);
export const isConfig = ajv.compile<Config>(Config);
