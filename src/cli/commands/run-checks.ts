import { runConfiguredChecks, type RunChecksOptions } from '../../api/run-checks.ts';
import { Job } from '../../jobs/job.ts';
import { formatRuns, summariseRuns } from '../../render/check-runs.ts';
import { defineCommand, print, printJson } from '../command.ts';
import { withControl } from '../terminal.ts';

const help = `Runs the configured checks, and prints the values for a report's \`gate\` and \`counts\`.
A grade reuses a pass from here while nothing has changed, so the suite runs once.
It also lists the items of the brief's done that are not met.

Usage: returnslip run-checks [NAME…] [--dispatch ID] [--json]

  NAME            A check from the config. Default: those that a grade would run.
  --dispatch ID   Default: the newest dispatch that is under way in this worktree.

Exit status: 0 the checks pass, 1 one fails, 2 one gave no result.

Example:
  returnslip run-checks test lint`;

const EXIT_STATUSES = { pass: 0, 'not-run': 0, fail: 1, unchecked: 2 };

export const command = defineCommand({
  help,
  flags: { dispatch: 'string', json: 'boolean' },
  operands: Infinity,
  async run({ dispatch, json }, names) {
    const outcome = await withControl((control) =>
      runConfiguredChecks({ ...control, names, dispatch, job: runningJob() }),
    );
    const summary = summariseRuns(outcome);
    const notDone = outcome.notDone?.map(
      ({ claimed, found }) => `the brief asks that ${claimed}, but ${found}`,
    );
    if (json) printJson({ ...summary, not_done: notDone });
    else print(formatRuns(outcome, notDone));
    return EXIT_STATUSES[summary.gate];
  },
});

/** Set where a job's agent runs this command: the job's config and brief then apply. */
function runningJob(): RunChecksOptions['job'] {
  const folder = process.env.RETURNSLIP_JOB_FOLDER;
  const job = folder ? new Job(folder) : undefined;
  const root = job?.read('place')?.root;
  return job && root ? { root, config: job.plan.config, brief: job.plan.brief } : undefined;
}
