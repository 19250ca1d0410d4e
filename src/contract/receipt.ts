import { Type, type Static } from 'typebox';
import { Baseline, CheckResult, Finding } from './grade.ts';

const ReceiptFile = Type.Object({
  path: Type.String(),
  change: Type.Enum(['created', 'edited', 'deleted']),
  // Absent where git cannot count them, as in a very large file.
  added: Type.Optional(Type.Integer({ description: 'Lines' })),
  removed: Type.Optional(Type.Integer({ description: 'Lines' })),
});
export type ReceiptFile = Static<typeof ReceiptFile>;

const AgentActivity = Type.Object(
  {
    tool_calls: Type.Integer(),
    files_read: Type.Integer({
      description: 'With a tool for that, or with cat, head, tail or sed',
    }),
    last_test_run: Type.Optional(
      Type.Object({
        command: Type.String(),
        result: Type.Enum(['pass', 'fail', 'unknown'], { description: 'By its output' }),
        tests: CheckResult.properties.tests,
        code_edited_after: Type.Boolean(),
      }),
    ),
    ended_with_no_text: Type.Boolean({ description: 'False if its last message is not known' }),
    helpers_not_back: Type.Integer({ description: 'Its own, still running when it ended' }),
  },
  { description: 'What the agent did, where there is a transcript' },
);
export type AgentActivity = Static<typeof AgentActivity>;

/** A grade with no report: what changed, and the findings that need no claim. */
export const Receipt = Type.Object({
  schema_version: Type.Literal(1),
  files: Type.Array(ReceiptFile, { description: "The agent's changes" }),
  unattributed: Type.Array(ReceiptFile, { description: "The agent's, or someone else's" }),
  commits: Type.Array(Type.String(), { description: 'Full shas, newest first' }),
  subjects: Type.Record(Type.String(), Type.String(), { description: "Each commit's first line" }),
  gate: Type.Enum(['pass', 'fail', 'unchecked']),
  checks: Type.Array(CheckResult),
  findings: Type.Array(Finding),
  activity: Type.Optional(AgentActivity),
  baseline: Baseline,
  dispatch: Type.Union([Type.String(), Type.Null()]),
});
export type Receipt = Static<typeof Receipt>;
