import { Type, type Static } from 'typebox';
import { Closed, Name, Names } from './shapes.ts';

/** Keys that each permit something that is otherwise a finding. A job's constraints take them too. */
export const ALLOWANCES = {
  allow_no_changes: Type.Optional(Type.Boolean()),
  allow_test_changes: Type.Optional(Type.Boolean()),
  allow_discard: Type.Optional(
    Type.Array(Name, { description: 'Globs whose uncommitted work may go' }),
  ),
  allow_rewrite: Type.Optional(Type.Boolean()),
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
  ...ALLOWANCES,
});
export type Brief = Static<typeof Brief>;

/** The part of a brief that a job or a patch can be given. */
export type Permissions = Pick<Brief, 'allow' | 'forbid' | keyof typeof ALLOWANCES>;

export const BriefFile = Closed({ brief: Brief });
export type BriefFile = Static<typeof BriefFile>;
