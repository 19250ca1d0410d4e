// One gate at a time runs checks in a tree. Each draws a numbered ticket, and waits for the lower ones.
import { existsSync, rmSync, utimes } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Repository } from '../git/repository.ts';
import { lookAt, readInto } from '../system/files.ts';
import { hasEnded, pidNamespace } from '../system/process-identity.ts';
import { digest } from '../text/digest.ts';
import { parseJsonObject } from '../text/json.ts';
import { ifWritable, stateFolder } from './files.ts';
import { clearUntilHeld, Tickets } from './tickets.ts';

const POLL_MS = 50;
const HEARTBEAT_MS = 2000;

/** A pid from another sandbox proves nothing, so a ticket also lapses when its holder is silent. */
const SILENCE_MS = 30_000;

interface Holder {
  version: 1;
  pid: number;
  namespace: string;
}

/** An abort only ends the wait. `work` is still called, and has to check the signal itself. */
export async function withTreeLock<Result>(
  repository: Repository,
  signal: AbortSignal | undefined,
  work: (hasWaited: boolean) => Promise<Result>,
): Promise<Result> {
  // Where nothing was ever recorded, grading leaves no trace in `.git`.
  const state = stateFolder(repository);
  const home = existsSync(state) ? state : path.join(tmpdir(), `returnslip-${process.getuid?.()}`);
  // Earlier releases also use a folder named `turns`, so gates of two releases wait for each other.
  const tickets = new Tickets(path.join(home, 'turns', digest(repository.root)));
  const own = ifWritable(() => drawTicket(tickets));
  if (own === undefined) return work(false);

  const file = tickets.fileOf(own);
  const beat = (): void => utimes(file, new Date(), new Date(), () => {});
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  try {
    let hasWaited = false;
    while (!signal?.aborted) {
      const held = clearUntilHeld(tickets.filesBelow(own), isHeld);
      if (!held) break;
      hasWaited = true;
      await sleep(POLL_MS);
    }
    return await work(hasWaited);
  } finally {
    clearInterval(heartbeat);
    rmSync(file, { force: true });
  }
}

function drawTicket(tickets: Tickets): number {
  const holder: Holder = { version: 1, pid: process.pid, namespace: pidNamespace() };
  for (;;) {
    const number = tickets.last() + 1;
    const isDrawn = tickets.draw(number, holder);
    if (isDrawn) return number;
  }
}

function isHeld(file: string): boolean {
  const stat = lookAt(file);
  const content = readInto(Buffer.alloc(200), file);
  if (!stat || !content) return false;
  const { pid = 0, namespace } = parseJsonObject<Holder>(content.toString()) ?? {};
  return !hasEnded(pid, namespace) && Date.now() - stat.mtimeMs <= SILENCE_MS;
}
