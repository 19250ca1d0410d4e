import { openRepository } from '../../git/repository.ts';
import { committingIndex, readStaged, type PendingCommit } from '../../git/staged.ts';
import { objectionsTo } from '../../pre-commit/objections.ts';
import { readTextFile } from '../../text/read-text.ts';
import { defineCommand, warn, warnSkipped } from '../command.ts';

const help = `For git's pre-commit hook. Stops a commit that holds the output of an unusable return, that
crosses the fence in an agent's own worktree, or that has an unfinished discovery index.

Usage: returnslip pre-commit [--report FILE]

  --report FILE   Also grade this return against what is staged, and run the checks on that.

Exit status: 0 and silent if all is well, 1 if not, 2 if it could not tell.

Example:
  returnslip init --pre-commit    # installs it`;

export const command = defineCommand({
  help,
  flags: { report: 'string' },
  operands: 0,
  async run({ report }) {
    const text = report && readTextFile(report, 'the return');
    const commit = await readPendingCommit(process.cwd());
    const { reasons, skipped } = await objectionsTo(commit);
    warnSkipped(skipped);
    for (const reason of reasons) warn(reason);
    const isSound = text === undefined || (await reportHolds(commit, text));
    return isSound && !reasons.length ? 0 : 1;
  },
});

async function readPendingCommit(cwd: string): Promise<PendingCommit> {
  const index = committingIndex();
  const [opened, read] = await Promise.allSettled([openRepository(cwd), readStaged(cwd, index)]);
  // Outside a repository both fail, and only the first error says what to do.
  return { repository: settledValue(opened), staged: settledValue(read), index };
}

function settledValue<Value>(result: PromiseSettledResult<Value>): Value {
  if (result.status === 'rejected') throw result.reason;
  return result.value;
}

async function reportHolds(commit: PendingCommit, text: string): Promise<boolean> {
  const [{ gradeStaged }, { formatGrade }, { withControl }] = await Promise.all([
    import('../../pre-commit/staged-report.ts'),
    import('../../render/grade.ts'),
    import('../terminal.ts'),
  ]);
  const grade = await withControl((control) => gradeStaged(commit, text, control));
  // An honest report of failing checks is usable, but is still nothing to commit.
  if (grade.status === 'usable' && grade.gate !== 'fail') return true;
  process.stderr.write(
    `${formatGrade(grade)}\nreturnslip: stage what the report lists, make the checks pass, or correct the report.\n`,
  );
  return false;
}
