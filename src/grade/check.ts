import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Dispatch } from '../contract/dispatch.ts';
import { ReturnslipError } from '../contract/errors.ts';
import type { Grade } from '../contract/grade.ts';
import type { ObjectStore } from '../git/objects.ts';
import { openRepository, type Repository } from '../git/repository.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import type { RunControl } from '../observe/checks.ts';
import { unwrap, type Envelope } from '../report/unwrap.ts';
import { keptObjects, loadDispatch } from '../store/dispatches.ts';
import { refuseOversize } from '../text/read-text.ts';

export interface CheckOptions extends RunControl {
  /** Any folder of the worktree. Default: the current one. */
  cwd?: string;
  /** The id that `begin` gave, or a prefix of it. */
  dispatch?: string;
  /** The commit that the agent started from, where no dispatch was recorded. */
  base?: string;
  /** Makes faults of structure warnings. */
  lenient?: boolean;
  /** The file that the return was read from. If it is in the worktree, it is nobody's change. */
  returnFile?: string;
}

/**
 * Grades a subagent's return against the disk. An unusable return is a value. Rejects with a
 * `ReturnslipError` only when no verdict is possible.
 */
export async function check(text: string, options: CheckOptions = {}): Promise<Grade> {
  if (options.dispatch !== undefined && options.base !== undefined) {
    throw new ReturnslipError(
      'usage',
      'a dispatch has its own baseline. Give --dispatch or --base, not both.',
    );
  }
  refuseOversize(Buffer.byteLength(text), 'the return');
  const envelope = unwrap(text);
  const here = await openRepository(options.cwd ?? process.cwd());

  if (options.dispatch !== undefined) {
    const dispatch = loadDispatch(here, options.dispatch);
    return gradeEnvelope(
      envelope,
      keptObjects(await worktreeOf(dispatch, here)),
      dispatch,
      options,
    );
  }
  // With no record, nothing needs to outlive this call.
  const folder = mkdtempSync(path.join(tmpdir(), 'returnslip-'));
  try {
    return await gradeEnvelope(envelope, { repository: here, folder }, undefined, options);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function gradeEnvelope(
  envelope: Envelope,
  store: ObjectStore,
  dispatch: Dispatch | undefined,
  options: CheckOptions,
): Promise<Grade> {
  // Git reads the worktree while the parsers load and run.
  const pending = takeSnapshot(store, dispatch?.snapshot);
  const parsing = import('../report/read.ts').then(({ readReturn }) => readReturn(envelope));
  await Promise.allSettled([pending, parsing]);
  const { gradeReading } = await import('./grade-reading.ts');
  return gradeReading({
    ...options,
    reading: await parsing,
    now: await pending,
    store,
    record: dispatch,
  });
}

async function worktreeOf({ id, root }: Dispatch, here: Repository): Promise<Repository> {
  if (root === here.root) return here;
  if (existsSync(root)) return openRepository(root);
  throw new ReturnslipError(
    'dispatch',
    `the worktree of dispatch ${id}, ${root}, is gone. Grade with --base instead.`,
  );
}
