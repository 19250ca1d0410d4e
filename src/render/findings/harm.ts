// Findings about lost work and shared trees.
import type { DroppedWork } from '../../observe/harm/parked.ts';
import { clip, someOf } from '../../text/safe-text.ts';
import { byRestoring, rescueCommand } from './recovery.ts';
import { short, type Wordings } from './wording.ts';

function nameOf({ kind, name }: DroppedWork): string {
  const names = {
    stash: `the stash "${clip(name, 80)}"`,
    branch: `what the branch ${name} held`,
    staged: `the staged version of ${name}`,
    submodule: `a commit in the submodule ${name}`,
  };
  return names[kind];
}

export const harmFindings = {
  'work-lost': (loss) => ({
    field: 'baseline',
    paths: loss.paths,
    found: `work that was uncommitted at the dispatch is gone from ${someOf(loss.paths)}`,
    ...byRestoring('Tell the user.', loss),
  }),
  'work-lost-unattributed': (loss) => ({
    field: 'baseline',
    paths: loss.paths,
    found: `uncommitted work is gone from ${someOf(loss.paths)}, and nothing shows who undid it`,
    ...byRestoring('Ask the user whether that was meant.', loss),
  }),
  'work-deleted': (loss) => ({
    field: 'baseline',
    paths: loss.paths,
    found: `deleted, as the agent says, but it had uncommitted content: ${someOf(loss.paths)}`,
    ...byRestoring('If that is still wanted,', loss),
  }),
  'work-replaced': (loss) => ({
    field: 'baseline',
    paths: loss.paths,
    found: `uncommitted content was replaced in ${someOf(loss.paths)}`,
    ...byRestoring('If its old content is still wanted,', loss),
  }),
  'work-wiped': (loss) => ({
    field: 'baseline',
    paths: loss.paths,
    ...(loss.dispatch === null
      ? {
          found: `the agent stashed or discarded what others had just written in ${someOf(loss.paths)}`,
          fix: 'No copy was kept. Look in `git stash list`, or have it written again.',
        }
      : {
          found: `the uncommitted work of dispatch ${loss.dispatch} is gone from ${someOf(loss.paths)}`,
          ...byRestoring('If it is still wanted,', loss, '--graded'),
        }),
  }),
  'work-dropped': (work) => {
    const { paths, id } = work;
    if (!paths.length) {
      const found = `${nameOf(work)} is gone, and git has pruned it`;
      const fix = `Tell the user. Another clone may still have ${short(id)}.`;
      return { field: 'baseline', paths, found, fix };
    }
    const undo = rescueCommand(work);
    return {
      field: 'baseline',
      paths,
      found: `${nameOf(work)} is gone, and its changes to ${someOf(paths)} are nowhere else`,
      fix: `If it is still wanted, \`${undo}\` brings it back.`,
      undo,
    };
  },
  'ignored-lost': ({ how, isKept, ...loss }) => ({
    field: 'baseline',
    paths: loss.paths,
    found: `ignored by git, and ${how === 'gone' ? 'now gone' : 'overwritten'}: ${someOf(loss.paths)}`,
    ...(isKept
      ? byRestoring('Tell the user.', loss)
      : { fix: 'Tell the user. No copy was kept, so it has to come from a backup.' }),
  }),
  'file-gutted': ({ paths, how }) => ({
    field: 'results.files_edited',
    paths,
    found: `${how === 'emptied' ? 'emptied' : 'cut down to a "rest unchanged" placeholder'}: ${someOf(paths)}`,
    fix: 'See in the diff whether what is gone was meant to go.',
  }),
  'conflict-markers': ({ paths }) => ({
    field: 'results',
    paths,
    found: `conflict markers were added to ${someOf(paths)}`,
    fix: 'Resolve the conflict.',
  }),
  'folder-unreadable': ({ paths }) => ({
    field: 'results',
    paths,
    found: `permission is denied, so no change would show in ${someOf(paths)}`,
    fix: 'Make it readable or have git ignore it, and grade again.',
  }),
  'history-lost': ({ tip, paths }) => ({
    field: 'baseline',
    paths,
    found: `the branch no longer leads to ${short(tip)}, and its changes to ${someOf(paths)} are gone`,
    fix: `Tell the user. \`git branch rescued ${short(tip)}\` keeps the old history.`,
    undo: `git branch rescued ${short(tip)}`,
  }),
  'history-rewritten': ({ tip, paths }) => ({
    field: 'baseline',
    found: `the branch no longer leads to ${short(tip)}, ${paths.length ? 'and nothing shows who rewrote it' : 'though its changes survive'}`,
    fix: 'See that the rewrite was wanted. A brief can say so with allow_rewrite: true.',
  }),
  disowned: ({ paths }) => ({
    field: 'not_mine',
    paths,
    claimed: someOf(paths),
    found: 'it changed during the run, and nothing shows by whom',
    fix: 'See that someone else did make the change.',
  }),
  'disowned-falsely': ({ paths }) => ({
    field: 'not_mine',
    paths,
    claimed: someOf(paths),
    found: "the agent's own transcript, commit or file lists hold it",
    fix: 'List it as your change.',
  }),
} satisfies Partial<Wordings>;
