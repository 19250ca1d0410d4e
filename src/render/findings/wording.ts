import type { Finding } from '../../contract/grade.ts';
import type { Code, FindingData } from '../../rules/findings.ts';

/** A finding in words. They are cut to length here, and escaped only when they are printed. */
export type Words = Omit<Finding, 'code' | 'severity' | 'next' | 'remedy' | 'message'>;

export type Wordings = { [C in Code]: (data: FindingData[C]) => Words };

export function short(commit: string): string {
  return commit.slice(0, 10);
}
