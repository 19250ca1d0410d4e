// How a language spells a test, and skips or focuses one. Patterns are tried on single lines.

export interface TestLanguage {
  /** The files that a runner would look for tests in. */
  files: RegExp;
  /** Other files that belong to the tests wherever they are, as `conftest.py` does. */
  supports?: RegExp;
  /** Starts an item of the tests inside a source file, where the language keeps tests there. */
  inlineItem?: RegExp;
  /** Declares a test. The last group that matched is the test's name. */
  test: RegExp;
  /** If set, a function is a test only under this marker, such as `#[test]`. */
  marker?: RegExp;
  /** A line that belongs to the declaration below it. */
  decorator?: RegExp;
  /** Ends a declaration whose options take several lines, as `=>` does. */
  bodyStart?: RegExp;
  /** Opens a group of tests, which are indented further. */
  suite?: RegExp;
  /** Opens code that runs before each test. */
  fixture?: RegExp;
  /** Starts code that affects tests which do not name it, as a mock or an automatic fixture does. */
  hook?: RegExp;
  /** Marks a test or suite that never runs, as `it.skip`. */
  skip?: RegExp;
  /** Marks one that runs under a condition, as `@skipIf`. */
  skipIf?: RegExp;
  /** Skips from the body of a test or fixture, as `t.Skip()`. */
  skipCall?: RegExp;
  /** Skips the whole file, as `//go:build ignore`. */
  skipAll?: RegExp;
  /** Marks a test that runs in place of all others, as `it.only`. */
  focus?: RegExp;
  /** Set where a file's statements run as it is loaded, and so may patch what other files use. */
  loading?: {
    /** Matches a statement that patches nothing. It is tried on the tokens, joined by spaces. */
    harmless: RegExp;
    /** The runners that load each test file apart from the others. */
    isolatedBy?: string[];
    /** Matches the text of a file that is written for such a runner. */
    isolatedIn?: RegExp;
    /** The runners that load all test files into one process, whatever a file imports. */
    sharedBy?: string[];
  };

  // These are tried on a whole text.
  /** Code in a test file that affects the tests of other files, as Go's `TestMain` does. */
  reachesOthers?: RegExp;
  /** Marks a file that others import, so that the tests in it are not all that it holds. */
  offersCode?: RegExp;
  /** Each example in a source file's documentation that a runner may execute. Has the `g` flag. */
  doctest?: RegExp;
  /** What a compiler or runner prints when a test file cannot be compiled or imported. */
  cannotLoad?: RegExp;
  /** Marks a file whose tests a runner may print under other titles, as `@DisplayName` does. */
  retitles?: RegExp;
  /** The error of a running test that uses a name that is not there. A group has the name. */
  missingName?: RegExp;
}
