// Findings about discovery agents and verifiers.
import { clip, someOf } from '../../text/safe-text.ts';
import { short, type Wordings } from './wording.ts';

const field = 'artifact';
const STATES = {
  absent: 'no such file',
  empty: 'empty',
  'link-out': 'a link out of its folder, which was not followed',
};

export const roleFindings = {
  'role-field-missing': ({ fields }) => ({
    field: fields.join(', '),
    found: 'missing from the report',
    fix: 'Add it after counts, and send the whole report again.',
  }),
  'echo-mismatch': ({ field, echo, asked }) => ({
    field,
    claimed: clip(echo),
    found: `the brief says: ${clip(asked)}`,
    fix: 'The agent may have answered another question. Dispatch a new one, into a new folder.',
  }),
  'artifact-not-written': ({ index }) => ({
    field: 'persistence',
    claimed: 'failed',
    found: `the run finished, but ${index} is not written`,
    fix: 'Remove what blocked the write, and resume this agent. It still has its findings.',
  }),
  'artifact-missing': ({ paths, state }) => ({
    field,
    paths,
    found: `${STATES[state]}: ${someOf(paths)}`,
    fix: 'Write it there, as a file with content.',
  }),
  'artifact-elsewhere': ({ claimed, index }) => ({
    field,
    claimed: clip(claimed),
    found: `the brief's index is ${index}`,
    fix: 'Write the index there, and point to it.',
  }),
  'artifact-unfinished': ({ index }) => ({
    field,
    found: `${index} is still marked Run status: in progress`,
    fix: 'Finish it, then remove that line.',
  }),
  'artifact-no-sidecars': ({ index }) => ({
    field,
    found: `${index} names no sidecar`,
    fix: `Put the detail in ${index.replace(/\.md$/, '-SECTION.md')} files, and link them.`,
  }),
  'artifact-stale': ({ paths }) => ({
    field,
    paths,
    found: `its content is from before this run: ${someOf(paths)}`,
    fix: "Write this run's own findings, or stop naming it.",
  }),
  'artifact-self-verified': ({ where, value }) => ({
    field: 'verification',
    claimed: `${clip(value, 80)}, in ${where}`,
    found: 'only a verifier can award this',
    fix: 'Set it to pending.',
  }),
  'sidecars-mismatch': ({ claimed, found }) => ({
    field: 'sidecars',
    claimed: String(claimed),
    found: `the index names ${found}`,
    fix: 'Link every sidecar from the index, and count those.',
  }),
  'citation-dead': ({ citations }) => ({
    field,
    claimed: someOf(citations),
    found: 'no such file or line in this worktree',
    fix: 'Check what rests on it before you rely on that.',
  }),
  'coverage-partial': () => ({
    field: 'coverage',
    claimed: 'partial',
    found: 'some of the question is open',
    fix: 'Read the gaps in the index.',
  }),

  'verifier-wrote': ({ paths, commits }) => ({
    field: 'results',
    paths,
    found: `a verifier writes nothing, but this one made: ${someOf([...paths, ...commits.map(short)])}`,
    fix: 'Discard its verdict, and tell the user. `returnslip restore` can bring the files back.',
  }),
  'criteria-mismatch': ({ missing, extra }) => ({
    field: 'criteria',
    found: [
      missing.length && `not decided: ${someOf(missing)}`,
      extra.length && `not asked, or given twice: ${someOf(extra)}`,
    ]
      .filter(Boolean)
      .join('; '),
    fix: "Decide each of the brief's criteria once, under its id.",
  }),
  'criteria-no-evidence': ({ ids }) => ({
    field: 'criteria',
    claimed: `FAIL for ${someOf(ids)}`,
    found: 'no evidence',
    fix: 'Give the path and line, or the command and its output.',
  }),
  'criteria-unexplained': ({ ids }) => ({
    field: 'criteria',
    claimed: `INCONCLUSIVE for ${someOf(ids)}`,
    found: 'problems does not name it',
    fix: 'Add a not-done problem with its id, and what evidence is missing.',
  }),
  'criteria-verdict': ({ verdict, notPassed }) => ({
    field: 'verdict',
    claimed: verdict,
    found: notPassed.length ? `not passed: ${someOf(notPassed)}` : 'every criterion passed',
    fix: `Report verdict: ${notPassed.length ? 'partial' : 'complete'}.`,
  }),
} satisfies Partial<Wordings>;
