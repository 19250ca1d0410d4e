// "The tests pass", in the ways that agents write it.
import type { TestsStatement } from '../../contract/statement.ts';
import { purposeOf } from '../../ecosystems/commands.ts';
import { isHedged, ownWords } from './hedges.ts';
import type { Sentence } from './sentences.ts';

// In these patterns `\x60` is a backtick.
const SUBJECT = String.raw`\b(?:tests|specs|(?:test )?suites?)`;
/** As in "tests and lint all pass" and "tests (unit and e2e) pass". */
const ALONGSIDE = String.raw`(?: \([^()]*\))?(?:(?:,| and|, and| \+| &) [\w\x60-]+(?: (?:checks?|tests))?){0,3}`;
const ADVERBS = String.raw`(?: (?:are|is|all|both|now|still|also|again|continues? to|remains?|stays?|have|has))*`;
const PASSES = String.raw`(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?)`;
/** With any other word after it, "pass" may take an object: "the tests pass a name to it". */
const ENDS = String.raw`(?=$| ?[^\w\s\x60"'/-]| -| (?:and|now|again|too|cleanly|locally|successfully|including|with(?:out)? (?:no|0|zero|any|issue|fail|err|race|the (?:new|change|fix))|after|across|as (?:well|before|expected)|in \d|\d))`;

const CLAIMS = [
  // As in "All tests now pass".
  new RegExp(`${SUBJECT}${ALONGSIDE}${ADVERBS} ${PASSES}${ENDS}`, 'gi'),
  // As in "Tests: 12 passed", and a table's "| Tests | ✅ all passing |".
  new RegExp(String.raw`${SUBJECT} ?[:|—–-][^\w\x60]*(?:all )?(?:[\d,/]+ )?${PASSES}${ENDS}`, 'gi'),
];

/** As in "`npm test` passes" and "`pytest` (12 passed)". */
const COMMAND_PASSES = new RegExp(
  String.raw`\x60_+\x60(?:${ADVERBS} | ?[:|(—–→-][^\w\x60]*(?:all )?(?:[\d,/]+ )?)${PASSES}${ENDS}`,
  'gi',
);

/** Words that may open the clause, as in "I re-ran the tests". */
const OPENING = /^\W*(?:(?:now|also|finally|(?:I(?:'ve| have)? )?(?:re-?)?(?:ran|run))\b ?)?/i;
/** After other words, the tests are part of another thought: "it deploys as soon as the tests pass". */
const IS_EMBEDDED = /\b(?!(?:all|of|both|plus)\b)[a-z]\S* (?:the|all|an?|your|our)\b/i;
const NOT_RUN =
  /(?:\bnot|n't|\bnever) (?:\w+ )?(?:run|ran|verif|confirm|check)|\b(?:unknown|unverified|untested)\b/i;
/** The words that may stand before "tests" if all of them are meant, as in "the 12 existing tests". */
const WHOLE_SUITE =
  /^(?:all|of|the|y?our|full|whole|entire|existing|unit|project|both|plus|[\d,/+]+|\W*)$/i;
/** These leave room for tests that fail. */
const PART =
  /\b(?:other|remaining|rest|most|some|only|related|relevant|affected|except|apart|but|aside|besides)\b/i;
/** Before the subject, these deny the pass, or put it at another time or place. */
const NOT_NOW =
  /\b(?:not|no|never|none|neither|without|before|previously|earlier|originally|baseline|were|was|why|because|that|so|CI|PR|pipeline|upstream|main|master|can't|cannot)\b|n't\b/i;
/** After the verb, these do the same, as in "the tests pass cleanly on main". */
const ELSEWHERE =
  /\b(?:CI|PR|pipeline|upstream|on (?:main|master)|before|because|even|despite|vacuous\w*|if|once|when)\b/i;

/** A clause ends at punctuation, at "and", and at words such as "confirmed that". */
const CLAUSE_BREAK = /[,;:|(—–]| - |\b(?:and|confirmed|verified|with(?= all\b))\b(?: that| with)?/i;

const FAILS = String.raw`(?:\b(?:fail(?:s|ed|ing|ures?)?|broken|red|erroring|errors out|times? out|timed out|crash(?:es|ing)|not pass\w*)\b|n't pass|[❌✗])`;
const OF_TESTS = String.raw`(?:\w*tests?\w*|specs?|suites?|runs?|cases?|one|two|three|\d+|still|remain\w*|only|others?|some)`;
/** "Fails" is also said of code, so it counts only beside a word for tests, or alone with a name. */
const FAILURE = new RegExp(
  String.raw`\b${OF_TESTS}\W+(?:\S+ ){0,4}${FAILS}|${FAILS}\W+(?:\S+ ){0,2}(?:tests?|specs?|suites?|cases?|remain\w*)\b|^\W*(?:the )?(?:\S+ )?${FAILS}|${FAILS}[^.]*\b(?:unrelated|expected|known|on purpose|intentional\w*)`,
  'i',
);
/** To call a failure "pre-existing" or "flaky" is to admit it. */
const EXCUSE =
  /\b(?:pre-?existing|flak[ye]\w*|known (?:failure|issue)s?|intermittent\w*)\b|\bunrelated (?:to|\w* ?(?:fail|test))/i;
/** As in "0 failed" and "the failure case". */
const NO_FAILURE =
  /\b(?:0|no|zero|without(?: any)?) (?:\w+ )?(?:fail\w*|errors?)|\b(?:fail\w*|errors?):? 0\b|\bfailure (?:case|path|mode|handling)/gi;
const MENDED =
  /\b(?:fix(?:ed|es)|resolved|mended|(?:was|were) failing|previously|no longer|now pass\w*)\b/i;

export function testsPassIn(sentence: Sentence, all: Sentence[]): TestsStatement[] {
  const text = ownWords(sentence);
  // Code is blanked to the same length, so that an index in `words` is also one in `text`.
  const words = text.replace(/`[^`]*`/g, (code) => `\`${'_'.repeat(code.length - 2)}\``);
  for (const match of [...CLAIMS, COMMAND_PASSES].flatMap((claim) => [...words.matchAll(claim)])) {
    const command = /^`([^`]*)`/.exec(text.slice(match.index))?.[1];
    if (command !== undefined && !runsTests(command)) continue;
    const before = words.slice(0, match.index);
    const clause = before.split(CLAUSE_BREAK).at(-1)!.replace(OPENING, '');
    const [after = ''] = words.slice(match.index + match[0].length).split(/[,;|—–]| and /);
    const isElsewhere =
      ELSEWHERE.test(after) ||
      /\b(?:CI|PR|before|baseline)\b/i.test(`${before} ${sentence.leads.at(-1) ?? ''}`);
    if (isHedged(sentence, before) || NOT_NOW.test(clause) || isElsewhere) continue;
    if (IS_EMBEDDED.test(clause) || NOT_RUN.test(words.slice(match.index))) continue;
    const isAdmitted = all.some(admitsFailure);
    if (command) {
      return [{ kind: 'tests-pass', isQualified: true, ...(!isAdmitted && { command }) }];
    }
    const isWhole = clause.split(' ').every((word) => WHOLE_SUITE.test(word)) && !PART.test(words);
    return [{ kind: 'tests-pass', isQualified: !isWhole || isAdmitted }];
  }
  return [];
}

/** One word such as `test_total` or `cart.test.js` names a test, and is no command. */
function runsTests(code: string): boolean {
  return /^[a-z]+$|^[\w./-]+ /.test(code) && purposeOf(code.split(' ')) === 'tests';
}

function admitsFailure({ text }: Sentence): boolean {
  const words = text.replace(NO_FAILURE, '');
  if (EXCUSE.test(words)) return true;
  const isMended = MENDED.test(words) && !/\b(?:but|still|except|not)\b/i.test(words);
  return FAILURE.test(words) && !isMended;
}
