// How each language spells a test, and skips or focuses one. Patterns are tried on single lines.

export interface TestLanguage {
  /** The files that a runner would look for tests in. */
  files: RegExp;
  comments: RegExp;
  /** Its last group that matched is the test's name. */
  test: RegExp;
  /** Where a function is a test only under a marker, as `#[test]`. */
  marker?: RegExp;
  /** A line that belongs to the declaration below it. */
  decorator?: RegExp;
  /** Opens a group of tests, which are indented further. */
  suite?: RegExp;
  /** On a declaration, on its decorators or, for a test, in its body. */
  skip: RegExp;
  /** Skips the whole file. */
  skipAll?: RegExp;
  focus?: RegExp;
}

const SLASHES = /^\s*\/\/.*$|^\s*\/\*[^]*?\*\//gm;
const HASHES = /^\s*#.*$|^=begin[^]*?^=end/gm;

export const TEST_LANGUAGES: TestLanguage[] = [
  {
    files:
      /(?:[._-](?:test|spec|cy)|(?:^|\/)test(?:-[^/]+)?|(?:^|\/)(?:tests?|specs?|__tests__|e2e)\/.*)\.[cm]?[jt]sx?$/,
    comments: SLASHES,
    test: /(?:^|[^\w.$]|\b(?:t|Deno)\.)[xf]?(?:it|test|specify)(?:\.(?!describe|step|use|before|after|set|extend)\w+(?:\([^()]*\))?)*\(\s*(?:(['"`])(.*?)\1|$|(?=\[))/,
    suite: /\b[xf]?(?:describe|suite|context)(?:\.\w+)*\(/,
    skip: /\b(?:it|test|specify|describe|suite|context|t|this|ctx)(?:\.\w+)?\.(?:skip|skipIf|todo|fixme|failing|fails)\b|\bx(?:it|test|describe|context)\(|['"`],\s*\{[^{}]*\b(?:skip|todo):(?!\s*false)/,
    focus:
      /\b(?:it|test|specify|describe|suite|context)(?:\.\w+)?\.only\b|(?:^|[^\w.])f(?:it|describe)\(\s*['"`]|['"`],\s*\{[^{}]*\bonly:\s*true/,
  },
  {
    files: /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests?|tests?\/.*)\.py$/,
    comments: HASHES,
    test: /^\s*(?:async )?def (test\w*)/,
    decorator: /^\s*@/,
    suite: /^\s*class \w/,
    skip: /@(?:\w+\.)*(?:skip(?:if|If|Unless)?|xfail|expectedFailure)\b|\bpytest\.(?:skip|xfail)\(|\bskipTest\(|\braise (?:unittest\.)?SkipTest/,
    skipAll: /^pytestmark\b.*\b(?:skip|xfail)|^pytest\.skip\(|^__test__ *= *False/,
  },
  {
    files: /_test\.go$/,
    comments: /^\s*\/\/(?!go:build).*$|^\s*\/\*[^]*?\*\//gm,
    test: /^func (?:\([^)]*\) )?(Test\w*)\(/,
    skip: /\.Skip(?:f|Now)?\(/,
    skipAll: /^\/\/go:build ignore/,
  },
  {
    files: /\.rs$/,
    comments: SLASHES,
    test: /\bfn (\w+)/,
    marker: /#\[(?:\w+::)*(?:test|rstest|test_case)\b/,
    decorator: /^\s*#\[/,
    skip: /#\[(?:cfg_attr\(.*)?ignore\b/,
  },
  {
    files: /(?:(?:Tests?|IT|TestCase)|(?:^|\/)Test\w*|(?:^|\/)test\/.*)\.java$/,
    comments: SLASHES,
    test: /\bvoid (\w+)\(/,
    marker: /@(?:\w+\.)*(?:Parameterized|Repeated)?Test\b|\bvoid test/,
    decorator: /^\s*@/,
    suite: /\bclass \w/,
    skip: /@(?:\w+\.)*(?:Disabled\w*|Ignore)\b|\benabled *= *false|\bassumeTrue\(false/,
  },
  {
    files: /(?:_(?:spec|test)|(?:^|\/)test_[^/]*)\.rb$/,
    comments: HASHES,
    test: /^\s*(?:def (test_\w+)|(?:[xf]?(?:it|specify|example|scenario)|test)[ (]+(?:(['"])(.*?)\2|(\{.*)))/,
    suite: /^\s*(?:RSpec\.)?[xf]?(?:describe|context|feature)\b/,
    skip: /^\s*x(?:it|specify|example|scenario|describe|context)\b|^\s*(?:skip|pending)\b(?! *=)|, *(?::skip\b|skip:(?! *false))/,
    focus: /^\s*f(?:it|describe|context)[ (]|, *(?::focus\b|focus: *true)/,
  },
];
