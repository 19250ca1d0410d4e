import { ReturnslipError, messageOf } from '../contract/errors.ts';
import type { JobRequest } from '../contract/job-request.ts';

/** Only parses the JSON. `planJob` validates the request, for every front end alike. */
export function parseRequest(text: string): JobRequest {
  try {
    return JSON.parse(text) as JobRequest;
  } catch (error) {
    throw new ReturnslipError('request', `the request is not valid JSON: ${messageOf(error)}`);
  }
}
