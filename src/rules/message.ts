// Is there a report, and did the run that wrote it finish?
import { error, redispatch, warning } from './findings.ts';
import type { RuleInput, RuleResults } from './rule.ts';

const MOST_FAULTS = 10;

export function* messageRule({ parsed, report, truncated }: RuleInput): RuleResults {
  if (!parsed) return;
  const { block, layout, signals, agentMessage } = parsed;
  if (signals.tokenMissing) yield redispatch('token-missing');
  else if (signals.stopped) yield redispatch('run-stopped', { why: report?.problems[0]?.what });

  if (truncated) yield error('report-truncated', { cause: agentMessage.cutOff });
  // An agent that never got the contract cannot be asked to follow it.
  if (signals.tokenMissing) return;

  if (!layout.closed) yield error('report-unclosed');
  if (block.kind === 'absent') yield error('report-missing', { empty: !agentMessage.message });
  if (block.kind === 'unparsable') yield error('report-unparsable', block);
  if (block.kind === 'invalid') {
    for (const fault of block.faults.slice(0, MOST_FAULTS)) yield error('report-invalid', fault);
  }
  if (block.kind === 'report' && block.costs.length) {
    yield warning('cost-self-reported', { names: block.costs });
  }
}
