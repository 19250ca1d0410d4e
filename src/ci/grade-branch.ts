// Grades the commits of a branch: by its report if it has one, and otherwise with a receipt.
import { requireVerdict } from '../api/grade-return.ts';
import { gradeAndRecord, gradeReceipt } from '../api/grade.ts';
import type { RunControl } from '../checks/run.ts';
import { ReturnslipError } from '../contract/errors.ts';
import type { Grade } from '../contract/grade.ts';
import type { Receipt } from '../contract/receipt.ts';
import type { Snapshot } from '../contract/snapshot.ts';
import { resolveBase } from '../git/base.ts';
import { diffCommits } from '../git/changes.ts';
import { withScratchStore } from '../git/objects.ts';
import { resolveCommit } from '../git/refs.ts';
import { openRepository, type Repository } from '../git/repository.ts';
import { askGit } from '../git/run.ts';
import { snapshotOfCommit } from '../git/snapshot.ts';
import { configAt } from '../grade/config-for.ts';
import type { GradeRequest } from '../grade/request.ts';
import { hostAgents } from '../hosts/agents.ts';
import { readAmongProse } from '../report/among-prose.ts';
import { parseBrief, settleBrief } from '../settings/brief.ts';
import { refuseOversize } from '../text/read-text.ts';

export interface BranchRequest {
  /** A revision. The config is the one committed there. */
  base: string;
  /** The base's branch, whose tip may be newer than `base`. */
  baseName?: string;
  /** `base` came from --base, so it counts even if the base's branch has moved on. */
  isBaseNamed: boolean;
  /** The branch's last commit and its name, where CI tells them. */
  head?: string;
  name?: string;
  description: string;
  /** CI has cut the description short, so a report may be in the rest. */
  isCut?: boolean;
  brief?: string;
}

export interface BranchGrade {
  grade: Grade;
  /** Set if there was no report. */
  receipt?: Receipt;
}

export async function gradeBranch(
  cwd: string,
  request: BranchRequest,
  control: RunControl,
): Promise<BranchGrade> {
  refuseOversize(Buffer.byteLength(request.description), 'the description');
  const repository = await openRepository(cwd);
  const { root } = repository;
  const { base, ...branch } = await locateBranch(repository, request);
  const config = (await configAt(root, base)) ?? {};
  const brief =
    request.brief === undefined ? {} : settleBrief(parseBrief(request.brief), root, config);
  const parsed = await readAmongProse(request.description);
  const hasWholeReport = parsed?.block.kind === 'report' && parsed.layout.closed;
  if (request.isCut && !hasWholeReport) {
    throw new ReturnslipError(
      'input',
      'GitLab cut the description at 2,700 characters, and what is left has no whole report. ' +
        'Put the report first, shorten the description, or give --report the whole text.',
    );
  }

  return withScratchStore(repository, async (store) => {
    const grading: GradeRequest = {
      subject: { kind: 'branch', store, base, ...branch },
      now: branch.content,
      brief,
      config,
      agents: hostAgents,
      control,
    };
    if (!parsed) return gradeReceipt({ ...grading, receipt: 'checks' });
    // Lenient, because the agent's definition is not at hand, and may allow extra fields.
    const graded = await gradeAndRecord({ ...grading, parsed, lenient: true });
    return { grade: requireVerdict(graded, control.signal) };
  });
}

async function locateBranch(
  repository: Repository,
  request: BranchRequest,
): Promise<{ base: string; content: Snapshot; isMerged: boolean }> {
  const { root } = repository;
  const checkedOut = await resolveBase(repository, 'HEAD');
  const head = await resolveBase(repository, request.head ?? checkedOut);
  // GitHub checks out the branch merged into the base, whose tip may be newer than the event says.
  const isMergeCheckedOut = (await resolveCommit(root, 'HEAD^2')) === head;
  if (head !== checkedOut && !isMergeCheckedOut) {
    throw new ReturnslipError(
      'repository',
      `HEAD is not the pull request's commit ${head.slice(0, 10)}, or its merge. Check one of those out.`,
    );
  }
  const tip = isMergeCheckedOut ? 'HEAD^1' : await unmergedTip(root, request.baseName, head);
  const base = await resolveBase(
    repository,
    (request.isBaseNamed ? undefined : tip) ?? request.base,
  );
  const branch =
    request.name ?? (await askGit(root, ['symbolic-ref', '--quiet', '--short', 'HEAD']));
  return {
    base,
    content: { ...snapshotOfCommit(head), branch: branch ?? null },
    isMerged: (await diffCommits(root, head, checkedOut)).size > 0,
  };
}

/** The tip of the base's branch, unless it has `head` already and so would leave nothing to grade. */
async function unmergedTip(
  root: string,
  name: string | undefined,
  head: string,
): Promise<string | undefined> {
  if (name === undefined) return undefined;
  const tip = await resolveCommit(root, `refs/remotes/origin/${name}`);
  if (!tip) return undefined;
  const hasHead = (await askGit(root, ['merge-base', tip, head])) === head;
  return hasHead ? undefined : tip;
}
