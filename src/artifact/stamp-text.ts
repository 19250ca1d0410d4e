const BOM = '\xEF\xBB\xBF';
const FRONT_MATTER = /^(---[ \t]*(?:ya?ml)?[ \t]*\r?\n)((?:[^\n]*\n)*?)(?=---[ \t]*(?:\r?\n|$))/;
const FIELD = /^(["']?)verification\1[ \t]*:[^\r\n]*(?:\r?\n[ \t]+[^\r\n]*)*/m;

/**
 * Sets `verification` in a file's front matter, and keeps every other byte. Gives nothing if the
 * file has front matter that is not YAML, or is never closed.
 */
export function withVerification(content: Buffer, verdict: string): Buffer | undefined {
  // Latin-1 maps bytes to characters one to one, whatever the real encoding is.
  const whole = content.toString('latin1');
  const bom = whole.startsWith(BOM) ? BOM : '';
  const text = whole.slice(bom.length);
  const newline = /\r?\n/.exec(text)?.[0] ?? '\n';
  const field = `verification: ${verdict}`;

  const [head, opening = '', fields = ''] = FRONT_MATTER.exec(text) ?? [];
  if (head === undefined) {
    if (/^---(?!-)/.test(text)) return undefined;
    return Buffer.from(bom + ['---', field, '---', text].join(newline), 'latin1');
  }
  const stamped = FIELD.test(fields) ? fields.replace(FIELD, field) : fields + field + newline;
  return Buffer.from(bom + opening + stamped + text.slice(head.length), 'latin1');
}
