// A watchdog runs this once its owner has died. The argument is the leader of a process group.
import { killTree } from './process.ts';

killTree(Number(process.argv[2]), 'SIGKILL');
