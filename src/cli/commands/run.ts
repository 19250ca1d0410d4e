// `run` and `validate`, which both end in a result.
import path from 'node:path';
import type { JobRequest } from '../../contract/job-request.ts';
import type { JobEvent } from '../../contract/job-result.ts';
import { openRepository } from '../../git/repository.ts';
import { getJob, run } from '../../jobs/api.ts';
import { exitStatusOf } from '../../jobs/status.ts';
import { validate } from '../../jobs/validate.ts';
import { formatEvent, formatResult } from '../../render/result.ts';
import { runnable } from '../../render/windows-commands.ts';
import { insideRoot, realPath } from '../../system/paths.ts';
import { safeJson, shellQuote } from '../../text/safe-text.ts';
import { defineCommand, print, usageError, warn } from '../command.ts';
import { hasJsonFlag, JOB_EXITS, withErrorObject } from '../job-errors.ts';
import { interruption, withControl } from '../terminal.ts';

const runHelp = `Has an agent work on an objective in a workspace of its own, and delivers a validated patch.

Usage: returnslip run OBJECTIVE [options] [--json]

  --base REV       The commit to start from. Default: HEAD.
  --allow GLOB     It may change only these paths. Give the flag once for each glob.
  --forbid GLOB    It may not change these.
  --profile NAME   A profile from the config.
  --review         Have a second agent review the change.

Globs start at the repository's root.

${JOB_EXITS}

Example:
  returnslip run "Add a discount code to the cart" --allow 'src/**' --allow 'test/**'`;

const validateHelp = `Grades a patch as it would an agent's work, and runs the checks on it in a fresh checkout.

Usage: returnslip validate PATCH [--base REV] [options] [--json]

  --base REV             The commit that it applies to. Default: HEAD.
  --allow GLOB           It may change only these paths. Give the flag once for each glob.
  --forbid GLOB          It may not change these.
  --allow-test-changes   It may delete or skip tests, and change what the checks run.
  --allow-test-changes-in GLOB
                         The same, but only in these files.
  --allow-no-changes, --allow-rewrite, --allow-discard GLOB
                         The brief's other keys. A patch never needs them.

Globs start at the repository's root.

${JOB_EXITS}

Example:
  git diff > /tmp/change.patch && returnslip validate /tmp/change.patch`;

const SHARED_FLAGS = {
  base: 'string',
  allow: 'strings',
  forbid: 'strings',
  json: 'boolean',
} as const;

const delegate = defineCommand({
  help: runHelp,
  flags: { ...SHARED_FLAGS, profile: 'string', review: 'boolean' },
  operands: 1,
  async run({ json, base, allow, forbid, ...chosen }, [objective]) {
    if (!objective) throw usageError('say what is to be done, in quotes.');
    warnOfGlobsFromRoot((await openRepository(process.cwd())).root, { allow, forbid });
    const request: JobRequest = {
      objective,
      ...chosen,
      ...(base && { workspace: { branch: base } }),
      ...((allow ?? forbid) && { constraints: { allow, forbid } }),
    };
    const onEvent = (event: JobEvent): void => {
      if (!json) process.stderr.write(`${formatEvent(event)}\n`);
    };
    const controller = new AbortController();
    void Promise.race([interruption(), callerGone()]).then(() => controller.abort());
    const result = await run(request, { onEvent, signal: controller.signal });

    const id = path.basename(result.artifacts.directory);
    if (json) print(safeJson(result));
    else {
      const job = await getJob(id, { detail: 'full' });
      print(formatResult(result, runnable(`returnslip jobs apply ${id}`), job));
    }
    return exitStatusOf(result);
  },
});

const validatePatch = defineCommand({
  help: validateHelp,
  flags: {
    ...SHARED_FLAGS,
    'allow-test-changes': 'boolean',
    'allow-test-changes-in': 'strings',
    'allow-no-changes': 'boolean',
    'allow-rewrite': 'boolean',
    'allow-discard': 'strings',
  },
  operands: 1,
  async run({ base, json, 'allow-test-changes-in': testGlobs, ...allowed }, [patch]) {
    if (!patch) throw usageError('name the patch file.');
    const constraints = Object.fromEntries(
      Object.entries(allowed).map(([flag, value]) => [flag.replaceAll('-', '_'), value]),
    );
    if (testGlobs) constraints.allow_test_changes ??= testGlobs;
    const { root } = await openRepository(process.cwd());
    warnOfGlobsFromRoot(root, allowed);
    const result = await withControl((control) =>
      validate(patch, { ...control, base, constraints }),
    );
    // From a subfolder, git would skip the files outside it in silence.
    const apply = `git -C ${shellQuote(root)} apply ${shellQuote(result.artifacts.patch)}`;
    print(json ? safeJson(result) : formatResult(result, runnable(apply)));
    return exitStatusOf(result);
  },
});

export const runCommand = withErrorObject(delegate, hasJsonFlag);
export const validateCommand = withErrorObject(validatePatch, hasJsonFlag);

/** Typed in `db/`, `--forbid schema.sql` would forbid nothing, and the work would still pass. */
function warnOfGlobsFromRoot(root: string, fence: { allow?: string[]; forbid?: string[] }): void {
  const folder = insideRoot(root, realPath(process.cwd()));
  if (!folder) return;
  const glob = [...(fence.forbid ?? []), ...(fence.allow ?? [])].find(
    (each) => ![`${folder}/`, '**', '!'].some((start) => `${each}/`.startsWith(start)),
  );
  if (glob === undefined) return;
  const fromHere = path.posix.join(folder, glob);
  warn(`${glob} starts at the repository's root. For a path in this folder, write ${fromHere}.`);
}

/**
 * The Python and Rust clients hold our standard input open while they wait, so it ends when they
 * time out or are killed. For any other caller this never resolves.
 */
function callerGone(): Promise<void> {
  const isWatched = process.env.RETURNSLIP_CANCEL_ON_EOF === '1';
  // A `returnslip run` that the job's agent or a check starts must not inherit the variable.
  delete process.env.RETURNSLIP_CANCEL_ON_EOF;
  return new Promise((resolve) => {
    if (isWatched) process.stdin.once('end', resolve).resume().unref?.();
  });
}
