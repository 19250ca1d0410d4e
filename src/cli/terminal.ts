import type { RunControl } from '../checks/run.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { safeLine } from '../text/safe-text.ts';

const CLEAR_LINE = '\r\x1b[K';
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function wantsColour(): boolean {
  return process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

/**
 * Runs work that may start checks. A terminal shows which one is running, and an interrupt ends
 * it: checks have a process group of their own, which Ctrl-C does not reach.
 */
export async function withControl<Result>(
  work: (control: RunControl) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const interrupt = (): void =>
    controller.abort(new ReturnslipError('check', 'interrupted before a verdict.'));
  let ticker: NodeJS.Timeout | undefined;

  const show = (doing: string, detail = ''): void => {
    if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
    const started = Date.now();
    const draw = (): void => {
      const line = `${doing}, ${Math.round((Date.now() - started) / 1000)} s${detail}`;
      process.stderr.write(
        CLEAR_LINE + safeLine(line).slice(0, (process.stderr.columns || 80) - 1),
      );
    };
    clearInterval(ticker);
    ticker = setInterval(draw, 1000);
    draw();
  };
  const onCheck: RunControl['onCheck'] = ({ name, command, isExtra }) =>
    show(`running ${name}${isExtra ? ' in a fresh checkout' : ''}`, `: ${command}`);

  for (const signal of SIGNALS) process.once(signal, interrupt);
  try {
    const result = await work({ signal: controller.signal, onCheck, onStep: show });
    controller.signal.throwIfAborted();
    return result;
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    clearInterval(ticker);
    if (ticker) process.stderr.write(CLEAR_LINE);
  }
}

/** Resolves on Ctrl-C or a like signal. That signal no longer ends the process: the caller must. */
export function interruption(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of SIGNALS) process.once(signal, () => resolve());
  });
}
