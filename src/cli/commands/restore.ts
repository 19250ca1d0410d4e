import { restore } from '../../dispatch/restore/restore.ts';
import { safeLine } from '../../text/safe-text.ts';
import { defineCommand, print, printJson, requireId, usageError, warn } from '../command.ts';
import { announcingUndo, repeatUndoForScripts } from '../writing.ts';

const help = `Brings files back as they were when a dispatch began. It first saves what it overwrites.

Usage: returnslip restore ID [PATH…] [--turn | --lost | --graded] [--json]

  ID         A dispatch's id, or \`last\` for the latest one that changed something.
  PATH       A file or folder. Default: each file that had uncommitted work then and differs
             now, and each ignored file that is gone or has lost its content.
             A named file that did not exist then is removed. A path starts at the current
             folder, and :/PATH at the worktree's root.
  --turn     Every file that the turn or subagent changed, also by a shell command.
             One that has changed again since is named, and left alone.
  --lost     Just the files that the last grade found to be lost.
  --graded   The agent's own changes, as it left them at its last grade.

Exit status: 0 if all came back, 2 if not.

Example:
  returnslip restore a81f src/cart.js`;

export const command = defineCommand({
  help,
  flags: { turn: 'boolean', lost: 'boolean', graded: 'boolean', json: 'boolean' },
  operands: Infinity,
  async run({ turn, lost, graded, json }, [id, ...paths]) {
    if (lost && graded) throw usageError('give --lost or --graded, not both.');
    if (turn && (lost || graded)) throw usageError('give --turn without --lost or --graded.');
    const { restored, removed, notRestored, undo } = await restore(requireId(id), {
      cwd: process.cwd(),
      paths,
      turn,
      lost,
      graded,
      ...announcingUndo(),
    });

    if (json) printJson({ restored, removed, not_restored: notRestored, undo: undo ?? null });
    else if (!undo) print('Nothing differs from the baseline, so nothing was restored.');
    else {
      const isRemoved = new Set(removed);
      for (const file of restored) {
        print(safeLine(`${isRemoved.has(file) ? 'removed' : 'restored'} ${file}`));
      }
      repeatUndoForScripts(undo);
    }
    for (const { path, reason } of notRestored) warn(`cannot restore ${path}: ${reason}.`);
    return notRestored.length ? 2 : 0;
  },
});
