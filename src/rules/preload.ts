// Did the preloaded skill reach the agent, and in the way that the report says?
import type { Transcript } from '../contract/agent.ts';
import { owedTokens } from '../contract/token.ts';
import { withoutBackticks } from '../text/backticks.ts';
import { error, redispatch } from './findings.ts';
import { claim, type RuleInput, type RuleResults } from './rule.ts';

export function* preloadRule(given: RuleInput): RuleResults {
  const { report, parsed, truncated, transcript } = given;
  if (!report || !parsed || parsed.signals.tokenMissing) return;
  const owed = tokensOwed(given);
  const token = report.preload_token && withoutBackticks(report.preload_token);

  if (token === undefined) {
    if (owed.length && !truncated && !parsed.signals.stopped) yield redispatch('token-wrong', {});
    return;
  }
  if (!owed.length) return;
  if (!owed.includes(token)) {
    yield claim('contradicted', 'preload_token', token, 'another token is owed');
    return yield redispatch('token-wrong', { claimed: token });
  }

  const routes = transcript && routesOf(token, transcript);
  if (routes?.length === 0) {
    yield claim('contradicted', 'preload_token', token, 'the skill never reached the agent');
    return yield redispatch('token-unearned', { claimed: token });
  }
  yield claim('confirmed', 'preload_token', token, 'the one owed');

  const claimed = report.preload;
  if (claimed === undefined) return;
  if (!routes) return yield claim('unchecked', 'preload', claimed, 'there is no transcript');
  if (routes.includes(claimed)) return yield claim('confirmed', 'preload', claimed, claimed);
  yield claim('contradicted', 'preload', claimed, routes.join());
  yield error('preload-mismatch', { claimed, found: routes.join() });
}

/** The report has to give one of these. A skill of the agent's own comes before the contract. */
function tokensOwed({ agent, transcript }: RuleInput): string[] {
  const preloads = transcript?.preloads ?? [];
  const defined = agent?.tokens ?? [];
  // The transcript can show a skill of the agent's own that was not found from its definition.
  const own = owedTokens(preloads.filter(({ isContract }) => !isContract));
  if (!own.length) return defined.length ? defined : owedTokens(preloads);
  const ofContract = preloads.flatMap(({ isContract, tokens }) => (isContract ? tokens : []));
  return [...own, ...defined.filter((token) => !ofContract.includes(token))];
}

/** The ways in which a token reached the agent. */
function routesOf(token: string, { preloads, tokensRead }: Transcript): string[] {
  const hasFired = preloads.some(({ tokens }) => tokens.includes(token));
  return [...(hasFired ? ['fired'] : []), ...(tokensRead.has(token) ? ['fallback'] : [])];
}
