import { findFrontMatter } from '../text/front-matter.ts';

/** The bytes of UTF-8's byte order mark, as Latin-1 reads them. */
const BOM = '\xEF\xBB\xBF';
const LINE_START = /(?<=\n|\r(?!\n))/;
const OTHER_LANGUAGE = /^---(?!ya?ml\b)[a-z]+[ \t]*[\r\n]/i;
/** The key's line, and any indented or list lines that continue its value. */
const FIELD = /^(["']?)verification\1[ \t]*:[^\r\n]*(?:[\r\n]+(?:[ \t]|- )[^\r\n]*)*/m;

/**
 * Sets `verification` in a file's front matter, which it adds if there is none, and keeps every
 * other byte. Returns undefined if the front matter is in another language, as after `---js`.
 */
export function withVerification(content: Buffer, verdict: string): Buffer | undefined {
  // Latin-1 maps bytes to characters one to one, whatever the real encoding is.
  const whole = content.toString('latin1');
  const bom = whole.startsWith(BOM) ? BOM : '';
  const text = whole.slice(bom.length);
  if (OTHER_LANGUAGE.test(text)) return undefined;
  const newline = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const field = `verification: ${verdict}`;

  const frontMatter = findFrontMatter(content.toString('utf8'));
  if (!frontMatter) return Buffer.from(bom + ['---', field, '---', text].join(newline), 'latin1');

  const [opening = '', ...lines] = text.split(LINE_START);
  const fields = lines.slice(0, frontMatter.yamlLines.length).join('');
  const rest = text.slice(opening.length + fields.length);
  const stamped = FIELD.test(fields) ? fields.replace(FIELD, field) : fields + field + newline;
  return Buffer.from(bom + opening + stamped + rest, 'latin1');
}
