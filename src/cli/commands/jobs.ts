import type { JobRequest } from '../../contract/job-request.ts';
import { LIMITS } from '../../contract/limits.ts';
import { cancelJob, getJob, listJobs, submitJob, watchJob } from '../../jobs/api.ts';
import { applyJob } from '../../jobs/apply.ts';
import { pruneJobs } from '../../jobs/prune.ts';
import { parseRequest } from '../../jobs/request-text.ts';
import { formatJobs } from '../../render/result.ts';
import { plural } from '../../text/plural.ts';
import { safeJson, safeLine, someOf } from '../../text/safe-text.ts';
import { defineCommand, print, printJson, usageError, warnSkipped } from '../command.ts';
import { readInput } from '../input.ts';
import { hasJsonFlag, withErrorObject } from '../job-errors.ts';
import { daysOf } from '../time-flags.ts';
import { announcingUndo } from '../writing.ts';

const help = `Starts and follows jobs that outlive the command.

Usage: returnslip jobs submit --request FILE    A JSON request, or - for standard input
       returnslip jobs list
       returnslip jobs get ID [--detail compact|full]
       returnslip jobs watch ID [--after N]     One line for each batch of events, to the end
       returnslip jobs cancel ID
       returnslip jobs apply ID [--force]       Applies its patch here. --force if it did not pass
       returnslip jobs prune [--older-than DAYS]
                                                Removes ended jobs and idle workspaces.
                                                Default: expire_days, or ${LIMITS.expireDays}

It prints JSON. At a terminal, list, apply and prune print text, unless you give --json.

Example:
  echo '{"objective": "Add a discount code"}' | returnslip jobs submit --request -`;

function wantsJson(args: string[]): boolean {
  const hasText = ['list', 'apply', 'prune'].includes(args[0] ?? '');
  return hasJsonFlag(args) || !hasText || !process.stdout.isTTY;
}

const jobs = defineCommand({
  help,
  flags: {
    request: 'string',
    detail: 'string',
    after: 'string',
    force: 'boolean',
    'older-than': 'string',
    json: 'boolean',
  },
  operands: 2,
  async run(flags, [action, given]) {
    const { request, detail = 'compact', after = '0', force } = flags;
    if (detail !== 'compact' && detail !== 'full') throw usageError('--detail is compact or full.');
    const show = (value: object, text: string): number =>
      flags.json || !process.stdout.isTTY ? printJson(value) : print(text);
    const id = (): string => {
      if (given) return given;
      throw usageError(`${action} needs the id of a job.`);
    };
    switch (action) {
      case 'submit':
        return printJson(await submitJob(await readRequest(request), { detail }));
      case 'list': {
        const listing = await listJobs({ detail });
        if (process.stdout.isTTY) warnSkipped(listing.skipped);
        return show(listing, formatJobs(listing.jobs));
      }
      case 'get':
        return printJson(await getJob(id(), { detail }));
      case 'cancel':
        return printJson(await cancelJob(id(), { detail }));
      case 'watch':
        if (!/^\d+$/.test(after)) throw usageError('--after needs a whole number.');
        for await (const batch of watchJob(id(), { after: Number(after) })) {
          print(safeJson(batch, 0));
        }
        return 0;
      case 'apply': {
        const applied = await applyJob(id(), { force, ...announcingUndo() });
        const { files } = applied;
        const text = files.length ? `Applied to ${someOf(files, 20)}.` : 'The job changed nothing.';
        return show(applied, safeLine(text));
      }
      case 'prune': {
        if (given) throw usageError(`unexpected argument ${given}.`);
        const pruned = await pruneJobs({ olderThanDays: daysOf(flags['older-than']) });
        return show(
          pruned,
          `Removed ${plural(pruned.jobs.length, 'job')} and ${plural(pruned.workspaces.length, 'workspace')}.`,
        );
      }
      default:
        throw usageError('say submit, list, get ID, watch ID, cancel ID, apply ID or prune.');
    }
  },
});

export const command = withErrorObject(jobs, wantsJson);

async function readRequest(file: string | undefined): Promise<JobRequest> {
  if (!file) throw usageError('submit needs --request FILE.');
  return parseRequest(await readInput(file, 'the request'));
}
