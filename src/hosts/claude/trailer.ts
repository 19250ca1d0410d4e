// The lines that the host adds after a foreground result. Observed, not documented: see
// docs/contract.md for the version and for when to look again.
import type { AgentMessage } from '../../contract/agent.ts';
import type { Usage } from '../../contract/grade.ts';

type Trailer = Pick<AgentMessage, 'agentId' | 'worktree' | 'usage'>;

/** As in `<usage>tool_uses: 3 duration_ms: 900</usage>`, or with `<tool_uses>3</tool_uses>`. */
const USAGE = /^<usage>(?:\s*(?:[a-z_]+: ?\d+|<\w+>\d+<\/\w+>),?)*\s*<\/usage>$/;
/** `agentId: a81f3c0`, or any id with advice in parentheses. Two lines on a worktree may follow. */
const AGENT =
  /^agentId: (?:([\w-]+) \([^\n]*\)|([0-9a-f]{7,}))(?:\nworktreePath: ([^\n]+))?(?:\nworktreeBranch: [^\n]+)?$/;
const HARNESS_NOTE = '\n[Harness note';

/** Splits the trailer off the end of a text, whether it has its own line or is glued on. */
export function splitTrailer(text: string): { body: string; trailer: Trailer } {
  let body = dropHarnessNote(text.trimEnd());
  const trailer: Trailer = { usage: {} };

  const usageAt = body.lastIndexOf('<usage>');
  if (usageAt >= 0 && USAGE.test(body.slice(usageAt))) {
    trailer.usage = readUsage(body.slice(usageAt));
    body = body.slice(0, usageAt).trimEnd();
  }
  const agentAt = body.lastIndexOf('agentId: ');
  const agent = agentAt >= 0 ? AGENT.exec(body.slice(agentAt)) : null;
  if (agent) {
    trailer.agentId = agent[1] ?? agent[2];
    trailer.worktree = agent[3];
    body = body.slice(0, agentAt).trimEnd();
  }
  return { body: dropHarnessNote(body), trailer };
}

/** Reads both spellings of the figures: `name: 1` and `<name>1</name>`. */
export function readUsage(text: string): Usage {
  const usage: Usage = {};
  const figures = /\b(subagent_tokens|total_tokens|tool_uses|duration_ms)(?:: ?|>)(\d{1,15})\b/g;
  for (const [, name, figure] of text.matchAll(figures)) {
    usage[name === 'total_tokens' ? 'subagent_tokens' : (name as keyof Usage)] = Number(figure);
  }
  return usage;
}

function dropHarnessNote(text: string): string {
  const start = text.lastIndexOf(HARNESS_NOTE);
  if (start < 0) return text;
  const isLastParagraph = !/\n\n|```|<usage>|\nagentId: /.test(text.slice(start + 1));
  return isLastParagraph ? text.slice(0, start).trimEnd() : text;
}
