// Compares the time of a file with the times of an agent's tool calls.

/** Some file systems keep times in whole seconds. */
export const COARSE_CLOCK_MS = 1000;
/** The other file systems read a clock that moves in steps of a few milliseconds. */
export const FINE_CLOCK_MS = 20;

export interface TimeSpan {
  from: number;
  to: number;
}

export function isDuring(spans: TimeSpan[], time: number, slackMs: number): boolean {
  return spans.some(({ from, to }) => time >= from - slackMs && time <= to + slackMs);
}
