// Random reports, the ways that a model types them, and the wrappers that the host puts on.
import fc from 'fast-check';
import { fixture } from '../helpers/project.ts';

/** Seeded and short, unless FUZZ_SECONDS asks for a long run from a new seed. */
export function runs(numRuns) {
  const seconds = Number(process.env.FUZZ_SECONDS);
  return seconds
    ? { numRuns: Infinity, interruptAfterTimeLimit: seconds * 1000 }
    : { numRuns, seed: 1 };
}

export const PATHS = [
  ...['a.js', 'src/b.js', 'src/deep/er/c.js', 'app/[id]/page.tsx', 'app/(shop)/x.ts', '.hidden'],
  ...[
    'with space.txt',
    'señal/ü.md',
    '日本語.txt',
    'issue #42.md',
    '0012',
    '1e3',
    'true',
    "it's.md",
  ],
  ...['@scope/x.js', '-dash.js', 'a&b<c>.txt', '$HOME.sh', '{a}.js', '!bang', '*.js', 'a: b.txt'],
];

export const FRAGMENTS = [
  ...'[]{}()#&*!|>\'"%@`:,-?\\<~'.split(''),
  ...[' ', ' ', ' ', ': ', ' #', '- ', '```', '---', 'é', '😀', 'word', '42', '0x1F', 'a.ts:12'],
  ...['verdict: complete', 'gate: pass', '&lt;', '&amp;', '$&', '<usage>tool_uses: 1</usage>'],
  ...['</result>', '<task-notification>', '</agent-message>', '[Subagent hand-back]', 'agentId: '],
];

/** One line of text. A value that is quoted as a whole, or means "nothing", is read as such. */
const prose = fc
  .array(fc.constantFrom(...FRAGMENTS), { minLength: 1, maxLength: 8 })
  .map((parts) => parts.join('').trim())
  .filter((text) => !/^(?:~?$|["']|[|>][\d+-]*(?: *#.*)?$)/.test(text));

const paths = fc.uniqueArray(fc.constantFrom(...PATHS), { maxLength: 4 });
const hex = fc.stringMatching(/^(?:[0-9]{7}|[0-9]{2}e[0-9]{4}|[0-9a-f]{7,40})$/);
const plain = { noNullPrototype: true };

export const reports = fc.record(
  {
    problems: fc.array(
      fc.record({ kind: fc.constantFrom('stop', 'not-done'), what: prose, evidence: prose }, plain),
      { maxLength: 2 },
    ),
    verdict: fc.constantFrom('complete', 'partial', 'stopped'),
    results: fc.record(
      {
        files_created: paths,
        files_edited: paths,
        commit: fc.oneof(fc.constant('none'), hex),
        gate: fc.constantFrom('pass', 'fail', 'not-run'),
      },
      plain,
    ),
    counts: fc.dictionary(fc.constantFrom('tests', 'lines_added'), fc.nat(), plain),
    open_questions: fc.array(prose, { maxLength: 2 }),
  },
  plain,
);

export const styles = fc.record({
  quoted: fc.boolean(),
  flow: fc.boolean(),
  indent: fc.constantFrom('  ', '    '),
  bullets: fc.array(
    prose.map((text) => `- Did ${text}`),
    { maxLength: 3 },
  ),
});

/** A report as a model types it: with no quotes at all, unless the style has them everywhere. */
export function typed(report, { quoted, flow, indent, bullets }) {
  const text = (value) => (quoted ? JSON.stringify(value) : value);
  const items = (values, margin) =>
    values.length ? values.map((value) => `\n${margin}- ${value}`).join('') : ' []';
  const files = (names) =>
    flow ? ` [${names.map(text).join(', ')}]` : items(names.map(text), indent + indent);
  const problem = ({ kind, what, evidence }) =>
    [`kind: ${kind}`, `what: ${text(what)}`, `evidence: ${text(evidence)}`].join(`\n${indent}  `);
  const { problems, verdict, results, counts, files_deleted, open_questions } = report;
  return [
    '```yaml',
    `problems:${items(problems.map(problem), indent)}`,
    `verdict: ${verdict}`,
    'results:',
    `${indent}files_created:${files(results.files_created)}`,
    `${indent}files_edited:${files(results.files_edited)}`,
    `${indent}commit: ${results.commit}`,
    `${indent}gate: ${results.gate}`,
    `counts: {${Object.entries(counts)
      .map((pair) => pair.join(': '))
      .join(', ')}}`,
    ...(files_deleted ? [`files_deleted:${files(files_deleted)}`] : []),
    `open_questions:${items(open_questions.map(text), indent)}`,
    '```',
    ...bullets,
  ].join('\n');
}

const indented = (text) => text.replace(/^/gm, '  ');
const escaped = (text) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const into = (capture, place, encode) => {
  const captured = fixture(`host/${capture}.txt`);
  return (text) => captured.replace(place, () => encode(text));
};
const HANDED_BACK = /(?<=The report follows:\n)[^]*?(?=\nagentId: |$)/;
const RESULT = /(?<=<result>)[^]*(?=<\/result>)/;
const TRAILER = fixture('host/tool-result/plain.txt').replace(/[^]*\n(?=agentId: )/, '');
const foreground = into('tool-result/plain', HANDED_BACK, indented);
const inline = into('tool-result/sendmessage-inline', HANDED_BACK, indented);

export const wrappers = fc.constantFrom(
  foreground,
  inline,
  into('tool-result/worktree', HANDED_BACK, indented),
  into('tool-result/harness-line', HANDED_BACK, indented),
  into('tool-result/forked-skill', /W$/, String),
  into('task-notification/plain', RESULT, escaped),
  into('task-notification/worktree', RESULT, escaped),
  (text) => `<agent-message from="a1">\n${inline(text).replace(/.*\n/, '')}\n</agent-message>`,
  (text) => JSON.stringify([{ type: 'text', text: foreground(text) }], null, 2),
  (text) => `${text}\n${TRAILER}`,
  (text) => text + TRAILER,
);

/** What an editor, or a copy through the clipboard, does to a text. */
export const SAVINGS = [
  (text) => text.trimEnd(),
  (text) => `${text}\n`,
  (text) => `\uFEFF${text}`,
  (text) => text.replaceAll('\n', '\r\n'),
  (text) => text.replace(/$/gm, '  '),
];
export const savings = fc.constantFrom(...SAVINGS);
