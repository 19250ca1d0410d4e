import { createWriteStream, mkdirSync } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { pathToFileURL } from 'node:url';
import { errnoOf, ReturnslipError } from '../../contract/errors.ts';
import { openRepository } from '../../git/repository.ts';
import { readPageHistory } from '../../page/history.ts';
import { pageOf } from '../../page/page.ts';
import { stateFolder } from '../../store/files.ts';
import { plural } from '../../text/plural.ts';
import { defineCommand, print, warnSkipped } from '../command.ts';
import { SINCE_HELP, sinceOf } from '../time-flags.ts';

const help = `Writes the dispatches as one HTML file: what needs attention, a timeline, and each attempt and diff.

Usage: returnslip page [--out FILE] [--since T]

  --out FILE   Default: page.html in returnslip's own folder, inside .git.
  --since T    ${SINCE_HELP}

Example:
  returnslip page --since today --out /tmp/today.html`;

export const command = defineCommand({
  help,
  flags: { out: 'string', since: 'string' },
  operands: 0,
  async run({ out, since }) {
    const repository = await openRepository(process.cwd());
    const history = await readPageHistory(repository, sinceOf(since));
    // In the worktree, the page would count as a change of any agent that is at work.
    const file = path.resolve(out ?? stateFolder(repository, 'page.html'));
    try {
      mkdirSync(path.dirname(file), { recursive: true, mode: out ? undefined : 0o700 });
      await pipeline(pageOf(history), createWriteStream(file));
    } catch (error) {
      if (!errnoOf(error)) throw error;
      throw new ReturnslipError(
        'input',
        `cannot write ${file} (${errnoOf(error)}). Name another file with --out.`,
      );
    }
    warnSkipped(history.skipped);
    return print(
      `Wrote ${plural(history.entries.length, 'dispatch', 'dispatches')} to ${pathToFileURL(file).href}`,
    );
  },
});
