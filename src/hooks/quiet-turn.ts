// Ends a turn that wrote and stated nothing, with no git. Most turns are such, so this is also a
// small bundle of its own, which bin/hook.cjs tries first.
import { crc32 } from 'node:zlib';
import type { Transcript } from '../contract/agent.ts';
import type { Host } from '../contract/host.ts';
import { tryRepository, type Repository } from '../git/repository.ts';
import { hostNamed } from '../hosts/registry.ts';
import { mayHoldStatement } from '../report/statements/gist.ts';
import { dispatchIds, Log, TURN_PREFIX } from '../store/log.ts';
import { removeLog } from '../store/prune.ts';
import { MAIN_RUN, unmarkRun } from '../store/run-marks.ts';

/** False if the turn needs the whole hook. */
export async function endQuietTurn(payload: unknown, hostName: string): Promise<boolean> {
  const host = hostNamed(hostName);
  const event = host.readEvent(payload);
  if (event?.kind !== 'deliver' || mayHoldStatement(event.message ?? '')) return false;
  const repository = await tryRepository(event.project ?? event.cwd);
  const log = repository && openTurn(repository, event.session);
  if (!log || !wroteNothing(await transcriptOfTurn(log, host))) return false;
  removeLog(repository, log);
  unmarkRun(event.session, MAIN_RUN);
  return true;
}

export function openTurn(repository: Repository, session: string): Log | undefined {
  const prefix = prefixOf(session);
  const id = dispatchIds(repository).findLast((each) => each.startsWith(prefix));
  const log = id === undefined ? undefined : new Log(repository, id);
  return log?.all('start').length && log.endedAt === undefined ? log : undefined;
}

export function transcriptOfTurn(log: Log, host: Host): Promise<Transcript | undefined> {
  const start = log.latest('start')!;
  const { session, offset } = start.host!;
  return host.readTranscript({ session, offset }, start.snapshot.taken_at);
}

/** With no reply in it, a transcript may only be lagging behind. */
export function wroteNothing(transcript?: Transcript): boolean {
  if (!transcript?.hasReplies) return false;
  const { edits, shellWrites, openCalls } = transcript;
  return edits.size + shellWrites.size + openCalls.length === 0;
}

/** The ids of one session's turns share this, and sort by time. A real hash would load `node:crypto`. */
export function prefixOf(session: string): string {
  return `${TURN_PREFIX}${crc32(session).toString(36)}-`;
}
