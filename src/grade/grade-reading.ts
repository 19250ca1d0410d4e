// From a parsed return and a snapshot to a grade: set the scene, observe, judge, record.
import type { Config } from '../contract/config.ts';
import type { Dispatch } from '../contract/dispatch.ts';
import { CONFIG_PATH } from '../contract/fence.ts';
import type { Grade } from '../contract/grade.ts';
import type { Snapshot } from '../contract/snapshot.ts';
import type { ObjectStore } from '../git/objects.ts';
import { mainCheckout } from '../git/repository.ts';
import { askGit } from '../git/run.ts';
import { observe } from '../observe/observe.ts';
import { insideRoot } from '../observe/paths.ts';
import { setScene, type Scene } from '../observe/scene.ts';
import type { Reading } from '../report/read.ts';
import { loadConfig, parseConfig } from '../settings/config.ts';
import { lastAttempt, saveAttempt } from '../store/dispatches.ts';
import type { CheckOptions } from './check.ts';
import { judge } from './judge.ts';

export interface Grading extends CheckOptions {
  reading: Reading;
  store: ObjectStore;
  now: Snapshot;
  record?: Dispatch;
}

export async function gradeReading(grading: Grading): Promise<Grade> {
  const { reading, store, now, record, base, returnFile, signal, onCheck } = grading;
  const { block, envelope, signals } = reading;
  const report = block.kind === 'report' ? block.report : undefined;
  const truncated = signals.truncated || envelope.cutOff !== undefined;

  const scene = await setScene({
    store,
    now,
    base,
    dispatch: record,
    claimedCommit: report?.results.commit,
    claimedWorktree: report?.worktree,
    hostWorktree: envelope.worktree,
  });
  const brief = record?.brief ?? {};
  const config = record?.config ?? (await configAtBaseline(scene));
  const checkOutput = (record && lastAttempt(store.repository, record.id)?.check_output) ?? [];
  const exempt = [(returnFile && insideRoot(store.repository.root, returnFile)) ?? []].flat();

  const terms = { brief, config, report, truncated };
  const facts = await observe({ ...terms, scene, checkOutput, exempt, signal, onCheck });
  const lenient = grading.lenient === true || config.structure === 'lenient';
  const grade = judge({ ...terms, reading, lenient, facts }, record?.id ?? null);

  if (record) {
    const output = new Map(
      [...checkOutput, ...facts.checks.output].map((file) => [file.path, file]),
    );
    const attempt = { graded_at: Date.now(), grade, check_output: [...output.values()] };
    saveAttempt(store.repository, record.id, { version: 1, ...attempt });
  }
  return grade;
}

/** With no record to freeze it, the config is the committed one that the agent started from. */
async function configAtBaseline({ root, store, baseline }: Scene): Promise<Config> {
  const committed =
    baseline.commit &&
    (await askGit(root, ['cat-file', 'blob', `${baseline.commit}:${CONFIG_PATH}`]));
  if (typeof committed !== 'string') return loadConfig(mainCheckout(store.repository));
  return parseConfig(committed, `${CONFIG_PATH}, as committed at the baseline`);
}
