// While an agent runs, a mark in the temporary folder names its repository. If the agent deletes the
// repository, every other record goes with it, and the mark is how the person is told.
import { mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { errnoOf } from '../contract/errors.ts';
import { identityOf } from '../git/ignored.ts';
import { mainCheckout, type Repository } from '../git/repository.ts';
import { isOwnFolder, lookAt, namesIn, textIfFile } from '../system/files.ts';
import { parseJsonObject } from '../text/json.ts';
import { nameOfSession, stateFolder, writeRecord } from './files.ts';

interface RunMark {
  version: 1;
  session: string;
  root: string;
  commonDir: string;
  /** Tells `.git` from a new one in its place. */
  identity?: string;
}

/** The name of the main agent's mark. A subagent's is its id. */
export const MAIN_RUN = 'main';

export function markRun(repository: Repository, session: string, run: string): void {
  const { commonDir } = repository;
  const root = mainCheckout(repository);
  const mark: RunMark = { version: 1, session, root, commonDir, identity: identityAt(commonDir) };
  const folder = folderOf(session);
  ifPossible(() => mkdirSync(folder, { mode: 0o700 }));
  if (isOwnFolder(folder)) ifPossible(() => writeRecord(path.join(folder, run), mark));
}

/** A mark whose repository is gone stays, until the person has been told. */
export function unmarkRun(session: string, run: string): void {
  const mark = marksOf(session).get(run);
  if (mark && !hasVanished(mark)) remove(session, run);
}

/** The repositories that have vanished under a session's agents. Each is given once. */
export function takeVanished(session: string): string[] {
  const gone = [...marksOf(session)].filter(([, mark]) => hasVanished(mark));
  for (const [run] of gone) remove(session, run);
  return [...new Set(gone.map(([, { root }]) => root))];
}

/** Both must hold: a person may delete only our records, or replace `.git` by a copy that has them. */
function hasVanished(mark: RunMark): boolean {
  return !lookAt(stateFolder(mark)) && identityAt(mark.commonDir) !== mark.identity;
}

function marksOf(session: string): Map<string, RunMark> {
  const folder = folderOf(session);
  const marks = new Map<string, RunMark>();
  for (const run of isOwnFolder(folder) ? namesIn(folder) : []) {
    const mark = parseJsonObject<RunMark>(textIfFile(path.join(folder, run)));
    if (mark?.version === 1 && mark.session === session) marks.set(run, mark as RunMark);
  }
  return marks;
}

function remove(session: string, run: string): void {
  rmSync(path.join(folderOf(session), run), { force: true });
  ifPossible(() => rmdirSync(folderOf(session)));
}

/** bin/idle.cjs looks for it too. `sweepScratch` removes the folder of a session that was killed. */
function folderOf(session: string): string {
  return path.join(tmpdir(), `returnslip-runs-${nameOfSession(session)}`);
}

function identityAt(folder: string): string | undefined {
  const stat = lookAt(folder);
  return stat && identityOf(stat);
}

/** Ignores file errors, such as a folder that exists or a full disk. A mark must never fail a run. */
function ifPossible(action: () => void): void {
  try {
    action();
  } catch (error) {
    if (!errnoOf(error)) throw error;
  }
}
