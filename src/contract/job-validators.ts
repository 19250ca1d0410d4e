import { createAjv } from './ajv.ts';
import { JobRequest } from './job-request.ts';

export const isJobRequest = createAjv().compile<JobRequest>(JobRequest);
