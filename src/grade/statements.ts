// Finds the statements in an agent's prose, such as "the tests pass", and looks up the evidence for
// each.
import type { CheckedStatement, Statement } from '../contract/statement.ts';
import { dispatchOf } from '../observe/subject.ts';
import { mayHoldStatement } from '../report/statements/gist.ts';
import type { GradingTerms, Work } from '../rules/facts.ts';
import { agentOf } from '../store/dispatch.ts';
import { findCodeBlocks } from '../text/code-blocks.ts';
import type { GradeRequest } from './request.ts';

/** Only these can be checked with no transcript. The other kinds may be true of an earlier turn. */
const WITHOUT_TRANSCRIPT: Statement['kind'][] = ['citation', 'commit'];

export async function readStatements(
  { ending, parsed, transcript }: GradeRequest,
  { comparison }: Work,
  { config }: GradingTerms,
): Promise<Statement[]> {
  const text = ending?.text ?? parsed?.agentMessage.message ?? '';
  const { isOnDisk, isOutsideGit } = comparison.subject;
  if (config.statements === false || !isOnDisk || isOutsideGit) return [];
  if (!mayHoldStatement(afterReport(text, parsed !== undefined))) return [];
  const { statementsIn } = await import('../report/statements/index.ts');
  return statementsIn(text).filter(
    ({ kind }) => transcript?.hasReplies ?? WITHOUT_TRANSCRIPT.includes(kind),
  );
}

/** Leaves out the report's block, whose keys would always satisfy `mayHoldStatement`. */
function afterReport(text: string, isReport: boolean): string {
  const lines = text.split('\n');
  return isReport ? lines.slice(findCodeBlocks(lines).at(-1)?.end ?? 0).join('\n') : text;
}

export async function lookUpStatements(
  statements: Statement[],
  { subject, agents, ending, transcript }: GradeRequest,
  { comparison, changes, ignored, commits }: Work,
): Promise<CheckedStatement[]> {
  if (!statements.length) return [];
  const [{ checkStatements }, { NamedFiles }] = await Promise.all([
    import('../observe/statements/index.ts'),
    import('../observe/statements/named-files.ts'),
  ]);
  const { root, store, before, now } = comparison;
  const hasCommitted = commits.some(({ owner }) => owner === 'agent');
  const scene = {
    store,
    before,
    now,
    hasCommitted,
    files: new NamedFiles(root, [...changes, ...ignored]),
    hasWorked: hasCommitted || changes.some(({ owner }) => owner === 'agent'),
  };
  const dispatch = dispatchOf(subject);
  const agent = transcript && (ending?.agent ?? (dispatch && agentOf(dispatch)));
  return checkStatements(statements, scene, { agents, agent });
}
