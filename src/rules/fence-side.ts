// The one fence. The judge, `pre-commit` and the write hook all ask here.
import type { Brief } from '../contract/brief.ts';
import type { Config } from '../contract/config.ts';
import { type FenceSide, forbiddenMatcher, territoryOf } from '../contract/fence.ts';
import { isAgentMemory } from '../contract/host-traces.ts';
import { generatedMatcher } from './generated.ts';

export function fenceOf(brief: Brief, config: Config): (path: string) => FenceSide {
  const isAllowed = territoryOf(brief) ?? (() => true);
  const isForbidden = forbiddenMatcher(brief, config);
  const isGenerated = generatedMatcher(config);
  return (path) => {
    if (isForbidden(path)) return 'forbidden';
    if (isAllowed(path) || isAgentMemory(path)) return 'inside';
    return isGenerated(path) ? 'side-effect' : 'outside';
  };
}

export function crosses(side: FenceSide): boolean {
  return side === 'outside' || side === 'forbidden';
}
