// Reads a merge request from GitLab's variables.
import type { BranchRequest } from './grade-branch.ts';

/** GitLab cuts the description's variable at this many characters. */
const LONGEST_DESCRIPTION = 2700;

/** `description` may be the variable's text, or the whole one that the job has fetched. */
export function readMergeRequest(description: string): Partial<BranchRequest> {
  const {
    CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: head,
    CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: name,
    CI_MERGE_REQUEST_DESCRIPTION: variable = '',
    CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED: isTruncated,
  } = process.env;
  const lengthOf = (text: string): number => [...text].length;
  const wasCut = isTruncated ? isTruncated === 'true' : lengthOf(variable) >= LONGEST_DESCRIPTION;
  return {
    // Set only in a merged-results pipeline, where HEAD is a merge that GitLab has made.
    ...(head && { head }),
    ...(name && { name }),
    isCut: wasCut && lengthOf(description.trimEnd()) <= LONGEST_DESCRIPTION,
  };
}
