// The terminal's side of a command that writes the user's files.
import { ReturnslipError } from '../contract/errors.ts';
import { undoCommand } from '../dispatch/restore/undo.ts';
import type { WriteControl } from '../dispatch/restore/writer.ts';
import { withRunnableCommands } from '../render/windows-commands.ts';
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
      process.stderr.write(withRunnableCommands(`To undo this: ${undoCommand(id)}\n`));
    },
  };
}
