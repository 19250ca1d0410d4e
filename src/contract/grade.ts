import { Type, type Static } from 'typebox';
import { OWNERS } from './owner.ts';
import type { Report } from './report.ts';

const Next = Type.Enum(['accept', 'review', 'resume', 'redispatch', 'escalate']);
export type Next = Static<typeof Next>;

const Remedy = Type.Enum(
  [
    'report',
    'finish',
    'code',
    'tests',
    'artifact',
    'git',
    'revert',
    'restore',
    'configure',
    'inspect',
    'none',
  ],
  {
    description:
      'The kind of action that clears it. Absent in a grade that an earlier release stored',
  },
);
export type Remedy = Static<typeof Remedy>;

export const Finding = Type.Object({
  code: Type.String({ description: 'Stable. docs/findings.md has an entry for each' }),
  severity: Type.Enum(['error', 'warning', 'note']),
  next: Next,
  remedy: Type.Optional(Remedy),
  field: Type.String({ description: 'The part of the report that it is about' }),
  claimed: Type.Optional(Type.String()),
  found: Type.String(),
  fix: Type.Optional(Type.String()),
  undo: Type.Optional(Type.String({ description: 'The command that brings lost work back' })),
  quiet: Type.Optional(
    Type.Enum(['named-in-prompt', 'maybe-not-the-agent'], {
      description: 'In a receipt: why the person gets no line for it',
    }),
  ),
  message: Type.String({ description: 'All of the above, on one line' }),
  paths: Type.Optional(Type.Array(Type.String(), { description: 'Every path concerned, uncut' })),
  log: Type.Optional(Type.String({ description: "An excerpt of a check's output" })),
});
export type Finding = Static<typeof Finding>;

const Claim = Type.Object({
  field: Type.String(),
  state: Type.Enum(['confirmed', 'contradicted', 'unchecked']),
  claimed: Type.String(),
  found: Type.String({ description: 'What was seen or, if unchecked, why nothing was' }),
});
export type Claim = Static<typeof Claim>;

const Change = Type.Object({
  path: Type.String(),
  kind: Type.Enum(['created', 'edited', 'deleted']),
  owner: Type.Enum(OWNERS),
  reason: Type.String({ description: 'Why it has that owner' }),
});

const TestNames = Type.Array(Type.String());

export const CheckResult = Type.Object({
  name: Type.String(),
  result: Type.Enum(['pass', 'fail', 'timed-out', 'not-started']),
  duration_ms: Type.Integer(),
  // The rest is absent only in a grade that the first release stored.
  tests: Type.Optional(
    Type.Union([
      Type.Object({ passed: Type.Integer(), failed: Type.Integer(), skipped: Type.Integer() }),
      Type.Null(),
    ]),
  ),
  failing: Type.Optional(TestNames),
  newly_failing: Type.Optional(TestNames),
  reused: Type.Optional(Type.Boolean()),
});
export type CheckResult = Static<typeof CheckResult>;

const ReportAsRead = Type.Unsafe<Report & Record<string, unknown>>({
  type: 'object',
  description: 'As read, with its extensions',
});

export const Usage = Type.Object({
  total_tokens: Type.Optional(Type.Integer({ description: 'All requests, from the transcript' })),
  subagent_tokens: Type.Optional(Type.Integer({ description: 'The last request only' })),
  tool_uses: Type.Optional(Type.Integer()),
  duration_ms: Type.Optional(Type.Integer()),
});
export type Usage = Static<typeof Usage>;

export const Baseline = Type.Object({
  source: Type.Enum(['dispatch', 'base', 'commit-parent', 'head', 'index']),
  commit: Type.Union([Type.String(), Type.Null()]),
});
export type Baseline = Static<typeof Baseline>;

export const Grade = Type.Object({
  schema_version: Type.Literal(1),
  status: Type.Enum(['usable', 'unusable'], { description: 'Can the report be relied on?' }),
  outcome: Type.Enum(['complete', 'partial', 'stopped', 'truncated', 'none'], {
    description: 'What the report says of the work',
  }),
  gate: Type.Enum(['pass', 'fail', 'unchecked'], { description: "returnslip's own run" }),
  next: Next,
  findings: Type.Array(Finding),
  claims: Type.Array(Claim),
  // This and `report` are absent only in a grade that the first release stored.
  changes: Type.Optional(Type.Array(Change)),
  checks: Type.Array(CheckResult),
  report: Type.Optional(Type.Union([ReportAsRead, Type.Null()])),
  baseline: Baseline,
  dispatch: Type.Union([Type.String(), Type.Null()]),
  agent_id: Type.Union([Type.String(), Type.Null()]),
  usage: Usage,
});
export type Grade = Static<typeof Grade>;
