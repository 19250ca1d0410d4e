// Lists the tests in a source file by its lines and indentation. No one parser covers all the languages,
// and the list only decides what to run, and what to say where nothing can be run.
import { syntaxOf, TEST_LANGUAGES } from '../../ecosystems/index.ts';
import type { TestLanguage } from '../../ecosystems/test-language.ts';
import { type Syntax, tokensOf } from '../../text/tokens.ts';
import { depthOf, Outline } from './outline.ts';

/** How surely a test is skipped. A rise is a weakening. */
export const SKIP = { never: 0, maybe: 1, always: 2 };

export interface TestCase {
  path: string;
  name: string;
  /** False where a variable gives its name. */
  isLiteral: boolean;
  /** The first lines of the suites that it is in. */
  scope: string;
  /** Its tokens without its name, to know it again after a renaming. */
  body: string[];
  assertions: string[][];
  /** The test and its assertions as they are typed. */
  text: string;
  assertionTexts: string[];
  skip: number;
  /** It calls nothing and asserts nothing, as `() => {}` or `pass`. */
  isEmpty: boolean;
  /** It runs once for each row of a table. */
  isTable: boolean;
}

/** A statement outside any test: an import, a helper, a table, or code that runs before tests. */
export interface Support {
  kind: 'import' | 'hook' | 'data' | 'other';
  scope: string;
  tokens: string[];
}

export interface TestFile {
  cases: TestCase[];
  supports: Support[];
  focused: number;
}

/** `assert`, `expect(…)`, `pytest.raises`, Go's `want :=` and `t.Fatal`, and AVA's `t.is`. */
const ASSERTS =
  /assert|expect|should|\bwant\w* :?=|\braises\b|\brequire\.|\bt\.(?:Error|Fatal|Fail|is|not|ok|true|false|throws|\w*[eE]qual)/i;
const IMPORTS =
  /^\s*(?:import\b|from \S+ import\b|use |(?:const|let|var) [^=]*=\s*require\(|(?:const|let|var) \{$|require(?:_relative)?[ (]['"])/;
/** Code that affects tests which do not name it, such as `beforeEach(…)` or `Date.now = …`. */
const HOOKS = [
  /\b(?:before|after)(?:Each|All)?\b|^\s*[\w.]+\.\w+ = /,
  ...TEST_LANGUAGES.flatMap(({ hook }) => hook ?? []),
];
/** A constant or a table of cases: a name for something that starts as a literal. */
const DATA = /^\s*(?:(?:const|let|var) )?\w+(?:: [^=]+)? = (?:[[({"'`\d-]|map\[)(?!.*=>)/;
const DECORATOR = /^\s*@/;
const RUST_MODULE = /^\s*mod \w+ \{$/;
const TABLES =
  /\.(?:each|for)\b|parametri[sz]e|Parameterized|\b(?:rstest|test_case|subTest|t\.Run)\b/i;
const LOOPS = /^\s*for\b|\.(?:forEach|each|map)\b/;

export function languageOf(path: string): TestLanguage | undefined {
  return TEST_LANGUAGES.find(({ files }) => files.test(path));
}

/** The file itself, or a suite or loop that holds tests. */
interface Scope {
  depth: number;
  /** The first lines of this scope, and of the scopes around it. */
  name: string;
  skip: number;
  isTable: boolean;
}

/** The statement that starts at line `at` of an outline. Its decorators start at `start`. */
interface Statement {
  start: number;
  at: number;
  end: number;
  /** Its lines, without the decorators. */
  block: string[];
  /** Its decorators, and its lines up to the body. */
  heading: string[];
  /** These two allow for the scopes around it. */
  skip: number;
  isTable: boolean;
}

/** With a `language` of null, the file is read as a helper, which has only supports. */
export function readTestFile(
  path: string,
  source: string,
  language: TestLanguage | null = languageOf(path) ?? null,
): TestFile {
  const syntax = syntaxOf(path);
  if (!syntax) return { cases: [], supports: [], focused: 0 };
  return new TestFileReader(path, source, syntax, language ?? undefined).read();
}

class TestFileReader {
  readonly #path: string;
  readonly #syntax: Syntax;
  readonly #language?: TestLanguage;
  readonly #decorator: RegExp;
  readonly #outline: Outline;
  /** From the file inwards, to the current line. */
  readonly #scopes: Scope[];
  readonly #supports: Support[] = [];
  #cases: TestCase[] = [];
  /** The lines before this one belong to a test or support that is listed already. */
  #listedUpTo = 0;

  constructor(path: string, source: string, syntax: Syntax, language?: TestLanguage) {
    this.#path = path;
    this.#syntax = syntax;
    this.#language = language;
    this.#decorator = language?.decorator ?? DECORATOR;
    this.#outline = new Outline(source, syntax);
    const skip = has(language?.skipAll, this.#outline.lines) ? SKIP.maybe : SKIP.never;
    this.#scopes = [{ depth: -1, name: '', skip, isTable: false }];
  }

  read(): TestFile {
    const { lines } = this.#outline;
    for (const [at, line] of lines.entries()) this.#readLine(line, at);
    const focused = lines.filter((line) => this.#language?.focus?.test(line)).length;
    return { cases: this.#cases, supports: this.#supports, focused };
  }

  get #scope(): Scope {
    return this.#scopes.at(-1)!;
  }

  #readLine(line: string, at: number): void {
    const language = this.#language;
    while (depthOf(line) <= this.#scope.depth && !this.#outline.continues(at)) this.#scopes.pop();
    const statement = this.#statementAt(at);
    const { start, end, block, heading } = statement;

    const match = language?.test.exec(line);
    const isTest = match && (!language?.marker || has(language.marker, heading));
    if (isTest) this.#addTest(statement, match, language!);

    const isUnlisted = !isTest && at >= this.#listedUpTo;
    const holdsTests = isUnlisted && !language?.marker && has(language?.test, block.slice(1));
    if (holdsTests || language?.suite?.test(line) || RUST_MODULE.test(line)) {
      this.#enterScope(line, statement);
    } else if (isUnlisted && !this.#outline.isOnlyMarks(at, this.#decorator)) {
      this.#addSupport(kindOfSupport(line, heading), start, end);
      this.#listedUpTo = end;
    }
  }

  #statementAt(at: number): Statement {
    const [outline, language, scope] = [this.#outline, this.#language, this.#scope];
    const [start, end] = [outline.startOf(at, this.#decorator), outline.endOf(at)];
    const block = outline.lines.slice(at, end);
    const heading = [...outline.lines.slice(start, at), ...declarationOf(block, language)];
    // A fixture that calls `skip` may skip any later test of its scope.
    if (language?.fixture?.test(block[0]!) && has(language.skipCall, block)) {
      scope.skip ||= SKIP.maybe;
    }
    const skip = Math.max(scope.skip, declaredSkip(heading, language));
    return { start, at, end, block, heading, skip, isTable: scope.isTable || has(TABLES, heading) };
  }

  #addTest(statement: Statement, match: RegExpExecArray, language: TestLanguage): void {
    const { start, at, end, block, skip, isTable } = statement;
    const [outline, scope] = [this.#outline, this.#scope.name];
    const name = match.slice(1).findLast(Boolean) ?? laterName(block.slice(1));
    this.#dropShadowed((test) => test.scope === scope && test.name === name);
    const assertionTexts = outline.statementsIn(at, end, ASSERTS);
    this.#cases.push({
      path: this.#path,
      name,
      isLiteral: !language.bodyStart || match[3] === undefined,
      scope,
      body: withoutName(outline.tokens(start, end), name),
      assertions: assertionTexts.map((text) => tokensOf(text, this.#syntax)),
      text: outline.text(start, end),
      assertionTexts,
      isEmpty: doesNothing(outline.tokens(at, end), this.#syntax),
      skip: Math.max(skip, callsSkip(block, language) ? SKIP.maybe : SKIP.never),
      isTable: isTable || has(TABLES, block) || has(LOOPS, block.slice(1)),
    });
    this.#listedUpTo = Math.max(this.#listedUpTo, end);
  }

  #enterScope(line: string, { start, at, skip, isTable }: Statement): void {
    const loops = isTable || LOOPS.test(line) || this.#outline.continues(at);
    const bodyStart = this.#outline.endOfHeading(at);
    // A suite may be renamed freely, but the table that it runs for has to stay.
    if (loops && at >= this.#listedUpTo) this.#addSupport('other', start, bodyStart);
    this.#listedUpTo = Math.max(this.#listedUpTo, bodyStart);

    const name = `${this.#scope.name}${line.trim()}\n`;
    this.#scopes.push({ depth: depthOf(line), name, skip, isTable: loops });
    if (line.startsWith('class ')) this.#dropShadowed((test) => test.scope.startsWith(name));
  }

  #addSupport(kind: Support['kind'], from: number, to: number): void {
    this.#supports.push({ kind, scope: this.#scope.name, tokens: this.#outline.tokens(from, to) });
  }

  /** In Python a second function or class of one name replaces the first, which then never runs. */
  #dropShadowed(isShadowed: (test: TestCase) => boolean): void {
    if (this.#syntax === 'python') this.#cases = this.#cases.filter((test) => !isShadowed(test));
  }
}

/** Whether a test's body is only brackets, or Python's `pass`, `...` or a docstring. */
function doesNothing(tokens: string[], syntax: Syntax): boolean {
  const marks = syntax === 'python' ? ['⇥', ':'] : ['=>', '{', 'do'];
  const opening = marks.map((mark) => tokens.indexOf(mark)).find((at) => at >= 0);
  const isIdle = (token: string): boolean => /^(?:[{}).⇤↵]|pass|end|return|".*)$/s.test(token);
  return opening !== undefined && tokens.slice(opening + 1).every(isIdle);
}

function kindOfSupport(line: string, heading: string[]): Support['kind'] {
  if (IMPORTS.test(line)) return 'import';
  if (HOOKS.some((hook) => has(hook, heading))) return 'hook';
  return DATA.test(line) ? 'data' : 'other';
}

function has(pattern: RegExp | undefined, lines: string[]): boolean {
  return pattern !== undefined && lines.some((line) => pattern.test(line));
}

function declaredSkip(heading: string[], language?: TestLanguage): number {
  if (has(language?.skip, heading)) return SKIP.always;
  return has(language?.skipIf, heading) ? SKIP.maybe : SKIP.never;
}

/** A subtest's skip is its own. */
function callsSkip(block: string[], { test, skipCall }: TestLanguage): boolean {
  const subtest = block.findIndex(
    (line, at) => at > 0 && (test.test(line) || /\bt\.Run\(/.test(line)),
  );
  return has(skipCall, block.slice(0, subtest < 0 ? undefined : subtest));
}

function withoutName(tokens: string[], name: string): string[] {
  const at = tokens.findIndex(
    (token) => token === name || token === `"${name.replace(/\\(["'`])/g, '$1')}`,
  );
  return at < 0 ? tokens : tokens.toSpliced(at, 1);
}

/** A name that follows a table of cases, or that a formatter put on the next line. */
function laterName(body: string[]): string {
  const afterTable = body.find((each) => /^\s*(?:\][^(]*\)|`)\(/.test(each))?.replace(/^[^(]*/, '');
  return /(['"`])(.*?)\1/.exec(afterTable ?? body[0] ?? '')?.[2] ?? '';
}

/** The lines of a test or suite up to its body, where options such as `{ skip: true }` stand. */
function declarationOf(block: string[], language?: TestLanguage): string[] {
  const bodyStart = language?.bodyStart;
  if (!bodyStart) return block.slice(0, 1);
  const last = block.findIndex((line) => bodyStart.test(line));
  return block
    .slice(0, Math.max(last, 0) + 1)
    .map((line) => line.replace(/(?:=>|\bfunction\b).*/, ''));
}
