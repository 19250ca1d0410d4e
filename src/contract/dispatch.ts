import { Type, type Static } from 'typebox';
import { Brief } from './brief.ts';
import { Config } from './config.ts';
import { Grade } from './grade.ts';
import { Entry, Landmarks, Snapshot } from './snapshot.ts';

/** What was frozen before the agent ran. All evidence is measured against this. */
export const Dispatch = Type.Object({
  version: Type.Literal(1),
  id: Type.String(),
  root: Type.String(),
  brief: Brief,
  config: Config,
  snapshot: Snapshot,
  landmarks: Landmarks,
});
export type Dispatch = Static<typeof Dispatch>;

/** One grading of a dispatch's return. */
export const Attempt = Type.Object({
  version: Type.Literal(1),
  graded_at: Type.Number(),
  grade: Grade,
  /** What the checks left on disk, so that the next grading does not lay it on the agent. */
  check_output: Type.Array(Type.Object({ path: Type.String(), entry: Entry })),
});
export type Attempt = Static<typeof Attempt>;
