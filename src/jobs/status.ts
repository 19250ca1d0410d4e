// The one table from which every status of a job or a patch comes.
import type { Evidence, JobResult } from '../contract/job-result.ts';

/** Each situation has the result's status and the evidence's. The gravest is first. */
const SITUATIONS = {
  'setup-failed': ['error', 'BLOCKED'],
  stopped: ['blocked', 'BLOCKED'],
  'check-failed': ['blocked', 'FAIL'],
  faulted: ['blocked', 'FAIL'],
  incomplete: ['blocked', 'PARTIAL'],
  patched: ['changed', 'PASS'],
  'proven-unchanged': ['unchanged', 'PASS'],
  unchanged: ['unchanged', 'PARTIAL'],
} as const satisfies Record<string, readonly [JobResult['status'] | 'error', Evidence['status']]>;

type Situation = keyof typeof SITUATIONS;

/** The one blocker that a reviewer's approval lifts. */
export const NEEDS_REVIEW = 'NEEDS_REVIEW';

/** Why a job needs attention. */
export interface Blocker {
  situation: 'setup-failed' | 'stopped' | 'check-failed' | 'faulted' | 'incomplete';
  code: string;
  /** returnslip's own words, fit for events and the compact view. */
  message: string;
  /** Shown only in the result, as these lines may quote the agent. */
  details?: string[];
}

interface JobFacts {
  blockers: Blocker[];
  hasPatch: boolean;
  checks: JobResult['checks'];
  /** The request expected no change, and a check or a reviewer has vouched for that. */
  vouched: boolean;
}

export interface Statuses {
  result: JobResult['status'] | 'error';
  validation: JobResult['validation'];
  evidence: Evidence['status'];
  /** The gravest first. */
  blockers: Blocker[];
}

const ORDER = Object.keys(SITUATIONS);

export function statusesOf(facts: JobFacts): Statuses {
  const { hasPatch, checks } = facts;
  const failed = checks.filter(({ passed }) => !passed).map(({ check }) => check);
  const blockers = [...facts.blockers];
  if (failed.length) {
    blockers.push({
      situation: 'check-failed',
      code: 'CHECK_FAILED',
      message: `failing checks: ${failed.join(', ')}`,
    });
  }
  if (hasPatch && !checks.length && blockers.every(({ code }) => code === NEEDS_REVIEW)) {
    blockers.unshift({
      situation: 'incomplete',
      code: 'NO_CHECKS',
      message: 'no configured check covers the patch. Add one under checks in the config',
    });
  }
  blockers.sort((a, b) => ORDER.indexOf(a.situation) - ORDER.indexOf(b.situation));

  const situation = blockers[0]?.situation ?? unblockedSituation(facts);
  const [result, evidence] = SITUATIONS[situation];
  return { result, validation: validationOf(situation, blockers, facts), evidence, blockers };
}

function unblockedSituation({ hasPatch, vouched }: JobFacts): Situation {
  if (hasPatch) return 'patched';
  return vouched ? 'proven-unchanged' : 'unchanged';
}

function validationOf(
  situation: Situation,
  blockers: Blocker[],
  { hasPatch, checks }: JobFacts,
): JobResult['validation'] {
  if (situation === 'check-failed') return 'failed';
  // One check that passed does not validate a patch while another gave no result.
  const isUndecided = situation === 'stopped' || blockers.some(({ code }) => code === 'UNGRADED');
  return hasPatch && checks.length > 0 && !isUndecided ? 'passed' : 'not_run';
}

/** Thrown to end a job at once, with this blocker. */
export class Blocked extends Error {
  readonly blocker: Blocker;

  constructor(situation: Blocker['situation'], code: string, message: string) {
    super(message);
    this.blocker = { situation, code, message };
  }
}

export function exitStatusOf({ status }: JobResult): 0 | 2 {
  return status === 'blocked' ? 2 : 0;
}
