// Findings about the commit, and about where the work is.
import { clip, shellQuote, someOf } from '../../text/safe-text.ts';
import { short, type Wordings } from './wording.ts';

const field = 'results.commit';

export const commitFindings = {
  'commit-unknown': ({ claimed }) => ({
    field,
    claimed: clip(claimed, 80),
    found: /^[0-9a-f]+$/i.test(claimed) ? 'no such commit' : 'this is not a sha',
    fix: 'Give the one sha that `git rev-parse HEAD` prints after your last commit, or none.',
  }),
  'commit-old': ({ claimed }) => ({
    field,
    claimed,
    found: 'this commit was not made in this run',
    fix: 'Commit the work and give the new sha, or report commit: none.',
  }),
  'commit-arrived': ({ claimed, isOthers }) => ({
    field,
    claimed,
    found: isOthers
      ? 'the evidence says that someone else made this commit'
      : 'this commit came with a merge or pull, and was not made in this run',
    fix: isOthers ? "See that it holds the agent's work." : 'See that bringing it in was the task.',
  }),
  'commit-wrong-branch': ({ claimed, branches, expected }) => ({
    field,
    claimed,
    found: `it is on ${someOf(branches) || 'no branch'}, not on ${expected}`,
    fix: `Put the work on ${expected}, and give the sha that it has there.`,
  }),
  'commit-incomplete': ({ claimed, paths, isIgnored }) => ({
    field,
    claimed,
    paths,
    found: isIgnored
      ? `it lacks new source that git ignores: ${someOf(paths)}`
      : `it lacks the changes to ${someOf(paths)}`,
    fix: isIgnored
      ? 'If the work needs it, narrow the ignore rule or move the file, and commit it.'
      : 'Commit those too, and give the sha of your last commit.',
  }),
  'commit-unreported': ({ commits }) => ({
    field,
    claimed: 'none',
    found: `new since the baseline: ${someOf(commits.map(short))}`,
    fix: 'Give the sha of your last commit.',
  }),
  'commit-swept': ({ paths, isMeanwhile }) => ({
    field,
    paths,
    found: `the commit takes in someone's uncommitted work from ${isMeanwhile ? 'during' : 'before'} the dispatch: ${someOf(paths)}`,
    fix: 'Take that out of the commit, and leave it on disk as it is. Stage only your own files.',
  }),
  'commit-shared-file': ({ paths }) => ({
    field,
    paths,
    found: `committed whole, with the edits that it had before the dispatch: ${someOf(paths)}`,
    fix: 'See that those earlier edits were ready to be committed.',
  }),
  'commit-over-red': ({ commit, wasRed }) => ({
    field,
    claimed: short(commit),
    found: `the work is committed while the checks fail${wasRed ? ', though only as they did before' : ''}`,
    fix: wasRed
      ? 'See that the old failures may wait.'
      : 'Make the checks pass. Or undo your commit with `git reset --soft`, and report commit: none.',
  }),
  'worktree-unknown': ({ claimed, root }) => ({
    field: 'worktree',
    claimed: clip(claimed),
    found: `\`git worktree list\` has no such root, so ${root} was graded`,
    fix: 'Give the root of the worktree that you worked in, or "." for the one you started in.',
  }),
  'worktree-stray': ({ paths }) => ({
    field: 'worktree',
    paths,
    found: `changed in a worktree other than the agent's own: ${someOf(paths)}`,
    fix: 'If the change is yours, move it into your worktree, and list it.',
  }),
  'branch-mismatch': ({ claimed, found }) => ({
    field: 'branch',
    claimed: clip(claimed),
    found,
    fix: 'Give the branch that the work is on.',
  }),
  'pushed-mismatch': ({ pushed, found, isElsewhere }) => ({
    field: 'pushed',
    claimed: String(pushed),
    found,
    fix: isElsewhere ? 'See that it was meant to go there.' : `Report pushed: ${!pushed}.`,
  }),
  'commit-ignored': ({ paths }) => ({
    field,
    paths,
    found: `a new commit adds what git is told to ignore: ${someOf(paths)}`,
    fix: 'If it is private, take it out of the history before any push, and leave it on disk.',
  }),
  'commit-elsewhere': ({ commits, paths }) => ({
    field,
    paths,
    found: `new on a branch that is not checked out, and so not graded: ${someOf(commits.map(short))}`,
    fix: 'Check that branch out and grade again, or look at the commits yourself.',
  }),
  'git-unfinished': ({ command }) => ({
    field: 'repository',
    found: `\`git ${command}\` has stopped half-way`,
    fix: `Finish it with \`git ${command} --continue\`, or give it up with --abort.`,
  }),
  'head-moved': ({ from, to }) => ({
    field: 'repository',
    found: `HEAD was ${placeOf(from)}, and is now ${placeOf(to)}`,
    fix: from ? `If that was not meant, \`git switch ${shellQuote(from)}\` goes back.` : undefined,
  }),
} satisfies Partial<Wordings>;

function placeOf(branch: string | null): string {
  return branch === null ? 'detached' : `on ${branch}`;
}
