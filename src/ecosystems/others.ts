// Languages and tools of which too little is known for a file of their own.
import type { Ecosystem } from './ecosystem.ts';

export const others: Ecosystem = {
  interpreter: { program: /^perl$/, scripts: ['.pl'] },
};
