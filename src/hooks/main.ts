// Routes one hook event. Nothing here may loop, or exit 2, which would block a prompt.
import { ReturnslipError, messageOf } from '../contract/errors.ts';
import type { HookAnswer } from '../contract/host.ts';
import { LIMITS } from '../contract/limits.ts';
import { defaultHost, hostNamed, type NamedHost } from '../hosts/registry.ts';
import { withRunnableCommands } from '../render/windows-commands.ts';
import type { Hook } from './handler.ts';

/** Each handler is imported lazily, so that an event loads only the code that it needs. */
async function answer(hook: Hook): Promise<HookAnswer | undefined> {
  switch (hook.kind) {
    case 'dispatch':
      return (await import('./dispatch.ts')).onDispatch(hook);
    case 'message':
      return (await import('./dispatch.ts')).onMessage(hook);
    case 'start':
      return (await import('./start.ts')).onStart(hook);
    case 'write':
      return (await import('./fence.ts')).guardFence(hook);
    case 'stop':
      return (await import('./stop.ts')).onStop(hook);
    case 'deliver':
      return (await import('./deliver.ts')).deliver(hook);
    case 'session-start':
      return (await import('./session.ts')).onSessionStart(hook);
    case 'session-end':
      return (await import('./session.ts')).onSessionEnd(hook);
  }
}

export async function run(payload: unknown, args: string[]): Promise<void> {
  let host: NamedHost;
  try {
    host = hostNamed(valueOf('--host', args) ?? defaultHost.name);
  } catch (error) {
    // Falling back to the default host would misread the payload. Status 1 is shown to the person.
    process.exitCode = 1;
    return complain(error);
  }

  const seconds = Number(valueOf('--seconds', args)) || LIMITS.hookSeconds;
  const deadline = new AbortController();
  const giveUp = (cause: string) => () => deadline.abort(new ReturnslipError('check', cause));
  setTimeout(
    giveUp(`the checks outlasted the hook's ${seconds} s. Pick faster ones in the brief.`),
    seconds * 1000,
  ).unref();
  process
    .once('SIGTERM', giveUp('the host ended the hook.'))
    .once('SIGINT', giveUp('it was interrupted.'));

  try {
    const event = host.readEvent(payload);
    const control = { signal: deadline.signal, deadline: Date.now() + seconds * 1000 };
    const reply = event && (await answer({ ...event, host, control }));
    const text = reply ? host.writeAnswer(event, respellCommands(reply)) : '';
    // A baseline that was given up may have left git running. Exiting closes its pipe, and ends it.
    if (event?.kind === 'deliver' && event.turn === 'starts') {
      if (text) process.stdout.write(text, () => process.exit());
      else process.exit();
    } else if (text) process.stdout.write(text);
  } catch (error) {
    // The agent's work goes on. If the error costs a verdict, the deliver hook tells the parent.
    complain(error);
  }
}

function respellCommands(reply: HookAnswer): HookAnswer {
  // A rewrite holds the parent's own prompt, which must stay as it was written.
  if (reply.kind === 'rewrite') return reply;
  if (reply.kind !== 'notice') return { ...reply, text: withRunnableCommands(reply.text) };
  const { forParent, forPerson } = reply;
  return {
    ...reply,
    forParent: forParent && withRunnableCommands(forParent),
    forPerson: forPerson && withRunnableCommands(forPerson),
  };
}

/** Reads `--flag value` and `--flag=value`. Empty for a flag that lacks its value. */
function valueOf(flag: string, args: string[]): string | undefined {
  const words = args.flatMap((arg) => arg.split('='));
  return words.includes(flag) ? (words[words.indexOf(flag) + 1] ?? '') : undefined;
}

function complain(error: unknown): void {
  process.stderr.write(`returnslip hook: ${messageOf(error)}\n`);
}
