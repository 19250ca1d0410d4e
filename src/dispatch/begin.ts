import type { Repository } from '../git/repository.ts';
import { openWorktree, readDispatch } from '../store/dispatch.ts';
import { keptObjects } from '../store/files.ts';
import { Log, findLog } from '../store/log.ts';
import { randomName } from '../system/random-name.ts';
import { recordLeg, takeBaseline } from './record.ts';
import type { GivenTerms } from './terms.ts';

export async function startDispatch(repository: Repository, given: GivenTerms): Promise<Log> {
  // Git reads the worktree while the parsers load, and the brief and config are read.
  const reading = import('./terms.ts').then(({ firstTerms }) => firstTerms(repository, given));
  const pending = takeBaseline(
    keptObjects(repository),
    reading.then(({ config }) => config),
  );
  await Promise.allSettled([pending, reading]);
  const { terms, config } = await reading;
  const baseline = await pending;

  const log = new Log(repository, randomName());
  log.append('terms', terms);
  log.append('start', { ...baseline, config });
  return log;
}

export async function resumeDispatch(
  repository: Repository,
  id: string,
  given: GivenTerms,
): Promise<Log> {
  const dispatch = readDispatch(findLog(repository, id));
  const terms = (await import('./terms.ts')).resumedTerms(dispatch, given);
  await recordLeg(await openWorktree(dispatch, repository), dispatch);
  dispatch.log.append('terms', terms);
  return dispatch.log;
}
