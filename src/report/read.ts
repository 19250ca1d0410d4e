import type { AgentMessage } from '../contract/agent.ts';
import { findCodeBlocks, type CodeBlock } from '../text/code-blocks.ts';
import { withPlainSpacing } from '../text/yaml.ts';
import { readBlock, type Block } from './block.ts';
import type { Bullets } from './bullets.ts';

interface Layout {
  blocks: number;
  closed: boolean;
  /** The first line of any text before the block. */
  preamble?: string;
  bullets: Bullets;
}

/** A return, taken apart. Nothing here has been judged or compared with the disk. */
export interface ParsedMessage {
  agentMessage: AgentMessage;
  block: Block;
  layout: Layout;
  /** Read even from a broken report: an agent that never got the contract cannot follow it. */
  signals: { stopped: boolean; tokenMissing: boolean; truncated: boolean };
}

const CORE_KEY = /^[ {]*["']?(?:problems|verdict|results|preload_token)["']?:/m;
/** A bullet that surely holds no nested list, quote or code block. */
const PLAIN_BULLET = /^- (?:[A-Za-z"'(]|`[^`]|\*\*\w)/;

export async function readReturn(agentMessage: AgentMessage): Promise<ParsedMessage> {
  const lines = dedent(agentMessage.message.split('\n'));
  const blocks = findCodeBlocks(lines);
  // Of two reports the later is the current one, as when an early `truncated` block is kept.
  const chosen =
    blocks.findLast(({ content }) => CORE_KEY.test(content)) ??
    blocks.findLast(({ language }) => language === 'yaml' || language === 'yml');
  const block = chosen ? readBlock(chosen.content) : { kind: 'absent' as const };
  return {
    agentMessage,
    block,
    layout: await readLayout(lines, blocks, chosen),
    signals: readSignals(block, chosen?.content ?? agentMessage.message),
  };
}

async function readLayout(
  lines: string[],
  blocks: CodeBlock[],
  chosen?: CodeBlock,
): Promise<Layout> {
  const before = lines.slice(0, blocks[0]?.start ?? 0);
  const after = chosen && blocks.length === 1 ? lines.slice(chosen.end).map(withPlainSpacing) : [];
  // The Markdown parser takes longer to load than all the rest takes to run, and most reports
  // end with nothing that needs it.
  const written = after.filter((line) => line.trim());
  const bullets = written.every((line) => PLAIN_BULLET.test(line))
    ? { count: written.length }
    : (await import('./bullets.ts')).readBullets(after);
  return {
    blocks: blocks.length,
    closed: chosen?.closed ?? true,
    preamble: before.find((line) => line.trim()),
    bullets,
  };
}

function readSignals(block: Block, text: string): ParsedMessage['signals'] {
  const field = (key: 'verdict' | 'preload_token' | 'status'): string | undefined => {
    if (block.kind === 'report') return block.report[key];
    return new RegExp(`^${key}: *["'\`]?([\\w-]+)["'\`]? *$`, 'm').exec(text)?.[1];
  };
  return {
    stopped: field('verdict') === 'stopped',
    tokenMissing: field('preload_token')?.toUpperCase() === 'MISSING',
    truncated: field('status') === 'truncated',
  };
}

/** A return that was pasted with a margin reads like one without. */
function dedent(lines: string[]): string[] {
  const margin = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/[^ ]/)) : least),
    Infinity,
  );
  return margin === Infinity ? lines : lines.map((line) => line.slice(margin));
}
