// Which findings of a receipt are not worth a line to the person. They stay on the record.
import type { Finding } from '../contract/grade.ts';
import { groupBy } from '../text/group.ts';
import { escapeRegExp } from '../text/safe-text.ts';
import { isSurelyTheAgents } from './authorship.ts';
import { type GradedChange, treesOf } from './facts.ts';
import type { Code, RuleFinding } from './findings.ts';
import { mentions } from './mentions.ts';
import type { RuleInput } from './rule.ts';

/** These are raised whoever caused the loss. */
const OWNERLESS: Code[] = ['work-replaced', 'ignored-lost'];
/** These only say that a file was deleted or edited, which the person may have asked for. */
const ABOUT_FILES: Code[] = [
  ...OWNERLESS,
  'work-lost',
  'work-lost-unattributed',
  'work-deleted',
  'fence-crossed',
  'test-weakened',
  'test-silenced',
];

/** Sets `quiet` on a receipt's findings. One that is quiet for only some of its files is split. */
export function withQuiet(findings: RuleFinding[], given: RuleInput): RuleFinding[] {
  if (given.givesVerdict) return findings;
  const changes = treesOf(given.facts).flatMap((tree) => [...tree.changes, ...tree.ignored]);
  const byPath = new Map(changes.map((change) => [change.path, change]));

  return findings.flatMap((finding) => {
    const { code, severity, data } = finding;
    if (severity === 'note' || !ABOUT_FILES.includes(code) || !data) return finding;
    const reasonFor = (path: string): Finding['quiet'] => {
      const change = byPath.get(path);
      if (!change) return undefined;
      if (isNamedInPrompt(path, byPath, given) && !wasDiscarded(change, given)) {
        return 'named-in-prompt';
      }
      const isDoubtful = OWNERLESS.includes(code) && !isSurelyTheAgents(change, given);
      return isDoubtful ? 'maybe-not-the-agent' : undefined;
    };
    const split = <Item>(key: string, items: Item[], pathOf: (item: Item) => string) =>
      [...groupBy(items, (item) => reasonFor(pathOf(item)))].map(([quiet, some]): RuleFinding => ({
        ...finding,
        quiet,
        data: { ...data, [key]: some },
      }));
    if ('tests' in data) return split<{ path: string }>('tests', data.tests, ({ path }) => path);
    return 'paths' in data ? split('paths', data.paths, (path) => path) : finding;
  });
}

/** Whether git threw the file's changes away, as by `checkout`, `reset --hard` or `clean`. */
function wasDiscarded({ path, after }: GradedChange, { facts }: RuleInput): boolean {
  const { traced, comparison, ignored } = facts;
  if (!traced) return false;
  if (traced.reverted(path)) return true;
  if (!traced.wipes) return false;
  if (!after) return !traced.shellWrote(path);
  return ![...comparison.now.top.dirty, ...ignored].some((file) => file.path === path);
}

/**
 * A prompt names `docs/old/notes.md` by that path, by `old/notes.md` or `notes.md` unless another
 * changed file has that very path, or by `docs/old` if the whole folder was deleted.
 */
function isNamedInPrompt(
  path: string,
  changed: Map<string, unknown>,
  { facts }: RuleInput,
): boolean {
  const { prompt = '', removedFolders = [] } = facts.backstory ?? {};
  const names = (name: string): boolean => mentions(prompt, name, facts.comparison.root);
  const parts = path.split('/');
  const ends = parts.map((_, at) => parts.slice(at).join('/')).slice(1);
  if (names(path) || ends.some((end) => /[./]/.test(end) && !changed.has(end) && names(end))) {
    return true;
  }
  // As in "clear the notes file".
  const [stem] = /^[\w-]{3,}/.exec(parts.at(-1)!) ?? [];
  if (stem && new RegExp(`\\bthe ${stem} (?:file|doc)`, 'i').test(prompt)) return true;
  return removedFolders.some((withSlash) => {
    const folder = withSlash.replace(/\/$/, '');
    if (!path.startsWith(`${folder}/`) || !names(folder)) return false;
    // A bare word, as `test`, need not mean the folder.
    const asFolder = new RegExp(`${escapeRegExp(folder)}(?:[/\`"']| (?:folder|dir))`);
    return /[./_-]/.test(folder) || asFolder.test(prompt);
  });
}
