import { main } from '../src/cli/command.ts';
import { returnslipCommand } from '../src/cli/returnslip.ts';

main(returnslipCommand);
