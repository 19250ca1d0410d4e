// Reads from a discovery index whether it is finished, and which sidecars it has.
import { folderOf } from '../contract/roles.ts';
import { foldCase } from '../system/letter-case.ts';
import { findCodeBlocks } from '../text/code-blocks.ts';
import { findFrontMatter, parseFrontMatter, type FrontMatter } from '../text/front-matter.ts';
import { normaliseText } from '../text/read-text.ts';
import { escapeRegExp } from '../text/safe-text.ts';
import { mendYaml } from '../text/yaml-mending/mend.ts';

interface IndexText {
  inProgress: boolean;
  /** The front matter's `verification`. */
  verification?: string;
}

interface SidecarMention {
  name: string;
  /** The folders that stand directly before the name, such as `../billing/`. */
  lead: string;
}

const IN_PROGRESS = /^run[\s_-]*status\s*:\s*in[\s_-]*progress$/i;

export function readIndexText(text: string): IndexText {
  const frontMatter = findFrontMatter(text);
  const lines = proseLines(frontMatter?.body ?? normaliseText(text)).filter((line) => line.trim());
  // The mark counts only on the first line after the title.
  const title = lines.findIndex((line) => /^ {0,3}#[ \t]/.test(line));
  return {
    inProgress: title >= 0 && IN_PROGRESS.test(lines[title + 1]?.trim() ?? ''),
    verification: frontMatter && verificationIn(frontMatter),
  };
}

function verificationIn(frontMatter: FrontMatter): string | undefined {
  const { fields, problem } = parseFrontMatter(frontMatter, mendYaml);
  // Front matter that is not valid YAML still shows the line to whoever reads it.
  const verification = problem
    ? /^verification: *(\S+)/m.exec(frontMatter.yamlLines.join('\n'))?.[1]
    : fields.verification;
  return typeof verification === 'string' && verification ? verification : undefined;
}

/** The lines that are not fenced code. */
export function proseLines(markdown: string): string[] {
  const lines = markdown.split('\n');
  for (const { start, end } of findCodeBlocks(lines)) lines.fill('', start, end);
  return lines;
}

/** Every `NAME-<section>.md` in the text of the index `NAME.md`. */
export function sidecarMentions(text: string, indexName: string): SidecarMention[] {
  const pattern = new RegExp(
    `${escapeRegExp(indexName.replace(/\.md$/, ''))}-[\\w.-]{1,240}\\.md`,
    'g',
  );
  return [...text.matchAll(pattern)].map(({ 0: name, index }) => ({
    name,
    lead: text
      .slice(Math.max(0, index - 300), index)
      .split(/[^\p{L}\p{N}_./-]/u)
      .at(-1)!,
  }));
}

/**
 * The sidecars that are an index's own, and not a link to another folder's. A folder is taken in any
 * letter case and with either slash, since the text may have been written on any system.
 */
export function ownSidecars(text: string, index: string, root: string): string[] {
  const folder = folderOf(index);
  const fromParent = `../${folder.split('/').at(-2)}/`;
  const leads = ['', './', folder, `./${folder}`, `/${folder}`, fromParent].map(foldCase);
  // A lead ends at a space or a colon, and the root may have either, so it is taken out first.
  const rooted = slashed(text).replace(rootPattern(root), '/');
  const own = sidecarMentions(rooted, index.slice(folder.length)).filter(({ lead }) =>
    // A leading underscore is Markdown's emphasis.
    leads.includes(foldCase(lead.replace(/^_+/, ''))),
  );
  return [...new Set(own.map(({ name }) => folder + name))];
}

/** In Markdown, `\_` and `\*` are escapes, and no folder ends there. */
function slashed(text: string): string {
  return text.replace(/\\(?=[^_*])/g, '/');
}

/** For the root `C:\shop`, this matches `C:/shop/`, Git Bash's `/c/shop/` and `/cygdrive/c/shop/`. */
function rootPattern(root: string): RegExp {
  const [, letter, folders = ''] = /^(?:([a-z]):)?(.*)/is.exec(slashed(root))!;
  const drive = letter ? `(?:${letter}:|(?:/cygdrive)?/${letter})` : '';
  return new RegExp(`${drive}${escapeRegExp(folders)}/`, 'gi');
}
