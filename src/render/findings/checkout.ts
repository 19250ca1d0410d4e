// Why a fresh checkout gave no answer, and which key of the config mends that. No agent is blamed.
import type { NoAnswer } from '../../checks/run.ts';
import { CONFIG_PATH } from '../../contract/fence.ts';
import { clip, someOf } from '../../text/safe-text.ts';
import { logOf, whatFails } from './checks.ts';
import type { Wordings, Words } from './wording.ts';

function explainNoAnswer(reason: NoAnswer): Pick<Words, 'found' | 'fix' | 'log'> {
  switch (reason.why) {
    case 'variables':
      return {
        found: `nothing was run in a fresh checkout, as old code might reach your data through ${someOf(reason.names, 60)}`,
        fix: `In ${CONFIG_PATH}, give each a scratch value under fresh.env, or list it under fresh.pass_env if it is safe as it is. fresh.carry copies ignored files in.`,
      };
    case 'not-fresh':
      return {
        found: `the check ${reason.check} has fresh: false, so it was not run in a fresh checkout`,
        fix: 'Compare with the old code yourself.',
      };
    case 'drift':
      return {
        found: `the baseline cannot be run as it was, since what is installed or carried has changed with ${someOf(reason.paths)}`,
        fix: `Compare with the old code yourself. A setup in ${CONFIG_PATH} gives each checkout its own packages and builds.`,
      };
    case 'no-time':
      return {
        found: 'there was no time left for a run in a fresh checkout',
        fix: 'Grade again from a shell, or give the check a subset.',
      };
    case 'no-checkout':
      return { found: `a fresh checkout could not be made: ${clip(reason.cause)}` };
    case 'fails-there': {
      const { name, ending, testsOtherCode } = reason.run;
      const failure = `${name} does not pass in a fresh checkout: ${clip(testsOtherCode ?? ending)}`;
      return {
        found: [failure, whatFails(reason)].filter(Boolean).join('. '),
        fix: `A checkout has no ignored files. If it needs some, list them under fresh.carry in ${CONFIG_PATH}. Variables go under fresh.env or fresh.pass_env, and an install under setup.`,
        log: logOf(reason),
      };
    }
  }
}

export const checkoutFindings = {
  'checkout-no-answer': ({ reasons }) => {
    const all = reasons.map(explainNoAnswer);
    const joined = (key: 'found' | 'fix', separator: string): string =>
      [...new Set(all.flatMap((words) => words[key] ?? []))].join(separator);
    return {
      field: 'results.gate',
      found: joined('found', '. Also, '),
      fix: joined('fix', ' '),
      log: all.find(({ log }) => log)?.log,
    };
  },
} satisfies Partial<Wordings>;
