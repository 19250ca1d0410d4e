import { restore } from '../../dispatch/restore/restore.ts';
import { safeLine } from '../../text/safe-text.ts';
import { defineCommand, print, printJson, requireId, usageError } from '../command.ts';
import { announcingUndo, howToUndo } from '../writing.ts';

const help = `Brings files back as they were when a dispatch began. It first saves what it overwrites.

Usage: returnslip restore ID [PATH…] [--lost | --graded] [--json]

  PATH       A file or folder. Default: each file that had uncommitted work then and differs
             now, and each ignored file that is gone or has lost its content.
             A named file that did not exist then is removed. A path starts at the current
             folder, and :/PATH at the worktree's root.
  --lost     Just the files that the last grade found to be lost.
  --graded   The agent's own changes, as it left them at its last grade.

Exit status: 0 if all came back, 2 if not.

Example:
  returnslip restore a81f src/cart.js`;

export const command = defineCommand({
  help,
  flags: { lost: 'boolean', graded: 'boolean', json: 'boolean' },
  operands: Infinity,
  async run({ lost, graded, json }, [id, ...paths]) {
    if (lost && graded) throw usageError('give --lost or --graded, not both.');
    const { restored, removed, notRestored, undo } = await restore(requireId(id), {
      cwd: process.cwd(),
      paths,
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
      // A terminal shows that line already.
      if (!process.stdout.isTTY) print(howToUndo(undo));
    }
    for (const { path, reason } of notRestored) {
      process.stderr.write(`returnslip: ${safeLine(`cannot restore ${path}: ${reason}`)}.\n`);
    }
    return notRestored.length ? 2 : 0;
  },
});
