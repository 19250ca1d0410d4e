// Takes the host's wrappers off a return. None of them is the agent's text, so none is a fault.
import type { AgentMessage, CutOff } from '../../contract/agent.ts';
import { ReturnslipError } from '../../contract/errors.ts';
import { parseJson } from '../../text/json.ts';
import { normaliseText } from '../../text/read-text.ts';
import { readUsage, splitTrailer } from './trailer.ts';

const HAND_BACK = /^\[Subagent hand-back\].*$/m;
const AGENT_MESSAGE = /^<agent-message from="([\w-]+)"[^\n>]*>\n/m;
const NOTIFICATION = /^<task-notification>/m;

/** Lines that the host puts before the agent's text. */
const NOTES: [RegExp, CutOff?][] = [
  [/^NOTE: this agent stopped at its \d+-turn limit/, 'turn-limit'],
  [/^Agent terminated early due to an API error/, 'api-error'],
  [/^Everything below is PARTIAL output/, 'api-error'],
  [/^This agent can go on from where it stopped/],
  [/^\[harness:/],
  [/^<tools-used-before-summary>/],
  [/^\(Subagent completed but returned no output\.\)/],
  [/^$/],
];

const CUT_OFF_BY_STATUS = new Map<string, CutOff>([
  ['killed', 'killed'],
  ['failed', 'api-error'],
]);

export function unwrap(received: string): AgentMessage {
  const text = joinContentBlocks(normaliseText(received)).trimEnd();
  refuseNonReturn(text.trimStart());

  // The host's wrapper opens before any code fence. After one, the agent is quoting a wrapper.
  const fenceAt = text.search(/^(?:```|~~~)/m);
  const lead = fenceAt < 0 ? text : text.slice(0, fenceAt);
  const [first] = [
    { at: lead.search(AGENT_MESSAGE), read: fromAgentMessage },
    { at: lead.search(NOTIFICATION), read: fromNotification },
    { at: lead.search(HAND_BACK), read: fromHandBack },
  ]
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  return (first?.read ?? fromBareText)(text);
}

/** An oversize result is saved by the host as a JSON list of text blocks. */
function joinContentBlocks(text: string): string {
  if (!/^\s*\[\s*\{\s*"type":\s*"text"/.test(text)) return text;
  const blocks = parseJson(text) as ({ text?: string } | null)[] | undefined;
  return blocks ? normaliseText(blocks.map((block) => block?.text ?? '').join('\n')) : text;
}

function refuseNonReturn(text: string): void {
  if (text.startsWith('Async agent launched successfully')) {
    throw new ReturnslipError(
      'input',
      'this is a launch receipt, not a return. Wait for the task notification, and grade that.',
    );
  }
  if (text.startsWith('<persisted-output>')) {
    const file = /Full output saved to: (.+)/.exec(text)?.[1] ?? 'the file that it names';
    throw new ReturnslipError('input', `this is only a preview of a large return. Grade ${file}.`);
  }
}

function fromBareText(text: string): AgentMessage {
  const { body, trailer } = splitTrailer(text);
  const forkedSkill = /^Skill "[^"\n]*" completed \(forked execution\)\.\n+Result:\n?/;
  const notes = splitNotes(body.replace(forkedSkill, ''));
  const failedId = notes.cutOff && /^This agent can go on.*? to: '(\w+)'/m.exec(text)?.[1];
  return { ...trailer, ...notes, agentId: trailer.agentId ?? failedId };
}

/** The host indents every line of the report, so whatever stands at column zero is its own. */
function fromHandBack(text: string): AgentMessage {
  const [before = '', ...rest] = text.split(HAND_BACK);
  const lines = rest.join('').replace(/^\n+/, '').split('\n');
  const { cutOff } = splitNotes(before.replace(/^\{"success".*\n/, ''));
  const wasDedented = /^\S/.test(lines[0] ?? '');
  if (wasDedented) return { ...fromBareText(lines.join('\n')), ...(cutOff && { cutOff }) };

  const hostAt = lines.findIndex((line) => /^\S/.test(line));
  const report = hostAt < 0 ? lines : lines.slice(0, hostAt);
  const tail = lines.slice(report.length).join('\n');
  const usageEnd = tail.indexOf('</usage>');
  const { trailer } = splitTrailer(
    usageEnd < 0 ? tail : tail.slice(0, usageEnd + '</usage>'.length),
  );
  const notes = splitNotes(report.map((line) => line.replace(/^ {1,2}/, '')).join('\n'));
  return { ...trailer, message: notes.message, cutOff: cutOff ?? notes.cutOff };
}

function fromAgentMessage(text: string): AgentMessage {
  const opening = AGENT_MESSAGE.exec(text)!;
  const start = opening.index + opening[0].length;
  const end = text.lastIndexOf('\n</agent-message>');
  const inner = text.slice(start, end < start ? undefined : end);
  const agentMessage = HAND_BACK.test(inner)
    ? fromHandBack(inner)
    : { ...splitNotes(inner), usage: {} };

  // The usage comes later, in a notification whose result is only a pointer.
  const agentId = opening[1];
  const notifications = end < start ? [] : notificationsIn(text.slice(end));
  const later = notifications.findLast((each) => each.agentId === agentId);
  return {
    ...agentMessage,
    agentId,
    ...(later && { usage: later.usage, worktree: later.worktree }),
  };
}

function fromNotification(text: string): AgentMessage {
  const notifications = notificationsIn(text);
  if (new Set(notifications.map((each) => each.agentId)).size > 1) {
    throw new ReturnslipError(
      'input',
      'this holds the returns of several agents. Grade one at a time.',
    );
  }
  return notifications.at(-1)!;
}

/** Every `<task-notification>` in a text. Their content is escaped, so no tag in it is forged. */
export function notificationsIn(text: string): AgentMessage[] {
  return text
    .split(new RegExp(NOTIFICATION, 'gm'))
    .slice(1)
    .map((xml) => {
      const element = (name: string): string | undefined => {
        const start = xml.indexOf(`<${name}>`);
        const end = xml.indexOf(`</${name}>`, start);
        return start < 0 || end < 0
          ? undefined
          : unescapeXml(xml.slice(start + name.length + 2, end));
      };
      const notes = splitNotes(element('result') ?? '');
      return {
        message: notes.message,
        cutOff: CUT_OFF_BY_STATUS.get(element('status') ?? '') ?? notes.cutOff,
        agentId: element('task-id'),
        worktree: element('worktreePath'),
        usage: readUsage(element('usage') ?? ''),
      };
    });
}

function unescapeXml(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

function splitNotes(text: string): Pick<AgentMessage, 'message' | 'cutOff'> {
  const lines = text.split('\n');
  let cutOff: CutOff | undefined;
  let count = 0;
  for (const line of lines) {
    const note = NOTES.find(([pattern]) => pattern.test(line.trim()));
    if (!note) break;
    cutOff ??= note[1];
    count++;
  }
  return { message: lines.slice(count).join('\n').trimEnd(), cutOff };
}
