import { Type, type Static } from 'typebox';
import { Closed, Name, Names } from './shapes.ts';

/** Keys that each permit something that is otherwise a finding. A job's constraints take them too. */
export const ALLOWANCES = {
  allow_no_changes: Type.Optional(Type.Boolean()),
  allow_test_changes: Type.Optional(
    Type.Union([Type.Boolean(), Names], {
      description: 'True, or the globs of the tests that may change',
    }),
  ),
  allow_discard: Type.Optional(
    Type.Array(Name, { description: 'Globs whose uncommitted work may go' }),
  ),
  allow_rewrite: Type.Optional(Type.Boolean()),
};

const Text = Type.String({ minLength: 1, maxLength: 1000 });
const TextIn = Closed({ text: Text, in: Name });

const DoneItem = Type.Object(
  {
    changed: Type.Optional(
      Type.String({ minLength: 1, description: 'A glob. The agent changed a match' }),
    ),
    exists: Type.Optional(Name),
    contains: Type.Optional(TextIn),
    lacks: Type.Optional(TextIn),
    passes: Type.Optional(
      Type.String({ minLength: 1, maxLength: 1000, description: 'Part of the name of a test' }),
    ),
  },
  { additionalProperties: false, minProperties: 1, maxProperties: 1 },
);
export type DoneItem = Static<typeof DoneItem>;

/** Keys that say what the finished work is like. A job's constraints take them too. */
export const DEMANDS = {
  done: Type.Optional(
    Type.Array(DoneItem, { maxItems: 50, description: 'What is true once the task is finished' }),
  ),
  keep_behaviour: Type.Optional(
    Type.Boolean({ description: 'A refactoring: the old tests must pass on the new code' }),
  ),
};

export const Brief = Closed({
  role: Type.Optional(Type.Enum(['worker', 'discovery', 'verifier'])),
  allow: Type.Optional(Type.Array(Name, { description: 'Globs that may change. Absent: all' })),
  forbid: Type.Optional(Type.Array(Name, { description: 'Globs that may not. Wins over allow' })),
  branch: Type.Optional(Type.String({ minLength: 1, description: 'Where the commit must be' })),
  checks: Type.Optional(Type.Array(Name, { description: 'Names from the config. Absent: all' })),
  artifact: Type.Optional(
    Type.String({ minLength: 1, description: 'The index to write, or what to audit' }),
  ),
  scope: Type.Optional(Name),
  topic: Type.Optional(Name),
  criteria: Type.Optional(Type.Record(Type.String(), Name)),
  extensions: Type.Optional(Names),
  require_proof: Type.Optional(
    Type.Boolean({ description: "A new or changed test must fail on the baseline's code" }),
  ),
  ...DEMANDS,
  ...ALLOWANCES,
});
export type Brief = Static<typeof Brief>;

/** The part of a brief that a job or a patch can be given. */
export type Permissions = Pick<
  Brief,
  'allow' | 'forbid' | keyof typeof ALLOWANCES | keyof typeof DEMANDS
>;

export const BriefFile = Closed({ brief: Brief });
export type BriefFile = Static<typeof BriefFile>;
