import { command } from '../src/cli/commands/check.ts';
import { main } from '../src/cli/command.ts';

main(command);
