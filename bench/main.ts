// `npm run bench [-- PART…]`. A part is `speed`, `turns`, `growth`, `history`, `checkouts` or `proof`,
// or a number of files at which to measure the plain grade. Words after `growth`, such as `stashes`,
// pick its rows. `share FOLDER` grades a change to the JavaScript project there, in a copy.
import { cpus } from 'node:os';
import path from 'node:path';
import { measureCheckouts, measureShare } from './checkouts.ts';
import { measureGrowth } from './growth.ts';
import { measureHistory } from './history.ts';
import { printHeading } from './measure.ts';
import { countSuiteRuns } from './proof.ts';
import { measureSpeed } from './speed.ts';
import { measureTurns } from './turns.ts';

const asked = process.argv.slice(2);
const wants = (part: string): boolean => !asked.length || asked.includes(part);
const sizes = wants('speed') ? [1000, 100_000] : asked.map(Number).filter(Boolean);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}.`);
if (sizes.length || wants('turns')) printHeading('Case', 'Time', 'Floor', 'Ratio', 'Peak memory');
for (const size of sizes) await measureSpeed(size, false);
if (wants('speed')) await measureSpeed(10_000, true);
if (wants('turns')) await measureTurns();
if (wants('growth')) {
  printHeading('Input', 'Time', 'Factor', 'Git processes', 'Peak memory');
  await measureGrowth(
    asked.filter((word) => !/^(?:speed|turns|growth|history|checkouts|proof|\d+)$/.test(word)),
  );
}
if (wants('history')) {
  printHeading('Command', 'Time', 'Peak memory', 'File');
  await measureHistory();
}
if (wants('checkouts')) await measureCheckouts();
if (wants('proof')) countSuiteRuns();
if (asked.includes('share')) measureShare(path.resolve(asked[asked.indexOf('share') + 1] ?? '.'));
