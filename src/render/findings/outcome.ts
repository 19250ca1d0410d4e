// Findings about the counts and the verdict.
import { clip, someOf } from '../../text/safe-text.ts';
import type { Wordings } from './wording.ts';

const inQuotes = (text: string): string => `"${text}"`;

export const outcomeFindings = {
  'count-mismatch': ({ name, claimed, found }) => ({
    field: `counts.${name}`,
    claimed: String(claimed),
    found,
    fix: 'Count again, or leave the count out.',
  }),
  'count-subset': ({ name, claimed, found }) => ({
    field: `counts.${name}`,
    claimed: String(claimed),
    found: `${found}, so the agent may have run only some`,
  }),
  'claim-unconfirmed': ({ field, claimed, found }) => ({
    field,
    found: `nothing confirms that ${claimed}: ${found}`,
    fix: 'See to that yourself before you accept the work.',
  }),
  'not-done': ({ field, claimed, found, paths, isOwed }) => ({
    field,
    ...(paths.length > 0 && { paths }),
    found: `the brief asks that ${clip(claimed, 300)}, but ${found}`,
    fix: isOwed ? 'Finish that. If you cannot, report verdict: partial and say why.' : undefined,
  }),
  'done-unchecked': ({ field, claimed, found }) => ({
    field,
    found: `nothing confirms that ${clip(claimed, 300)}: ${found}`,
    fix: 'See to that yourself before you accept the work.',
  }),
  'verdict-mismatch': ({ reasons }) => ({
    field: 'verdict',
    claimed: 'complete',
    found: reasons.join(', and '),
    fix: 'Finish the work, or report verdict: partial.',
  }),
  'work-partial': ({ problems }) => ({
    field: 'verdict',
    claimed: 'partial',
    found: problems.length
      ? `the report names: ${someOf(problems.map(inQuotes), 3)}`
      : 'the report names no problem',
    fix: 'Read its problems and open questions, and decide how the rest gets done.',
  }),
} satisfies Partial<Wordings>;
