import { errorObjectOf } from '../text/error-message.ts';
import { printJson, type Command, warn } from './command.ts';

export const JOB_EXITS = 'Exit status: 0 changed or unchanged, 2 blocked, 1 error.';

/** The errors of `run`, `validate` and `jobs` are exit 1 and, for a program, a JSON object. */
export function withErrorObject(command: Command, wantsJson: (args: string[]) => boolean): Command {
  return (args) =>
    command(args).catch((thrown: unknown) => {
      const failure = errorObjectOf(thrown);
      if (wantsJson(args)) printJson(failure);
      else warn(failure.error);
      return 1;
    });
}

export function hasJsonFlag(args: string[]): boolean {
  return args.includes('--json');
}
