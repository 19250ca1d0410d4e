// A cheap test of whether a text is worth the Markdown parser. Most turns end with no statement.

const GREEN = /\b(?:pass(?:e[sd]|ing)?|green|succeed(?:s|ed)?)\b/i;
/** A word for tests, or a command in backticks such as `npm test`. */
const TESTS = /\b(?:tests|specs|suites?)\b|(?:test|spec|jest|mocha)[^`\n]{0,200}`/i;
const PATH = /\w\.[A-Za-z]|\w\/|\b(?:Make|Docker)file\b|\.(?:env|git)|\b(?:folder|directory)\b/;
const FILE_VERB =
  /\b(?:creat|add|updat|edit|modifi|chang|delet|remov|sav|generat|untouch|unchang|refactor|mov|extract|renam)ed\b|\b(?:(?:re)?wr(?:ote|itten)|new|gone|left|touch\w*|modify|changes?|edit)\b/i;
const CITATION = /\w(?::|#L)\d|\blines? \d/i;
const SHA = /\b[0-9a-f]{7,40}\b/;

/** False only if the text surely holds no statement. */
export function mayHoldStatement(text: string): boolean {
  return (
    (GREEN.test(text) && TESTS.test(text)) ||
    (PATH.test(text) && (FILE_VERB.test(text) || CITATION.test(text))) ||
    SHA.test(text)
  );
}
