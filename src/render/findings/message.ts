// Findings about the message itself.
import { LIMITS } from '../../contract/limits.ts';
import { clip, someOf } from '../../text/safe-text.ts';
import type { Wordings, Words } from './wording.ts';

const CUT_OFFS = {
  'turn-limit': 'the agent reached its turn limit',
  'api-error': 'an API error ended it',
  overtaken: 'the agent went on after its last report',
  killed: 'the agent was stopped',
};
const AGAIN = 'Send the whole report again';

function structure(field: string, found: string, fix: string): Words {
  return { field, found, fix: `${AGAIN}, ${fix}.` };
}

export const messageFindings = {
  'report-missing': ({ empty }) => ({
    field: 'report',
    found: empty ? 'the agent returned no text' : 'the message has no fenced YAML block',
    fix: 'Finish the work, and end with the report as one ```yaml block.',
  }),
  'report-unclosed': () => ({
    field: 'report',
    found: 'the fence is never closed, so the report may be cut short',
    fix: `${AGAIN}, with the closing fence on a line of its own.`,
  }),
  'report-unparsable': ({ problem }) => ({
    field: 'report',
    found: `the block is not valid YAML: ${problem}`,
    fix: `${AGAIN}, indented with spaces, and with free text in double quotes.`,
  }),
  'report-invalid': ({ field, problem }) => ({
    field,
    found: problem,
    fix: `${AGAIN}, in the contract's shape.`,
  }),
  'report-truncated': ({ cause }) => ({
    field: 'status',
    found: `the run did not finish: ${cause ? CUT_OFFS[cause] : 'the report says status: truncated'}`,
    fix: 'Go on from where the work stopped, and end with a final report.',
  }),
  'run-stopped': ({ why }) => ({
    field: 'verdict',
    claimed: 'stopped',
    found: why ? `the agent could not start: ${clip(why)}` : 'the agent could not start',
    fix: 'Remove the cause, and dispatch a new agent. A stopped run cannot be resumed.',
  }),
  'token-missing': () => ({
    field: 'preload_token',
    claimed: 'MISSING',
    found: 'the skill that the agent preloads never reached it',
    fix: "Mend the `skills:` entry in the agent's definition, and dispatch a new agent.",
  }),
  // No finding shows the owed token, which the agent could then copy.
  'token-wrong': ({ claimed }) => ({
    field: 'preload_token',
    claimed: claimed && clip(claimed, 80),
    found: claimed
      ? "this is not the token of the agent's skill"
      : 'a token is owed, and none is given',
    fix: 'Run `returnslip lint` on the agent, and dispatch a new one.',
  }),
  'token-unearned': ({ claimed }) => ({
    field: 'preload_token',
    claimed,
    found: 'the transcript shows the skill neither preloaded nor read',
    fix: 'Keep the token out of the prompt and the agent file, and dispatch a new agent.',
  }),
  'preload-mismatch': ({ claimed, found }) => ({
    field: 'preload',
    claimed,
    found: `the transcript shows ${found}`,
    fix: `Report preload: ${found}.`,
  }),
  'structure-prose': ({ where, line }) =>
    structure(
      'message',
      `text ${where} the block: "${clip(line.trim(), 80)}"`,
      `as the block, at most ${LIMITS.bullets} bullets, and nothing else`,
    ),
  'structure-bullets': ({ count }) =>
    structure('message', `${count} bullets`, `with at most ${LIMITS.bullets}`),
  'structure-blocks': ({ count }) =>
    structure('message', `${count} fenced blocks`, 'as the only fenced block'),
  'structure-order': ({ keys }) =>
    structure(
      'report',
      `the keys come as ${someOf(keys, 16)}`,
      'in the order problems, verdict, results, counts, any extensions, open_questions',
    ),
  'structure-extension': ({ keys }) =>
    structure(
      'report',
      `neither the contract nor the brief names ${someOf(keys)}`,
      'without it. What it says can go in a bullet',
    ),
  'cost-self-reported': ({ names }) => ({
    field: 'counts',
    claimed: someOf(names),
    found: "an agent cannot observe its own cost, so only the host's figures are used",
    fix: 'Leave cost out of the report.',
  }),
} satisfies Partial<Wordings>;
