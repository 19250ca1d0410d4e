import { createAjv } from './ajv.ts';
import { JobRequest } from './job-request.ts';

export const isJobRequest = createAjv('explaining').compile<JobRequest>(JobRequest);
