// The folder form of `check`: grades a discovery index and its sidecars, with no report.
import { existsSync, statSync } from 'node:fs';
import { gradeFolder } from '../artifact/folder-gate.ts';
import { safeLine } from '../text/safe-text.ts';
import { print, usageError } from './command.ts';

export function checkFolder(
  given: string | undefined,
  flags: Record<string, string | boolean | undefined>,
): number {
  const {
    'index-name': indexName,
    'newer-than': newerThan,
    'expect-index': expectIndex,
    'expect-sidecars': count,
    ...others
  } = flags as Record<string, string | undefined>;
  const [foreign] = Object.keys(others);
  if (foreign) throw usageError(`--${foreign} is for grading a return, not a folder.`);
  if (!given || !existsSync(given) || !statSync(given).isDirectory()) {
    throw usageError(`${given || 'DIR'} is not a directory. Name the folder that holds the index.`);
  }
  if (!indexName || !/^[\w-]+\.md$/.test(indexName)) {
    throw usageError('a folder needs --index-name NAME.md, of letters, digits, _ and -.');
  }
  if (count !== undefined && !/^\d+$/.test(count)) {
    throw usageError('--expect-sidecars needs a whole number.');
  }
  if (newerThan !== undefined && !existsSync(newerThan)) {
    throw usageError(`the --newer-than file ${newerThan} does not exist.`);
  }

  const {
    index = '<none>',
    sidecars,
    missing,
    freshness,
    pointer,
    verification = 'unrecorded',
    reasons,
  } = gradeFolder({
    folder: given.replace(/\/+$/, ''),
    indexName,
    newerThan,
    expectIndex,
    expectSidecars: count === undefined ? undefined : Number(count),
  });
  const status = reasons.length ? 'unusable' : 'usable';
  print(
    `index=${safeLine(index)} sidecars=${sidecars} missing=${missing} freshness=${freshness} pointer=${pointer} status=${status}`,
  );
  for (const reason of reasons) process.stderr.write(`unusable: ${safeLine(reason)}\n`);
  return reasons.length ? 1 : print(`verification=${safeLine(verification)}`);
}
