// The commands that bring work back. Someone will paste them, so each word is quoted, and none cut.
import type { Finding } from '../../contract/grade.ts';
import type { DroppedWork } from '../../observe/harm/parked.ts';
import type { FindingData } from '../../rules/findings.ts';
import { shellQuote } from '../../text/safe-text.ts';
import { short } from './wording.ts';

const LONGEST_COMMAND = 340;

/** If the paths make the command too long, `flag` selects the files in their place. */
export function byRestoring(
  lead: string,
  { dispatch, paths }: FindingData['work-lost'],
  flag: '--lost' | '--graded' | '' = '--lost',
): { fix: string; undo: string } {
  const named = restoreCommand(dispatch, paths, flag === '--graded');
  const unnamed = ['returnslip restore', dispatch, flag].filter(Boolean).join(' ');
  const undo = named.length < LONGEST_COMMAND ? named : unnamed;
  return { fix: `${lead} \`${undo}\` brings it back.`, undo };
}

export function restoreCommand(
  dispatch: string | null,
  paths: string[],
  isGraded: boolean,
): string {
  const quoted = paths.map((path) => `:/${shellQuote(path)}`);
  return ['returnslip restore', dispatch, isGraded && '--graded', ...quoted]
    .filter(Boolean)
    .join(' ');
}

/** As in "`returnslip restore ID src/a.js`, from the worktree's root,". */
const ROOT_ONLY = /`(returnslip restore \S+ (?:--graded )?)([^`]+)`, from the worktree's root,/;
const SHELL_WORD = /(?:'[^']*'|\\.|[^ '\\])+/g;

/** The first release stored commands that work only at the root. This puts `:/` before each path. */
export function forAnyFolder(finding: Finding): Finding {
  const [stored, start, paths] = ROOT_ONLY.exec(finding.fix ?? '') ?? [];
  if (!stored || !paths) return finding;
  const command = start + paths.replace(SHELL_WORD, ':/$&');
  const reword = (text: string): string => text.replace(stored, () => `\`${command}\``);
  const { message, fix = '', undo } = finding;
  return { ...finding, message: reword(message), fix: reword(fix), undo: undo && command };
}

export function rescueCommand({ kind, name, id }: DroppedWork): string {
  switch (kind) {
    case 'stash':
      return `git stash store -m rescued ${id}`;
    case 'branch':
      return `git branch rescued-${short(id)} ${id}`;
    case 'staged':
      return `git update-index --add --cacheinfo ${shellQuote(`${id},${name}`)}`;
    case 'submodule':
      return `git -C ${shellQuote(name)} branch rescued-${short(id)} ${id}`;
  }
}
