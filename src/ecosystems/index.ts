import type { Syntax } from '../text/tokens.ts';
import { deno } from './deno/index.ts';
import { dotnet } from './dotnet.ts';
import type { Ecosystem } from './ecosystem.ts';
import { go } from './go/index.ts';
import { javascript } from './javascript/index.ts';
import { jvm } from './jvm/index.ts';
import { make } from './make/index.ts';
import { native } from './native/index.ts';
import { others } from './others.ts';
import { php } from './php/index.ts';
import { python } from './python/index.ts';
import { ruby } from './ruby/index.ts';
import { rust } from './rust/index.ts';
import { swift } from './swift.ts';
import type { TestLanguage } from './test-language.ts';

export const ECOSYSTEMS: Ecosystem[] = [
  javascript,
  deno,
  python,
  rust,
  go,
  jvm,
  ruby,
  php,
  dotnet,
  native,
  swift,
  make,
  others,
];

export const TOOLS = ECOSYSTEMS.flatMap(({ tools = [] }) => tools);
export const READERS = ECOSYSTEMS.flatMap(({ readers = [] }) => readers);
export const TEST_LANGUAGES = ECOSYSTEMS.flatMap(({ tests }) => tests ?? []);

const BY_ENDING = new Map(
  ECOSYSTEMS.flatMap((each) => each.sources?.map((ending) => [ending, each] as const) ?? []),
);
const SYNTAXES = new Map(
  ECOSYSTEMS.flatMap(({ syntax, sources = [] }) =>
    syntax ? (syntax.endings ?? sources).map((ending) => [ending, syntax.kind] as const) : [],
  ),
);
const SETTINGS_FILES = [
  ...ECOSYSTEMS.flatMap(({ settings }) => settings ?? []),
  ...TOOLS.flatMap(({ files }) => files ?? []),
  ...TOOLS.flatMap(({ sections = [] }) => sections.map(([file]) => file)),
];
/** As `guide.md`, `LICENSE`, `README.txt` and `docs/usage.txt`. */
const DOCUMENT =
  /\.(?:md|mdx|markdown|rst|adoc)$|(?:^|\/)(?:README|LICEN[CS]E|CHANGE(?:S|LOG)|NOTICE|AUTHORS)(?:\.txt)?$|(?:^|\/)docs?\/.*\.txt$/i;

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
const endingOf = (path: string): string => path.slice(path.lastIndexOf('.'));

/** By its ending alone, so a test is source too, and so is `jest.config.js`. */
export function isSourceFile(path: string): boolean {
  return ecosystemOf(path) !== undefined;
}

/** Nothing for a file that is not source. */
export function ecosystemOf(path: string): Ecosystem | undefined {
  return BY_ENDING.get(endingOf(path));
}

/** Nothing for a file whose tokens cannot be told apart. */
export function syntaxOf(path: string): Syntax | undefined {
  return SYNTAXES.get(endingOf(path));
}

/** A key that is the same for files that one report of coverage can have, such as `.ts` and `.js`. */
export function languageKeyOf(path: string): string {
  return ecosystemOf(path)?.sources?.[0] ?? /\.\w+$/.exec(path)?.[0] ?? nameOf(path);
}

/** Prose for people. Most `.txt` files are data, so one counts only by its name or folder. */
export function isDocument(path: string): boolean {
  return DOCUMENT.test(path) && !isSettingsFile(path);
}

/** Whether a change to a file of this name may change what a check runs. */
export function isSettingsFile(path: string): boolean {
  const name = nameOf(path);
  return SETTINGS_FILES.some((pattern) => pattern.test(name));
}

/** A file that holds no test and belongs to the tests by its name, such as `conftest.py`. */
export function supportsTests(path: string): boolean {
  return TEST_LANGUAGES.some(({ supports }) => supports?.test(path));
}

/** How tests are spelt in a file's language, whatever the file is called. */
export function testLanguageFor(path: string): TestLanguage | undefined {
  return ecosystemOf(path)?.tests;
}

/** Whether the file's language keeps tests inside its source files, as Rust does. */
export function hasInlineTests(path: string): boolean {
  return testLanguageFor(path)?.inlineItem !== undefined;
}
