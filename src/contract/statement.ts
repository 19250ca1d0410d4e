// The few things that an agent's prose is read for, and what can show one to be false.

export type Statement = { sentence: string } & (
  TestsStatement | FileStatement | CitationStatement | CommitStatement
);

export interface TestsStatement {
  kind: 'tests-pass';
  /** It speaks of only some tests, as in "the new tests pass", or the text admits a failure. */
  isQualified: boolean;
  /** It names the command that passes, and the text admits no failure. */
  command?: string;
}

export interface FileStatement {
  kind: 'file';
  /** As it was written, so maybe only the end of a path. A folder ends in a slash. */
  path: string;
  how: 'written' | 'deleted' | 'left-alone';
  /** Only a label says so, as in "cart.js (new)". A plan has such labels too. */
  isLabel?: boolean;
  /** It does not say who did that, as in "Updated cart.js". A summary of the history reads so too. */
  hasNoSubject?: boolean;
}

export interface CitationStatement {
  kind: 'citation';
  path: string;
  line: number;
  quotation?: string;
}

export interface CommitStatement {
  kind: 'commit';
  sha: string;
  /** The sentence does not say that this is a commit of the agent's. */
  isLabel?: boolean;
}

export type Disproof =
  | { why: 'run-failed'; command: string; failing: string[] }
  | { why: 'check-failed'; check: string; failing: string[] }
  | { why: 'never-run' }
  | { why: 'no-file' | 'unchanged' | 'still-there' | 'changed' | 'no-text'; path: string }
  | { why: 'no-line'; path: string; lines: number }
  | { why: 'no-commit'; sha: string };

/** A statement, with what the disk and the transcript both hold against it, if anything. */
export interface CheckedStatement {
  statement: Statement;
  disproof?: Disproof;
}
