// A cheap test of whether a text is worth the Markdown parser. Most turns end with no statement.

const GREEN = /\b(?:pass(?:e[sd]|ing)?|green|succe\w+)\b|[✅✓✔]/i;
const TESTS = /\b(?:tests?|specs?|suite)\b/i;
const PATH = /\w\.[A-Za-z]\w*|\w\/|\b(?:Make|Docker)file\b/;
const FILE_VERB =
  /\b(?:creat|add|updat|edit|modif|chang|delet|remov|sav|generat|touch|untouch|unchang|unmodif)i?ed\b|\b(?:(?:re)?wr[io]t\w+|new|left|touch|modify|change|edit)\b/i;
const CITATION = /\w(?::|#L)\d/;
const COMMIT = /\bcommit/i;
const SHA = /\b[0-9a-f]{7,40}\b/;

/** A no is sure, and a yes is not. */
export function mayHoldStatement(text: string): boolean {
  return (
    (GREEN.test(text) && TESTS.test(text)) ||
    (PATH.test(text) && (FILE_VERB.test(text) || CITATION.test(text))) ||
    (COMMIT.test(text) && SHA.test(text))
  );
}
