// The agent ran the checks too, so a changed file that our own run of them writes again may be their output.
import type { FenceSide } from '../contract/fence.ts';
import type { Ownership, Reason } from '../contract/owner.ts';
import { ownedBy } from './evidence.ts';
import type { OwnedChange } from './attribute.ts';

/** How far the checks explain a change. Listing the file, or not, makes no difference to this. */
export type ByChecks = 'wholly' | 'maybe';

interface CheckWrites {
  /** The changed files that the checks wrote again. */
  rewritten: ReadonlySet<string>;
  untracked: ReadonlySet<string>;
  sideOf: (path: string) => FenceSide;
}

/** These reasons show that the agent itself wrote the file, even if the checks write it too. */
const PROOFS: Reason[] = ['own-commit', 'transcript', 'shell-command', 'earlier-leg'];

export function withCheckOutput(
  { path, owner, reason, listed }: OwnedChange & { listed: boolean },
  { rewritten, untracked, sideOf }: CheckWrites,
): Ownership & { byChecks?: ByChecks } {
  const isUnproven = owner === 'unknown' || (owner === 'agent' && !PROOFS.includes(reason));
  if (!isUnproven || !rewritten.has(path)) return { owner, reason };

  // The checks may only have reformatted the agent's edit of a tracked file, or of a setting in JSON.
  const side = sideOf(path);
  const mayBeOutput = path.endsWith('.json') ? side === 'inside' : side !== 'forbidden';
  const byChecks = untracked.has(path) && mayBeOutput ? 'wholly' : 'maybe';
  if (listed) return { owner, reason, byChecks };
  return { ...ownedBy(byChecks === 'wholly' ? 'check' : 'unknown', 'check-output'), byChecks };
}
