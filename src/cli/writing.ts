// The terminal's side of a command that writes the user's files.
import { fstatSync } from 'node:fs';
import { ReturnslipError } from '../contract/errors.ts';
import { undoCommand } from '../dispatch/restore/undo.ts';
import type { WriteControl } from '../dispatch/restore/writer.ts';
import { withRunnableCommands } from '../render/windows-commands.ts';
import { print } from './command.ts';
import { interruption } from './terminal.ts';

/** Prints the undo command. From then on, Ctrl-C asks the writer to stop, and does not kill it. */
export function announcingUndo(): WriteControl {
  const controller = new AbortController();
  const stop = (): void =>
    controller.abort(new ReturnslipError('input', 'interrupted. Nothing was changed.'));
  return {
    signal: controller.signal,
    onSaved(id) {
      void interruption().then(stop);
      process.stderr.write(undoLine(id));
    },
  };
}

/** For a script that reads only standard output. A terminal, or `2>&1`, has shown the line already. */
export function repeatUndoForScripts(id: string): void {
  const [output, errors] = [fstatSync(1), fstatSync(2)];
  // On Windows, every pipe may have the inode 0.
  const isShared = output.ino !== 0 && output.ino === errors.ino && output.dev === errors.dev;
  if (!process.stdout.isTTY && !isShared) print(undoLine(id));
}

function undoLine(id: string): string {
  return withRunnableCommands(`To undo this: ${undoCommand(id)}\n`);
}
