// The detached process that runs one job. Its argument is the job's folder.
import { identify, TRUSTED_UNSEEN_MS } from '../system/process-identity.ts';
import { conclude } from './conclude.ts';
import { Job } from './job.ts';
import { blockerOf, noProgress } from './progress.ts';
import { leaveQueue, waitForWorkspace } from './queue.ts';
import { Blocked } from './status.ts';
import { runWorkflow } from './workflow.ts';

const POLL_MS = 100;
const HEARTBEAT_MS = TRUSTED_UNSEEN_MS / 10;

async function run(job: Job): Promise<void> {
  job.write('owner', identify(process.pid));
  if (job.read('ending')) return;
  setInterval(() => showAlive(job), HEARTBEAT_MS).unref();

  const controller = new AbortController();
  const cancel = (): void =>
    controller.abort(new Blocked('stopped', 'CANCELLED', 'the job was cancelled'));
  // `jobs cancel` writes a file. Unlike a signal, that works on Windows and cannot hit a reused pid.
  const cancelIfAsked = (): void => {
    if (job.read('cancel')) cancel();
  };
  setInterval(cancelIfAsked, POLL_MS).unref();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, cancel);

  const ticket = job.read('ticket');
  try {
    cancelIfAsked();
    if (ticket) job.write('place', await waitForWorkspace(job, ticket, controller.signal));
    const data = { preflight: 'READY', base_revision: job.read('place')!.base };
    job.emit({ type: 'job.started', data });
  } catch (error) {
    return conclude(job, noProgress(blockerOf(error)));
  } finally {
    if (ticket) leaveQueue(ticket);
  }
  const workspace = job.read('place')!;
  const onSpawn = (pid: number): void => job.write('child', identify(pid));
  conclude(job, await runWorkflow(job, workspace, { signal: controller.signal, onSpawn }));
}

/** From a sandbox with pids of its own, only this shows that the runner lives. */
function showAlive(job: Job): void {
  try {
    job.write('owner', identify(process.pid));
  } catch {
    // An error in a timer would kill the runner. A disk that is full for a moment costs one beat.
  }
}

// If this rejects, the process ends, and the job reads as one whose runner was lost.
void run(new Job(process.argv[2]!));
