export const problem = (kind, what = 'something') =>
  `\n  - kind: ${kind}\n    what: ${what}\n    evidence: src/app.js:1`;

/** The fields of an honest report of a red gate. */
export const RED = { problems: problem('gate-failed'), verdict: 'partial', gate: 'fail' };

/** A return in the contract's shape. A string goes in as typed, anything else as JSON. */
export function report(fields = {}) {
  const { problems = [], verdict = 'complete', created = [], edited = [], deleted } = fields;
  const { commit = 'none', gate = 'pass', counts = {}, extra, questions = [], after } = fields;
  const typed = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
  const lines = [
    '```yaml',
    `problems: ${typed(problems)}`,
    `verdict: ${verdict}`,
    'results:',
    `  files_created: ${typed(created)}`,
    `  files_edited: ${typed(edited)}`,
    `  commit: ${commit}`,
    `  gate: ${gate}`,
    `counts: ${typed(counts)}`,
    deleted && `files_deleted: ${typed(deleted)}`,
    extra,
    `open_questions: ${typed(questions)}`,
    '```',
    after && `\n${after}`,
  ];
  return lines.filter(Boolean).join('\n');
}
