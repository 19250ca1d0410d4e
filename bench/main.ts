// `npm run bench [-- FILES…]`. Given sizes, it measures only the plain grade, at each of them.
import { cpus } from 'node:os';
import { measureGrowth } from './growth.ts';
import { printHeading } from './measure.ts';
import { measureSpeed } from './speed.ts';

const sizes = process.argv.slice(2).map(Number);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}.`);
printHeading('Case', 'Time', 'Floor', 'Ratio', 'Peak memory');
if (sizes.length) {
  for (const size of sizes) await measureSpeed(size, false);
} else {
  for (const size of [1000, 100_000]) await measureSpeed(size, false);
  await measureSpeed(10_000, true);
  printHeading('Input', 'Time', 'Factor', 'Git processes', 'Peak memory');
  await measureGrowth();
}
