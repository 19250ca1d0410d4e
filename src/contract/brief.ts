import { Type, type Static } from 'typebox';
import { Closed, Name, Names } from './shapes.ts';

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
  allow_no_changes: Type.Optional(Type.Boolean()),
  allow_test_changes: Type.Optional(Type.Boolean()),
  allow_discard: Type.Optional(
    Type.Array(Name, { description: 'Globs whose uncommitted work may go' }),
  ),
  allow_rewrite: Type.Optional(Type.Boolean()),
});
export type Brief = Static<typeof Brief>;

export const BriefFile = Closed({ brief: Brief });
export type BriefFile = Static<typeof BriefFile>;
