import { command } from '../src/cli/check.ts';
import { main } from '../src/cli/command.ts';

main(command);
