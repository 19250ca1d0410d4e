// Is the return in shape? It has one block, with its keys in order, a few bullets, and nothing else.
import { LIMITS } from '../contract/limits.ts';
import { error, warning } from './findings.ts';
import type { RuleInput, RuleResults } from './rule.ts';

const OPENING = ['problems', 'verdict', 'results', 'counts'];
/** These may stand anywhere between the first key and the last. */
const FLOATING = ['status', 'preload'];

export function* structureRule(given: RuleInput): RuleResults {
  const { parsed, truncated, brief, agent } = given;
  if (!parsed || parsed.block.kind === 'absent') return;
  const { block, layout } = parsed;
  const weigh = given.lenient ? warning : error;

  // A report that was written early sits among the agent's working notes.
  if (!truncated) {
    const { preamble, bullets, blocks } = layout;
    if (preamble) yield weigh('structure-prose', { where: 'before', line: preamble });
    if (bullets.prose) {
      yield weigh('structure-prose', { where: 'after', line: bullets.prose });
    }
    if (bullets.count > LIMITS.bullets) {
      yield weigh('structure-bullets', { count: bullets.count });
    }
    if (blocks > 1) yield weigh('structure-blocks', { count: blocks });
  }
  if (block.kind !== 'report') return;

  if (!isInOrder(block.keys, block.omitted)) yield weigh('structure-order', { keys: block.keys });
  const extensions = [...(brief.extensions ?? []), ...(agent?.extensions ?? [])];
  const unnamed = block.extensions.filter(
    (key) => !extensions.includes(key) && !extensions.includes('*'),
  );
  if (unnamed.length) yield weigh('structure-extension', { keys: unnamed });

  // An unknown key, such as `issues`, may hold the very items that the omitted list should have.
  const weighOmission = unnamed.length ? error : weigh;
  for (const field of block.omitted) {
    yield weighOmission('report-invalid', { field, problem: `${field} is missing.` });
  }
}

function isInOrder(keys: string[], omitted: string[]): boolean {
  const fixed = keys.filter((key) => !FLOATING.includes(key));
  return (
    (keys[0] === 'problems' || omitted.includes('problems')) &&
    (keys.at(-1) === 'open_questions' || omitted.includes('open_questions')) &&
    OPENING.filter((key) => !omitted.includes(key)).every((key, index) => fixed[index] === key)
  );
}
