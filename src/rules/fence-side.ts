// The one fence. The judge, `pre-commit` and the write hook all ask here.
import type { Brief } from '../contract/brief.ts';
import type { Config } from '../contract/config.ts';
import {
  type FenceSide,
  forbiddenMatcher,
  type PathMatcher,
  territoryOf,
} from '../contract/fence.ts';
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

/** An ignored path may be a whole folder, as `secrets/`. That is forbidden if a file in it would be. */
export function ignoredForbiddenMatcher(brief: Brief, config: Config): PathMatcher {
  const isForbidden = forbiddenMatcher(brief, config);
  return (path) => isForbidden(path.endsWith('/') ? `${path}any` : path);
}
