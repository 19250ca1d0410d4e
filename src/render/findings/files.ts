// Findings about the file lists and the fence.
import type { Reason } from '../../contract/owner.ts';
import type { FindingData } from '../../rules/findings.ts';
import { clip, someOf } from '../../text/safe-text.ts';
import { byRestoring } from './recovery.ts';
import type { Wordings, Words } from './wording.ts';

const DOUBTS: Partial<Record<Reason, string>> = {
  'check-output': 'the checks write it too',
  'no-record': 'it may be older than the run',
  'one-sided-merge': "a merge kept one side's version, and dropped the other's change",
  'shell-command': "all that points to someone else is a shell command's text",
  'unknown-commit': 'nothing shows who made its commit',
};

/** The part that every finding about an entry in a file list has. */
function listed(field: string, paths: string[]): Pick<Words, 'field' | 'paths' | 'claimed'> {
  return { field, paths, claimed: someOf(paths) };
}

export const fileFindings = {
  'file-missing': ({ field, paths, heldBy }) => ({
    ...listed(field, paths),
    found: field.endsWith('deleted') ? 'no such file existed at the baseline' : 'no such file',
    fix: field.endsWith('deleted')
      ? 'Take it off the list.'
      : (restoreFromSibling(heldBy) ?? 'Write it, or take it off the list.'),
  }),
  'file-unchanged': ({ field, paths, heldBy }) => ({
    ...listed(field, paths),
    found: field.endsWith('deleted') ? 'it is still there' : 'the same as at the baseline',
    fix: restoreFromSibling(heldBy) ?? 'Make the change, or take it off the list.',
  }),
  'file-unstaged': ({ field, paths }) => ({
    ...listed(field, paths),
    found: 'no change to it is staged',
    fix: 'Stage it, or take it off the list.',
  }),
  'file-outside': ({ field, paths }) => ({
    ...listed(field, paths),
    found: 'it lies outside the worktree, and was not opened',
    fix: 'List only files in the worktree, relative to its root. Report others under problems.',
  }),
  'file-is-folder': ({ field, paths }) => ({
    ...listed(field, paths),
    found: 'a folder that existed at the baseline',
    fix: 'List the files in it that changed.',
  }),
  'file-wrong-list': ({ field, paths, kind }) => ({
    ...listed(field, paths),
    found: `a real change, but the file was ${kind}`,
    fix: `List it under files_${kind}.`,
  }),
  'file-before-baseline': ({ field, paths }) => ({
    ...listed(field, paths),
    found: "not in the claimed commit, but in a recent one before it, which may be the agent's",
    fix: 'Grade again with --base set to the commit that the agent started from.',
  }),
  'file-respelt': ({ paths }) => ({
    ...listed('results', paths),
    found:
      'renamed by letter case on the disk only. Git keeps the old name, and so does any commit',
    fix: 'Move it back, and rename it with git mv.',
  }),
  'file-arrived': ({ paths, isOthers }) => ({
    ...listed('results', paths),
    found: isOthers
      ? "a real change, but the evidence says that it is someone else's"
      : 'a real change, but it came with a merge, pull or checkout',
    fix: isOthers
      ? 'See who made it. A report lists only the changes of its own agent.'
      : undefined,
  }),
  'file-unclaimed': ({ paths, kind, onlyNamed }) => ({
    field: `results.files_${kind}`,
    paths,
    found: onlyNamed
      ? `deleted, and the report names it without saying so: ${someOf(paths)}`
      : `${kind}, but not listed: ${someOf(paths)}`,
    fix: onlyNamed
      ? 'See that it was meant to go. A report lists such a file under files_deleted.'
      : `If the change is yours, list it under files_${kind}. If not, leave it, and list it under not_mine.`,
  }),
  'file-generated': ({ paths }) => ({
    field: 'results',
    paths,
    found: `generated files changed, and are not listed: ${someOf(paths)}`,
  }),
  'file-hidden': ({ paths }) => ({
    field: 'results.files_created',
    paths,
    found: `new, not listed, and hidden from git by a new ignore rule: ${someOf(paths)}`,
    fix: 'List it under files_created or, if a tool generates it, name it in a bullet.',
  }),
  'file-unattributed': ({ paths, reason, suspects }) => ({
    field: 'results',
    paths,
    found: `changed and not listed, but ${doubtOf(reason, suspects)}: ${someOf(paths)}`,
    fix: 'Find out whose change it is before you rely on it or undo it.',
  }),
  'file-not-hashed': ({ paths }) => ({
    field: 'results',
    paths,
    found: `too large or unreadable, so judged by size and time: ${someOf(paths)}`,
  }),
  'no-changes': () => ({
    field: 'results',
    found: 'the worker changed nothing',
    fix: 'See whether the task needed a change. If it did not, brief with allow_no_changes: true.',
  }),
  'fence-crossed': ({ paths }) => ({
    field: 'fence',
    paths,
    found: `changed outside the fence: ${someOf(paths)}`,
    fix: "Undo your own edit there, and nobody else's. Ask for a wider fence in open_questions.",
  }),
  'fence-generated': ({ paths }) => ({
    field: 'fence',
    paths,
    found: `generated files changed outside the fence: ${someOf(paths)}`,
    fix: 'See that the change follows from the work.',
  }),
  'fence-as-deviation': ({ what }) => ({
    field: 'problems',
    claimed: `deviation: ${clip(what)}`,
    found: 'this reads as a request to widen the fence',
    fix: 'Ask in open_questions, naming what needs the file and a recommended default.',
  }),
} satisfies Partial<Wordings>;

function doubtOf(reason: Reason, suspects?: string[]): string {
  const others = suspects
    ? `dispatch ${someOf(suspects, 3)} may have made it as well as this agent`
    : 'others may have been at work too';
  return DOUBTS[reason] ?? others;
}

function restoreFromSibling(held: FindingData['file-unchanged']['heldBy']): string | undefined {
  if (!held) return undefined;
  const lead = `An edit was there when dispatch ${held.dispatch} began, and has been undone since.`;
  return byRestoring(lead, held, '').fix;
}
