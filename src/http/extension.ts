import { LIMITS } from '../contract/limits.ts';
import { VERSION } from '../contract/version.ts';

/** The features of this server that a client may count on. */
export const EXTENSION = {
  name: 'returnslip',
  version: VERSION,
  schema_versions: { request: 1, job: 1, event: 1, evidence: 1, result: 1, grade: 1 },
  capabilities: ['submit', 'list', 'get', 'watch', 'cancel', 'review', 'profiles', 'workspaces'],
  limits: { body_bytes: LIMITS.inputBytes, wait_seconds: LIMITS.waitSeconds },
};
