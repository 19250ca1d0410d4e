import path from 'node:path';
import type { Brief } from '../contract/brief.ts';
import { PLUGIN_ROOT } from '../system/plugin-root.ts';
import { splitFrontMatter } from '../text/front-matter.ts';
import { readTextFile } from '../text/read-text.ts';

/** Appends the contract for an agent that does not preload it. The contract's own token is left out. */
export function withContract(prompt: string, owesOwnToken = false): string {
  const { body } = splitFrontMatter(
    readTextFile(path.join(PLUGIN_ROOT, 'skills', 'report', 'SKILL.md'), 'the skill'),
  );
  const contract = owesOwnToken
    ? body.replace(/^Preload token:.*\n\n/m, '').replace(' if you have one, and else this one', '')
    : body.replace(/^## Preload\n[^]*/m, '').replace(/^preload(?:_token)?:.*\n/gm, '');
  return `${prompt}\n\n${contract.trim()}\n`;
}

export function fencedBrief(brief: Brief): string {
  const lines = Object.entries(brief).flatMap(([key, value]) =>
    value === undefined ? [] : `  ${key}: ${JSON.stringify(value)}`,
  );
  return lines.length ? ['```yaml', 'brief:', ...lines, '```'].join('\n') : '';
}
