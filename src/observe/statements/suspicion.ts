// The disk speaks against a statement. It is false only if nothing in the transcript speaks for it.
import type { Step } from '../../contract/agent.ts';
import type { Disproof } from '../../contract/statement.ts';

export interface Suspicion {
  /** Called with each of the agent's steps, and then with its helpers'. True ends the suspicion. */
  isClearedBy(step: Step, isByHelper: boolean): boolean;
  /** Called after the last step. `began` is the time of the first step. */
  disproof(began: number): Promise<Disproof | undefined> | Disproof | undefined;
}

export function mentions({ input, output, files }: Step, text: string): boolean {
  return [input, output, ...files].some((each) => each.includes(text));
}

/** What the host or a helper told the agent, such as a summary of the conversation so far. */
export function isRetelling({ kind, tool }: Step): boolean {
  return kind === 'helper' || (kind === 'prompt' && tool !== 'person');
}

export function isFromTheWeb({ kind, tool }: Step): boolean {
  return kind === 'search' && /web/i.test(tool);
}
