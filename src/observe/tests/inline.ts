// Splits a source file into its code and the tests that it holds, as Rust's `#[cfg(test)]` modules.
import { syntaxOf, testLanguageFor } from '../../ecosystems/index.ts';
import { depthOf, Outline } from './outline.ts';

interface SplitSource {
  code: string;
  tests: string;
  /** False if a test is inside another item, so that it cannot be put back by itself. */
  isSeparable: boolean;
}

export function splitInline(path: string, source = ''): SplitSource {
  const { inlineItem, decorator } = testLanguageFor(path) ?? {};
  if (!inlineItem || !decorator) return { code: source, tests: '', isSeparable: true };
  const outline = new Outline(source, syntaxOf(path)!);
  const { lines } = outline;
  const all = source.split('\n');
  const isTest = all.map(() => false);
  let isSeparable = true;
  for (let at = 0; at < lines.length; at++) {
    if (!inlineItem.test(lines[at]!)) continue;
    const first = outline.startOf(at, decorator);
    // From an attribute, go on to the item that it marks.
    while (decorator.test(lines[at]!) && lines[at]!.endsWith(']') && at + 1 < lines.length) at++;
    const end = outline.endOf(at);
    isTest.fill(true, outline.lineNumber(first), outline.lineNumber(end - 1) + 1);
    isSeparable &&= depthOf(lines[at]!) === 0;
    at = end - 1;
  }
  const part = (wanted: boolean): string => all.filter((_, at) => isTest[at] === wanted).join('\n');
  return { code: part(false), tests: part(true), isSeparable };
}
