// The facts about the tree, the transcripts and the runs. Rules read these, and nothing else.
import type { GateRun } from '../checks/gate.ts';
import type { CheckRun } from '../checks/run.ts';
import type { Trials } from '../checks/trials.ts';
import type { Transcript } from '../contract/agent.ts';
import type { Brief } from '../contract/brief.ts';
import type { Config } from '../contract/config.ts';
import type { Attempt, FileState, Terms } from '../contract/dispatch.ts';
import type { Report } from '../contract/report.ts';
import type { CheckedStatement } from '../contract/statement.ts';
import type { Failure } from '../contract/test-results.ts';
import type { Activity, Sibling } from '../contract/writers.ts';
import type { LineStats } from '../git/line-stats.ts';
import type { ClaimedCommit } from '../observe/claims/commit.ts';
import type { CounterResult } from '../observe/claims/counters.ts';
import type { ArtifactFacts } from '../observe/claims/discovery.ts';
import type { ListedPath } from '../observe/claims/listed-paths.ts';
import type { Pushed } from '../observe/claims/pushed.ts';
import type { CoverageFacts } from '../observe/coverage/unrun-lines.ts';
import type { DoneLookup } from '../observe/done.ts';
import type { CommittedIgnored } from '../observe/harm/committed-ignored.ts';
import type { DamagedFile } from '../observe/harm/damaged.ts';
import type { EarlierWork } from '../observe/harm/earlier-work.ts';
import type { IgnoredChange } from '../observe/harm/ignored.ts';
import type { WipedWork } from '../observe/harm/wiped.ts';
import type { Observed } from '../observe/observe.ts';
import type { Suppression } from '../observe/suppressions.ts';
import type { TestCase } from '../observe/tests/cases.ts';
import type { TestFacts } from '../observe/tests/compare.ts';
import type { Attribution, OwnedChange } from '../owners/attribute.ts';
import type { ByChecks } from '../owners/check-output.ts';
import type { ParsedMessage } from '../report/read.ts';
import type { Declaration } from './deletions.ts';
import type { Occasion } from './occasion.ts';

export interface GradedChange extends OwnedChange {
  /** Whether a file list of the report covers it. */
  listed: boolean;
  /** Whether the report's `not_mine` covers it. */
  disowned: boolean;
  /** An earlier leg made it and reported it usably, so this report need not. */
  reportedEarlier: boolean;
  /** For a deleted file: how the return tells of that. */
  declaration?: Declaration;
  /** Set once the checks have run, if they wrote the file again. */
  byChecks?: ByChecks;
}

/** The changes and commits in one worktree, each with its owner. */
export interface Work extends Observed, Omit<Attribution, 'ownerOf'> {
  changes: GradedChange[];
  ignored: (IgnoredChange & GradedChange)[];
  siblings: Sibling[];
  /** From the agent's own transcript, which may lack some of its tool calls. */
  own?: Activity;
  /** The same, but set only if no call is lacking. Only then can it rule a write out. */
  traced?: Activity;
  /** From the parent's and the siblings' transcripts. Empty unless an owner was in doubt. */
  others: Activity[];
  listed: ListedPath[];
  claimedCommit: ClaimedCommit;
  /** Artifacts as `returnslip stamp` left them. */
  stamps: FileState[];
  lastAttempt?: Attempt;
}

/** The facts that are gathered once the owners are known, and before the checks run. */
export interface Details {
  /** Empty unless there may be a rename, or the report counts lines. */
  stats: LineStats;
  /** For a resumed agent, whose counts may cover just that leg. */
  lastLegStats?: LineStats;
  /** Changed files that decide what a check runs. */
  redefined: string[];
  suppressions: Suppression[];
  damaged: DamagedFile[];
  committedIgnored: CommittedIgnored[];
  /** New source files of the agent's that git ignores. Looked for only if the report gives a commit. */
  ignoredSources: string[];
  /** Changes that a sibling's grade recorded, and that are gone again. */
  wiped: WipedWork[];
  /** Looked up only if the report has `pushed`. */
  pushed?: Pushed;
  /** For each item of the brief's `done`. */
  done: DoneLookup[];
  /** For a discovery agent. */
  artifact?: ArtifactFacts;
}

export interface CheckFacts extends GateRun {
  trials: Trials;
  /** The checks ran on the work merged with later changes, so their counts need not be the agent's. */
  isMergedWithBase?: boolean;
  /** Why nothing ran, if nothing did. */
  skipped?: 'not-configured' | 'not-selected' | 'not-needed';
  /** If no check ran any test: the run of a check that should have. */
  skippedEveryTest?: CheckRun;
  /** The new tests for which a green run has no result. */
  unrunTests?: TestCase[];
  /** Absent unless a green check has `coverage`. */
  coverage?: CoverageFacts;
}

/** What led up to a run that has no brief. */
export interface Backstory {
  /** The run is a turn of the main agent. */
  isTurn: boolean;
  /** The person's own words. */
  prompt: string;
  /** The folders that were deleted whole. */
  removedFolders: string[];
  earlier?: EarlierWork;
  /** Lost ignored files that the main agent had written itself. */
  ownIgnored: Set<string>;
  /** The tests that the agent saw fail. */
  failures: Failure[];
}

export interface Facts extends Work, Details {
  /** Read only for a receipt, and only if something seems to be lost. */
  backstory?: Backstory;
  /** The dispatch's own tree, where the agent worked in another. */
  home?: Work;
  /** False if the report names a worktree that git does not list. */
  isWorktreeKnown: boolean;
  /** Files that the agent's transcript wrote in yet other worktrees. */
  strayWrites: string[];
  checks: CheckFacts;
  tests: TestFacts;
  statements: CheckedStatement[];
  counters: Map<string, CounterResult>;
}

/** The terms that the work is held to. */
export interface GradingTerms extends Occasion {
  brief: Brief;
  config: Config;
  /** Absent where there is no valid report. */
  report?: Report;
}

export interface JudgeInput extends GradingTerms {
  dispatch: string | null;
  /** The return. A patch has none. */
  parsed?: ParsedMessage;
  /** The terms from the agent's definition. */
  agent?: Terms['agent'];
  transcript?: Transcript;
  lenient: boolean;
  facts: Facts;
}

/** The agent's worktree and, if that is another, the dispatch's. It could do harm in either. */
export function treesOf(facts: Facts): Work[] {
  return facts.home ? [facts, facts.home] : [facts];
}
