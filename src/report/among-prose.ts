// A pull request's description may have a report anywhere, among headings and other code.
import { findCodeBlocks } from '../text/code-blocks.ts';
import { normaliseText } from '../text/read-text.ts';
import { readReturn, type ParsedMessage } from './read.ts';

/** An HTML comment from the start of a line. One that is never closed runs to the end of the text. */
const COMMENT = /^ *<!--[^]*?(?:-->|$(?![^]))/gm;

/** Returns undefined if there is no report. The text around the block need not follow the contract. */
export async function readAmongProse(description: string): Promise<ParsedMessage | undefined> {
  // A template's comment may show a sample report, which no reader sees.
  const message = normaliseText(description).replace(COMMENT, '');
  const lines = message.split('\n');
  const block = findCodeBlocks(lines).findLast(
    ({ content }) => hasKey(content, 'verdict') && hasKey(content, 'results|problems'),
  );
  // A report that has lost its fence, or is in a block quote, has to be rejected and not overlooked.
  const isGarbled = ['problems', 'verdict', 'results'].every((key) =>
    new RegExp(`^[> ]*${key}:`, 'm').test(message),
  );
  if (!block) return isGarbled ? readReturn({ message, usage: {} }) : undefined;
  const parsed = await readReturn({
    message: lines.slice(block.start, block.end).join('\n'),
    usage: {},
  });
  // The prose may still tell of a deletion.
  return { ...parsed, agentMessage: { message, usage: {} } };
}

function hasKey(yaml: string, names: string): boolean {
  return new RegExp(`(?:^|[{,] *)["']?(?:${names})["']?:`, 'm').test(yaml);
}
