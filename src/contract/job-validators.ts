// Apart from validators.ts, so that the gate and the hooks do not load it. Precompiled likewise.
import { createAjv } from './ajv.ts';
import { JobRequest } from './job-request.ts';

export const isJobRequest = createAjv('explaining').compile<JobRequest>(JobRequest);
