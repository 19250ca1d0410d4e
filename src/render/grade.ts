import { styleText } from 'node:util';
import type { Baseline, Claim, Finding, Grade } from '../contract/grade.ts';
import { LIMITS } from '../contract/limits.ts';
import { groupBy } from '../text/group.ts';
import { clip, safeLine, someOf } from '../text/safe-text.ts';
import { forAnyFolder } from './findings/recovery.ts';
import { short } from './findings/wording.ts';
import { withRunnableCommands } from './windows-commands.ts';

export interface FormatOptions {
  /** Adds ANSI colour. Default: false. */
  color?: boolean;
}

type Colour = 'red' | 'green' | 'yellow' | 'cyan' | 'dim';
type Paint = (colour: Colour, text: string) => string;

const SEVERITY_COLOURS = { error: 'red', warning: 'yellow', note: 'cyan' } as const;
/** Room for the verdict line, and for saying what was cut. */
const FRAME_CHARACTERS = 450;
const MOST_UNCHECKED_LINES = 6;

/** The verdict line, then the findings, cut to a length that fits in a parent's context. */
export function formatGrade(grade: Grade, { color = false }: FormatOptions = {}): string {
  return formatWithin(grade, LIMITS.verdictCharacters, color);
}

export function formatWithin(grade: Grade, characters: number, color = false): string {
  const paint: Paint = (colour, text) =>
    color ? styleText(colour, text, { validateStream: false }) : text;
  const parts = [verdictLine(grade, paint)];
  const footer = [...uncheckedLines(grade.claims), ...baselineLines(grade.baseline)].join('\n');

  let room = characters - footer.length - FRAME_CHARACTERS;
  let shown = 0;
  for (const finding of grade.findings) {
    const text = withRunnableCommands(formatFinding(forAnyFolder(finding), paint));
    if (text.length > room) break;
    parts.push(text);
    room -= text.length;
    shown++;
  }
  if (shown < grade.findings.length) {
    parts.push(`… ${grade.findings.length - shown} more findings are cut. --json has them all.`);
  }
  if (footer) parts.push(paint('dim', footer));
  return `${parts.join('\n\n')}\n`;
}

function verdictLine(grade: Grade, paint: Paint): string {
  const count = (state: Claim['state']): number =>
    grade.claims.filter((claim) => claim.state === state).length;
  const { status, outcome, gate, next, dispatch, agent_id, usage } = grade;
  const fields = {
    outcome,
    gate,
    next,
    confirmed: count('confirmed'),
    contradicted: count('contradicted'),
    unchecked: count('unchecked'),
    dispatch,
    // The id is read from the return's text, so it must not be able to add a field.
    agent: agent_id?.replace(/[^\w-]/g, '').slice(0, 64),
    total_tokens: usage.total_tokens,
    subagent_tokens: usage.subagent_tokens,
    tool_uses: usage.tool_uses,
    duration_ms: usage.duration_ms,
  };
  const pairs = Object.entries(fields).flatMap(([name, value]) =>
    value == null ? [] : `${name}=${value}`,
  );
  return [
    'verdict',
    paint(status === 'usable' ? 'green' : 'red', `status=${status}`),
    ...pairs,
  ].join(' ');
}

export function formatFinding(
  { severity, code, field, claimed, found, fix, log }: Finding,
  paint: Paint = (_, text) => text,
): string {
  const row = (label: string, text?: string): string[] =>
    text ? [`  ${paint('dim', `${label}:`.padEnd(8))} ${clip(safeLine(text), 700)}`] : [];
  const logRow = (line: string): string =>
    paint('dim', `    | ${clip(safeLine(line.replaceAll('\t', '  ')), 170)}`);
  return [
    `${paint(SEVERITY_COLOURS[severity], `${severity} ${code}`)} (${clip(safeLine(field), 80)})`,
    ...row('claimed', claimed),
    ...row('found', found),
    ...(log?.split('\n').map(logRow) ?? []),
    ...row('to do', fix),
  ].join('\n');
}

function uncheckedLines(claims: Claim[]): string[] {
  const unchecked = claims.filter(({ state }) => state === 'unchecked');
  const lines = [...groupBy(unchecked, ({ found }) => found)].map(([reason, alike]) => {
    const fields = new Set(alike.map(({ field }) => field));
    return clip(safeLine(`unchecked: ${someOf([...fields], 4)} (${reason})`));
  });
  if (lines.length <= MOST_UNCHECKED_LINES) return lines;
  return [...lines.slice(0, MOST_UNCHECKED_LINES - 1), 'unchecked: more, which --json lists'];
}

function baselineLines({ source, commit }: Baseline): string[] {
  const at = commit ? short(commit) : 'the empty tree';
  const unknown =
    'The fence, and whose any other change is, go unchecked. `returnslip begin` records both.';
  switch (source) {
    case 'dispatch':
      return [];
    case 'base':
      return [
        `baseline: ${at}, the merge base of --base and HEAD. Every change since counts as the agent's, and no brief applies.`,
      ];
    case 'index':
      return [`baseline: HEAD (${at}), against what is staged.`];
    case 'head':
      return [`baseline: HEAD (${at}). ${unknown}`];
    case 'commit-parent':
      return [`baseline: the claimed commit's parent (${at}). ${unknown}`];
  }
}
