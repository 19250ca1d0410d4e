import type { Brief } from '../contract/brief.ts';
import { readLandmarks } from '../git/refs.ts';
import { mainCheckout, openRepository } from '../git/repository.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import { checkBrief, parseBrief } from '../settings/brief.ts';
import { loadConfig } from '../settings/config.ts';
import { keptObjects, saveDispatch } from '../store/dispatches.ts';
import { randomName } from '../store/files.ts';
import { refuseOversize } from '../text/read-text.ts';

export interface BeginOptions {
  /** Any folder of the worktree that the agent will work in. Default: the current one. */
  cwd?: string;
  /** A brief, or the text of one: YAML, or a prompt with a fenced brief in it. */
  brief?: Brief | string;
}

/** Records a dispatch: the brief, the config and the state of the worktree. Gives its id. */
export async function begin({
  cwd = process.cwd(),
  brief: given = {},
}: BeginOptions = {}): Promise<{ id: string }> {
  if (typeof given === 'string') refuseOversize(Buffer.byteLength(given), 'the brief');
  const brief = typeof given === 'string' ? parseBrief(given) : given;
  const repository = await openRepository(cwd);
  const config = loadConfig(mainCheckout(repository));
  checkBrief(brief, config);

  const [snapshot, landmarks] = await Promise.all([
    takeSnapshot(keptObjects(repository)),
    readLandmarks(repository),
  ]);
  const id = randomName();
  saveDispatch(repository, {
    version: 1,
    id,
    root: repository.root,
    brief,
    config,
    snapshot,
    landmarks,
  });
  return { id };
}
