// Takes a job's patch into the caller's tree.
import { existsSync } from 'node:fs';
import { ReturnslipError } from '../contract/errors.ts';
import type { Evidence } from '../contract/job-result.ts';
import { ABSENT, fileAt, fingerprintAt } from '../dispatch/restore/current.ts';
import { undoCommand } from '../dispatch/restore/undo.ts';
import type { Version } from '../dispatch/restore/versions.ts';
import { describeObstacles, writeFiles } from '../dispatch/restore/writer.ts';
import { type Change, pathsOf } from '../git/changes.ts';
import { hasContent } from '../git/entry.ts';
import { fitPatch } from '../git/fit-patch.ts';
import { withScratchStore } from '../git/objects.ts';
import { filesOfPatch } from '../git/patch.ts';
import { openRepository, tryRepository, type Repository } from '../git/repository.ts';
import { permissionsOf } from '../system/files.ts';
import { plural } from '../text/plural.ts';
import { someOf } from '../text/safe-text.ts';
import { findJob, type JobOptions } from './api.ts';
import { fingerprintOfPatch } from './artifacts.ts';
import { settleEnding } from './ending.ts';
import type { Job } from './job.ts';

export interface ApplyOptions extends JobOptions {
  /** Applies the patch of a job that did not pass. */
  force?: boolean;
  /** Hears the id of the undo point, before the first file is written. */
  onSaved?: (undo: string) => void;
  /** Stops the apply, unless a file has been written already. */
  signal?: AbortSignal;
}

export interface Applied {
  job_id: string;
  root: string;
  files: string[];
  /** `returnslip restore` with this id takes the patch out again. Null if the job changed nothing. */
  undo: string | null;
}

/** Applies a passed job's patch once all its files are ready. It stages and commits nothing. */
export async function applyJob(id: string, options: ApplyOptions = {}): Promise<Applied> {
  const job = await findJob(id, options);
  const ending = settleEnding(job);
  if (!ending) throw new ReturnslipError('job', `job ${id} is still running. Wait for it to end.`);
  const doubt = options.force ? undefined : whyUnsound(job, ending.evidence);
  if (doubt) {
    throw new ReturnslipError('job', `job ${id} ${doubt}. --force applies its patch anyway.`);
  }

  const here = await openRepository(options.cwd ?? process.cwd());
  const repository = await targetOf(job, here);
  const { root } = repository;
  const base = ending.evidence.candidate.base_revision;
  if (fingerprintOfPatch(job.artifacts) === null || base === null) {
    return { job_id: id, root, files: [], undo: null };
  }
  const refuse = (cause: string): ReturnslipError =>
    new ReturnslipError('job', `the patch of job ${id} ${cause}. Nothing was changed.`);

  return withScratchStore(repository, async (store) => {
    const wanted = await filesOfPatch(store, base, job.artifacts.patch);
    // Taken before the merge reads the files, so that the writer notices any later save.
    const seen = new Map([...wanted.keys()].map((name) => [name, fingerprintAt(root, name)]));
    const { changes, conflicts } = await fitPatch(store, base, wanted);
    // Git and the disk disagree about an ignored file, and about one that a sparse checkout lacks.
    const misjudged = changes.filter(
      ({ path, before }) => hasContent(before) !== (seen.get(path) !== ABSENT),
    );
    conflicts.push(...pathsOf(misjudged));
    if (conflicts.length) throw refuse(`conflicts with changes in ${someOf(conflicts)}`);
    if (!changes.length) throw refuse('is in this tree already');

    const versions = versionsOf(root, changes).map((file) => ({
      ...file,
      seen: seen.get(file.path)!,
    }));
    const { onSaved, signal } = options;
    const request = { here, store, versions, together: true, onSaved, signal };
    const { written, obstacles, undo = null } = await writeFiles(request);
    if (!obstacles.length) return { job_id: id, root, files: pathsOf(changes), undo };

    const cause = `cannot be applied to ${describeObstacles(obstacles)}`;
    if (!written.length || !undo) throw refuse(cause);
    throw new ReturnslipError(
      'job',
      `only ${written.length} of ${plural(versions.length, 'file')} got the patch of job ${id}. ` +
        `Apply it again to finish, or run \`${undoCommand(undo)}\` to go back. It ${cause}.`,
    );
  });
}

/** A submodule's pointer is no file, and is left as it is. */
function versionsOf(root: string, changes: Change[]): Version[] {
  const files = changes.filter(({ before, after }) => hasContent(before) || hasContent(after));
  const deletedByBlob = new Map(
    files.filter(({ after }) => !after).map((file) => [file.before?.oid, file]),
  );
  return files.map((change) => {
    const { path, before, after } = change;
    // A file that the patch edits or moves keeps its permissions, unless the patch has a new mode.
    const source = before ? change : deletedByBlob.get(after?.oid);
    const keepsMode = source !== undefined && source.before?.mode === after?.mode;
    const stat = keepsMode ? fileAt(root, source.path) : undefined;
    const permissions = stat?.isFile() ? permissionsOf(stat) : undefined;
    return { path, entry: hasContent(after) ? after : null, permissions, prefix: '' };
  });
}

function whyUnsound(job: Job, { status, error, candidate }: Evidence): string | undefined {
  if (status !== 'PASS') {
    return `did not pass (${error ? `${error.code}: ${error.message}` : status})`;
  }
  return fingerprintOfPatch(job.artifacts) === candidate.fingerprint
    ? undefined
    : 'has a patch that was edited after it was checked';
}

/** The caller's worktree, unless the job was for another repository. */
async function targetOf({ plan }: Job, here: Repository): Promise<Repository> {
  const source = existsSync(plan.source) ? await tryRepository(plan.source) : undefined;
  return source && source.commonDir !== here.commonDir ? source : here;
}
