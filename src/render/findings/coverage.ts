// Findings about changed lines that no test ran.
import { CONFIG_PATH } from '../../contract/fence.ts';
import type { FileTally } from '../../observe/coverage/unrun-lines.ts';
import { clip, someOf } from '../../text/safe-text.ts';
import type { Wordings } from './wording.ts';

const field = 'results.gate';
/** With more files than this, each gets a row of its own under the sentence. */
const MOST_IN_SENTENCE = 2;
const MOST_ROWS = 12;

function placesIn({ path, ranges, isAbsent }: FileTally): string {
  const lines = ranges.map(([from, to]) => (from === to ? `${from}` : `${from}-${to}`));
  const name = path.length > 90 ? `…${path.slice(-90)}` : path;
  return `${name}:${someOf(lines, 6)}${isAbsent ? ' (in no report)' : ''}`;
}

function rowsOf(files: FileTally[]): string {
  const rest = files.slice(MOST_ROWS);
  const missed = rest.reduce((sum, file) => sum + file.missed, 0);
  const more = rest.length ? [`and ${missed} more in ${rest.length} of the files`] : [];
  return [...files.slice(0, MOST_ROWS).map(placesIn), ...more].join('\n');
}

export const coverageFindings = {
  'lines-unrun': ({ files, missed, runnable, shortfalls }) => {
    const isShort = files.length <= MOST_IN_SENTENCE;
    const where = isShort ? `: ${files.map(placesIn).join('; ')}` : `, in ${files.length} files`;
    const below = shortfalls.map(
      ({ check, minimum, percent }) =>
        `${percent}% ran, and ${clip(check, 40)} asks for ${minimum}%`,
    );
    const total = `no test ran ${missed} of ${runnable} changed lines of code${where}`;
    return {
      field,
      found: [total, ...below].join('. '),
      fix: shortfalls.length ? 'Have tests added that run them, or read them yourself.' : undefined,
      log: isShort ? undefined : rowsOf(files),
      paths: files.map(({ path }) => path),
    };
  },
  'lines-unmeasured': ({ check, fault }) => ({
    field,
    found: `the check ${clip(check, 40)} does not show which changed lines ran: ${clip(fault, 300)}`,
    fix: `In ${CONFIG_PATH}, its coverage must name a report that each run writes, with paths in the tree that it runs in.`,
  }),
} satisfies Partial<Wordings>;
