// From a parsed return and a snapshot to a grade: set the scene, observe, judge, record.
import type { Attempt, FileState } from '../contract/dispatch.ts';
import type { Grade } from '../contract/grade.ts';
import type { Snapshot } from '../contract/snapshot.ts';
import type { ObjectStore } from '../git/objects.ts';
import type { Transcript } from '../host/transcript.ts';
import type { Facts, Owner } from '../observe/facts.ts';
import { observe, type Inquiry } from '../observe/observe.ts';
import { setScene, type Scene, type SceneRequest } from '../observe/scene.ts';
import type { Reading } from '../report/read.ts';
import type { Dispatch } from '../store/dispatch.ts';
import type { CheckOptions } from './check.ts';
import { judge } from './judge.ts';
import { returnFilesIn } from './return-files.ts';

/** How to grade, whichever front end asks. */
export interface GradingOptions extends Omit<CheckOptions, 'cwd' | 'dispatch' | 'transcript'> {
  dispatch?: Dispatch;
  transcript?: Transcript;
  /** The return as it was given, wrapper and all. */
  returnText?: string;
  delivery?: Inquiry['delivery'];
}

export interface Grading extends GradingOptions {
  reading: Reading;
  store: ObjectStore;
  now: Snapshot;
  staged?: SceneRequest['staged'];
}

export async function gradeReading(grading: Grading): Promise<Grade> {
  const { reading, store, now, dispatch, transcript, staged, base } = grading;
  const { block, envelope, signals } = reading;
  const report = block.kind === 'report' ? block.report : undefined;
  const truncated = signals.truncated || envelope.cutOff !== undefined;

  const scene = await setScene({
    store,
    now,
    base,
    staged,
    dispatch,
    claimedCommit: report?.results.commit,
    claimedWorktree: report?.worktree,
    hostWorktree: envelope.worktree,
  });
  const { brief = {}, agent } = dispatch?.terms ?? {};
  const config = dispatch?.config ?? (await (await import('./config-for.ts')).configFor(scene));
  const exempt = returnFilesIn(store.repository.root, now, grading);

  const terms = { brief, config, report, truncated };
  const facts = await observe({ ...grading, ...terms, scene, exempt });
  const lenient = grading.lenient === true || config.structure === 'lenient';
  const extensions = [...(brief.extensions ?? []), ...(agent?.extensions ?? [])];
  const grade = judge({
    ...terms,
    reading,
    lenient,
    extensions,
    facts,
    dispatch: dispatch?.id ?? null,
  });
  if (transcript) grade.usage = { total_tokens: transcript.totalTokens, ...grade.usage };

  dispatch?.log.append('attempt', {
    ...attemptOf(grade, facts, scene, dispatch.lastAttempt),
    message: envelope.message,
  });
  return grade;
}

function attemptOf(
  grade: Grade,
  facts: Facts,
  { root, now }: Scene,
  last?: Attempt,
): Omit<Attempt, 'version' | 'message'> {
  const statesOf = (wanted: Owner): FileState[] =>
    facts.changes
      .filter(({ owner }) => owner === wanted)
      .map(({ path, after }) => ({ path, entry: after }));
  const rewritten = [...statesOf('check'), ...statesOf('unknown')].filter(({ path }) =>
    facts.checks.rewritten.has(path),
  );
  const output = [...(last?.check_output ?? []), ...rewritten, ...facts.checks.output];
  return {
    grade,
    root,
    snapshot: now,
    changes: statesOf('agent'),
    commits: facts.commits.own,
    doubtful: statesOf('unknown'),
    check_output: [...new Map(output.map((file) => [file.path, file])).values()],
  };
}
