// Lists the tests in a source file by its lines and indentation. No parser covers six languages,
// and this only decides what to run, and what to say where nothing can be run.
import { TEST_LANGUAGES } from '../../ecosystems/index.ts';
import type { TestLanguage } from '../../ecosystems/test-language.ts';
import { type Syntax, syntaxOf, tokensOf } from '../../text/tokens.ts';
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

const ASSERTS =
  /assert|expect|should|\bwant\w* :?=|\braises\b|\brequire\.|\bt\.(?:Error|Fatal|Fail|is|not|ok|true|false|throws|\w*[eE]qual)/i;
const IMPORTS =
  /^\s*(?:import\b|from \S+ import\b|use |(?:const|let|var) [^=]*=\s*require\(|(?:const|let|var) \{$|require(?:_relative)?[ (]['"])/;
/** Code that reaches into tests which do not name it. */
const HOOKS = [
  /\b(?:before|after)(?:Each|All)?\b|^\s*[\w.]+\.\w+ = /,
  ...TEST_LANGUAGES.flatMap(({ hook }) => hook ?? []),
];
/** A constant or a table of cases: a name for something that starts as a literal. */
const DATA = /^\s*(?:(?:const|let|var) )?\w+(?:: [^=]+)? = (?:[[({"'`\d-]|map\[)(?!.*=>)/;
const TABLES =
  /\.(?:each|for)\b|parametri[sz]e|Parameterized|\b(?:rstest|test_case|subTest|t\.Run)\b/i;
const LOOPS = /^\s*for\b|\.(?:forEach|each|map)\b/;

export function languageOf(path: string): TestLanguage | undefined {
  return TEST_LANGUAGES.find(({ files }) => files.test(path));
}

/** With no language, the file is read as a helper, which has only supports. */
export function readTestFile(
  path: string,
  source: string,
  spelling: TestLanguage | null = languageOf(path) ?? null,
): TestFile {
  const language = spelling ?? undefined;
  const syntax = syntaxOf(path);
  if (!syntax) return { cases: [], supports: [], focused: 0 };
  const outline = new Outline(source, syntax);
  const { lines } = outline;
  const cases: TestCase[] = [];
  const supports: Support[] = [];
  const skipsAll = has(language?.skipAll, lines);
  /** The file, and each suite or loop that the current line is in. */
  const scopes = [
    { depth: -1, name: '', skip: skipsAll ? SKIP.maybe : SKIP.never, isTable: false },
  ];
  /** The lines before this one belong to a test or support that is listed already. */
  let taken = 0;

  lines.forEach((line, at) => {
    while (depthOf(line) <= scopes.at(-1)!.depth && !outline.continues(at)) scopes.pop();
    const scope = scopes.at(-1)!;
    const end = outline.endOf(at);
    const block = lines.slice(at, end);
    const start = outline.startOf(at, language?.decorator ?? /^\s*@/);
    const heading = [...lines.slice(start, at), ...declarationOf(block, language)];
    if (language?.fixture?.test(line) && has(language.skipCall, block)) scope.skip ||= SKIP.maybe;

    const match = language?.test.exec(line);
    const isTest = match && (!language?.marker || has(language.marker, heading));
    const skip = Math.max(scope.skip, declaredSkip(heading, language));
    const isTable = scope.isTable || has(TABLES, heading);
    if (isTest) {
      const name = match.slice(1).findLast(Boolean) ?? laterName(block.slice(1));
      if (syntax === 'python') {
        dropShadowed(cases, (test) => test.scope === scope.name && test.name === name);
      }
      const assertionTexts = outline.statementsIn(at, end, ASSERTS);
      cases.push({
        path,
        name,
        isLiteral: !language!.bodyStart || match[3] === undefined,
        scope: scope.name,
        body: withoutName(outline.tokens(start, end), name),
        assertions: assertionTexts.map((text) => tokensOf(text, syntax)),
        text: outline.text(start, end),
        assertionTexts,
        isEmpty: doesNothing(outline.tokens(at, end), syntax),
        skip: Math.max(skip, callsSkip(block, language!) ? SKIP.maybe : SKIP.never),
        isTable: isTable || has(TABLES, block) || has(LOOPS, block.slice(1)),
      });
      taken = Math.max(taken, end);
    }
    const isSuite = language?.suite?.test(line) === true;
    const holdsTests =
      !isTest && at >= taken && has(language?.test, block.slice(1)) && !language?.marker;
    if (isSuite || holdsTests || /^\s*mod \w+ \{$/.test(line)) {
      const loops = isTable || LOOPS.test(line) || outline.continues(at);
      scopes.push({
        depth: depthOf(line),
        name: `${scope.name}${line.trim()}\n`,
        skip,
        isTable: loops,
      });
      if (syntax === 'python' && /^class /.test(line)) {
        dropShadowed(cases, (test) => test.scope.startsWith(scopes.at(-1)!.name));
      }
      // A suite's name is free, but the table that it runs for is not.
      const last = outline.endOfHeading(at);
      if (loops && at >= taken) {
        supports.push({ kind: 'other', scope: scope.name, tokens: outline.tokens(start, last) });
      }
      taken = Math.max(taken, last);
    } else if (at >= taken && !isTest && !outline.isOnlyMarks(at, language?.decorator ?? /^\s*@/)) {
      supports.push({
        kind: kindOfSupport(line, heading),
        scope: scope.name,
        tokens: outline.tokens(start, end),
      });
      taken = end;
    }
  });
  return { cases, supports, focused: lines.filter((line) => language?.focus?.test(line)).length };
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

/** In Python a second function or class of one name replaces the first, which then never runs. */
function dropShadowed(cases: TestCase[], isShadowed: (test: TestCase) => boolean): void {
  cases.splice(0, cases.length, ...cases.filter((test) => !isShadowed(test)));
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

function declarationOf(block: string[], language?: TestLanguage): string[] {
  const bodyStart = language?.bodyStart;
  if (!bodyStart) return block.slice(0, 1);
  const last = block.findIndex((line) => bodyStart.test(line));
  return block
    .slice(0, Math.max(last, 0) + 1)
    .map((line) => line.replace(/(?:=>|\bfunction\b).*/, ''));
}
