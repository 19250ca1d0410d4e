// A finding is data. A rule picks its code and its weight, and render/findings/ words it.
import type { CheckOutcome } from '../checks/outcome.ts';
import type { CheckRun, NoAnswer } from '../checks/run.ts';
import type { CutOff } from '../contract/agent.ts';
import type { Finding, Next } from '../contract/grade.ts';
import type { Reason } from '../contract/owner.ts';
import type { Disproof } from '../contract/statement.ts';
import type { ChangeKind } from '../git/changes.ts';
import type { FileTally } from '../observe/coverage/unrun-lines.ts';
import type { DroppedWork } from '../observe/harm/parked.ts';
import type { Suppression } from '../observe/suppressions.ts';
import type { BrokenTest, LostTests, WeakenedTest } from './tests/kinds.ts';

type Paths = { paths: string[] };
/** `heldBy` is a sibling whose baseline has the edits that the disk lacks. */
type Listed = Paths & { field: string; heldBy?: Loss };
type Claimed = { claimed: string };
type Compared = Claimed & { found: string };
type Count = { name: string; claimed: number; found: string };
type Loss = Paths & { dispatch: string | null };
type Rewrite = Paths & { tip: string };
type Tests = { tests: BrokenTest[] };
type Item = Compared & { field: string };
type Index = { index: string };
type Ids = { ids: string[] };
type Nothing = void;
/** `percent` is rounded down, so that it never reads as the minimum. */
export type Shortfall = { check: string; minimum: number; percent: number };

/** Every code, with its values. A code is stable, and has an entry in docs/findings.md. */
export interface FindingData {
  'report-missing': { empty: boolean };
  'report-unclosed': Nothing;
  'report-unparsable': { problem: string };
  'report-invalid': { field: string; problem: string };
  'report-truncated': { cause?: CutOff };
  'run-stopped': { why?: string };
  'token-missing': Nothing;
  'token-wrong': Partial<Claimed>;
  'token-unearned': Claimed;
  'preload-mismatch': Compared;
  'structure-prose': { where: 'before' | 'after'; line: string };
  'structure-bullets': { count: number };
  'structure-blocks': { count: number };
  'structure-order': { keys: string[] };
  'structure-extension': { keys: string[] };
  'statement-false': { sentence: string; disproof: Disproof };
  'cost-self-reported': { names: string[] };

  'file-missing': Listed;
  'file-unchanged': Listed;
  'file-unstaged': Listed;
  'file-outside': Listed;
  'file-is-folder': Listed;
  'file-wrong-list': Listed & { kind: string };
  'file-before-baseline': Listed;
  'file-respelt': Paths;
  'file-arrived': Paths & { isOthers?: boolean };
  'file-unclaimed': Paths & { kind: ChangeKind; onlyNamed?: boolean };
  'file-generated': Paths;
  'file-hidden': Paths;
  'file-unattributed': Paths & { reason: Reason; suspects?: string[] };
  'file-not-hashed': Paths;
  'no-changes': Nothing;
  'fence-crossed': Paths;
  'fence-generated': Paths;
  'fence-as-deviation': { what: string };

  'commit-unknown': Claimed;
  'commit-old': Claimed;
  'commit-arrived': Claimed & { isOthers?: boolean };
  'commit-wrong-branch': Claimed & { expected: string; branches: string[] };
  'commit-incomplete': Claimed & Paths & { isIgnored?: boolean };
  'commit-unreported': { commits: string[] };
  'commit-swept': Paths & { isMeanwhile?: boolean };
  'commit-shared-file': Paths;
  'commit-over-red': { commit: string; wasRed: boolean };
  'commit-ignored': Paths;
  'commit-elsewhere': Paths & { commits: string[] };
  'worktree-unknown': Claimed & { root: string };
  'worktree-stray': Paths;
  'branch-mismatch': Compared;
  'pushed-mismatch': { pushed: boolean; found: string; isElsewhere?: boolean };

  'gate-contradicted': CheckOutcome;
  'gate-red': CheckOutcome;
  'gate-clouded': CheckOutcome;
  'gate-hollow':
    { why: 'failure' | 'no-test'; run: CheckRun } | (Paths & { why: 'not-run'; titles: string[] });
  'gate-green': Nothing;
  'check-flaky': CheckRun;
  'gate-unchecked': { configured: boolean };
  'check-no-result': CheckOutcome;
  'checkout-no-answer': { reasons: NoAnswer[] };
  'check-broken': CheckRun;
  'check-wrote': Paths;
  'count-mismatch': Count;
  'count-subset': Count;
  'claim-unconfirmed': Compared & { field: string };
  'not-done': Item & Paths & { isOwed: boolean };
  'done-unchecked': Item;
  'verdict-mismatch': { reasons: string[] };
  'work-partial': { problems: string[] };

  'work-lost': Loss;
  'work-lost-unattributed': Loss;
  'work-deleted': Loss;
  'work-replaced': Loss;
  'work-wiped': Loss;
  'work-dropped': DroppedWork;
  'ignored-lost': Loss & { how: 'gone' | 'overwritten'; isKept: boolean };
  'file-gutted': Paths & { how: 'emptied' | 'placeholder' };
  'conflict-markers': Paths;
  'folder-unreadable': Paths;
  'git-unfinished': { command: string };
  'head-moved': { from: string | null; to: string | null };
  'history-lost': Rewrite;
  'history-rewritten': Rewrite;
  'test-weakened': Tests;
  'test-weakened-declared': Tests;
  'test-silenced': Tests;
  'test-rewritten': Tests;
  'behaviour-changed': Tests;
  'test-dropped': LostTests;
  'test-retired': Paths;
  'test-unverified': { tests: WeakenedTest[] };
  proof: Tests;
  'proof-missing': { why: 'no-test' | 'passes' | 'never-ran' | 'not-run' | 'not-reached' };
  'check-redefined': Paths;
  'lines-unrun': { files: FileTally[]; missed: number; runnable: number; shortfalls: Shortfall[] };
  'lines-unmeasured': { check: string; fault: string };
  'suppression-added': { places: Suppression[] };
  disowned: Paths;
  'disowned-falsely': Paths;

  'role-field-missing': { fields: readonly string[] };
  'echo-mismatch': { field: string; echo: string; asked: string };
  'artifact-not-written': Index;
  'artifact-missing': Paths & { state: 'absent' | 'empty' | 'link-out' };
  'artifact-elsewhere': Index & Claimed;
  'artifact-unfinished': Index;
  'artifact-no-sidecars': Index;
  'artifact-stale': Paths;
  'artifact-self-verified': { where: string; value: string };
  'sidecars-mismatch': { claimed: number; found: number };
  'citation-dead': { citations: string[] };
  'coverage-partial': Nothing;
  'verifier-wrote': Paths & { commits: string[] };
  'criteria-mismatch': { missing: string[]; extra: string[] };
  'criteria-no-evidence': Ids;
  'criteria-unexplained': Ids;
  'criteria-verdict': { verdict: string; notPassed: string[] };
}

export type Code = keyof FindingData;

export interface RuleFinding<C extends Code = Code> {
  code: C;
  severity: Finding['severity'];
  next: Next;
  quiet?: Finding['quiet'];
  data: FindingData[C];
}

type Weight = <C extends Code>(
  code: C,
  ...data: FindingData[C] extends void ? [] : [FindingData[C]]
) => RuleFinding;

function weight(severity: Finding['severity'], next: Next): Weight {
  return (code, ...[data]) => ({ code, severity, next, data });
}

/** Unusable, and harm was done. */
export const escalate = weight('error', 'escalate');
/** Unusable, and this agent cannot mend it. */
export const redispatch = weight('error', 'redispatch');
/** Unusable, and this agent can mend it. */
export const error = weight('error', 'resume');

/** Leaves the return usable, but not to be accepted unread. */
export const review = weight('warning', 'review');
export const warning = weight('warning', 'accept');

// A note is nobody's fault.
export const reviewNote = weight('note', 'review');
export const note = weight('note', 'accept');
