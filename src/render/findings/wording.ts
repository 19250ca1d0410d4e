import type { Finding } from '../../contract/grade.ts';
import type { Code, FindingData } from '../../rules/findings.ts';

/** A finding in words. Long values are cut by the wording, and escaped only when printed. */
export type Words = Omit<Finding, 'code' | 'severity' | 'next' | 'remedy' | 'message'>;

export type Wordings = { [C in Code]: (data: FindingData[C]) => Words };

export function short(commit: string): string {
  return commit.slice(0, 10);
}
