import { copyFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gradeAndRecord } from '../api/grade.ts';
import type { RunControl } from '../checks/run.ts';
import type { Permissions } from '../contract/brief.ts';
import { ReturnslipError } from '../contract/errors.ts';
import type { Grade } from '../contract/grade.ts';
import type { JobResult } from '../contract/job-result.ts';
import { resolveBase } from '../git/base.ts';
import { type Difference, pathsOf } from '../git/changes.ts';
import { withScratchStore } from '../git/objects.ts';
import { filesOfPatch } from '../git/patch.ts';
import { mainCheckout, openRepository } from '../git/repository.ts';
import { GitError } from '../git/run.ts';
import { snapshotOfStaged } from '../git/staged.ts';
import { hostAgents } from '../hosts/agents.ts';
import type { Judgement } from '../rules/judge.ts';
import { settleBrief } from '../settings/brief.ts';
import { loadConfig } from '../settings/config.ts';
import { stateFolder } from '../store/files.ts';
import { lookAt } from '../system/files.ts';
import { realPath } from '../system/paths.ts';
import { randomName } from '../system/random-name.ts';
import { someOf } from '../text/safe-text.ts';
import { type Artifacts, createArtifacts, timed, writeResult } from './artifacts.ts';
import { blockersOf, caveatsOf, checksOf } from './blockers.ts';
import { type Blocker, statusesOf } from './status.ts';

export interface ValidateOptions extends RunControl {
  cwd?: string;
  /** The commit that the patch applies to. Default: HEAD. */
  base?: string;
  /** What the patch may do, as in a brief. */
  constraints?: Permissions;
}

interface Validation {
  blockers: Blocker[];
  judgement?: Judgement;
  grade?: Grade;
}

/** Grades a patch file like any work, with the checks run in a fresh checkout. */
export async function validate(file: string, options: ValidateOptions = {}): Promise<JobResult> {
  const {
    cwd = process.cwd(),
    base: revision = 'HEAD',
    constraints = {},
    signal,
    onCheck,
    onStep,
  } = options;
  const repository = await openRepository(cwd);
  const config = loadConfig(mainCheckout(repository));
  const brief = settleBrief(constraints, repository.root, config);
  const source = realPath(path.resolve(cwd, file));
  if (!lookAt(source)?.isFile()) {
    throw new ReturnslipError('input', `there is no patch file ${file}. Check the path.`);
  }
  const base = await resolveBase(repository, revision);

  const artifacts = createArtifacts(stateFolder(repository, 'validations', randomName()));
  copyFileSync(source, artifacts.patch);
  const validation = await withScratchStore(repository, async (store): Promise<Validation> => {
    let files: Map<string, Difference>;
    try {
      files = await timed(artifacts, 'apply', () => filesOfPatch(store, base, artifacts.patch));
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      const message = `it does not apply to ${revision}`;
      return {
        blockers: [
          { situation: 'faulted', code: 'PATCH_REJECTED', message, details: [error.message] },
        ],
      };
    }
    const content = snapshotOfStaged(base, null, files);
    const graded = await timed(artifacts, 'checks', () =>
      gradeAndRecord({
        subject: { kind: 'patch', store, content },
        now: content,
        brief,
        config,
        agents: hostAgents,
        fresh: {},
        control: { signal, onCheck, onStep },
      }),
    );
    signal?.throwIfAborted();
    return { ...graded, blockers: blockersOf(graded, 'patch') };
  });
  return concludeValidation(artifacts, validation, base);
}

function concludeValidation(
  artifacts: Artifacts,
  { blockers, judgement, grade }: Validation,
  base: string,
): JobResult {
  const paths = pathsOf(judgement?.changes ?? []);
  const summary = paths.length
    ? `The patch changes ${someOf(paths)}, on ${base.slice(0, 10)}.`
    : 'Nothing was applied.';
  const findings = grade?.findings.map(({ code, message }) => `- ${code}: ${message}`) ?? [];
  const logs = judgement?.checks.map(({ run }) => `## ${run.name}: ${run.ending}\n\n${run.log}`);
  const sections = [summary, findings.join('\n'), ...(logs ?? [])].filter(Boolean);
  writeFileSync(artifacts.report, `${sections.join('\n\n')}\n`);

  const checks = judgement ? checksOf(judgement) : [];
  const statuses = statusesOf({ blockers, hasPatch: paths.length > 0, checks, vouched: false });
  return writeResult(artifacts, statuses, {
    summary: [summary, ...caveatsOf(grade)].join('\n'),
    sources: [],
    checks,
  });
}
