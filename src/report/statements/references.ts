// Things that an agent points at: a line of a file, and a commit.
import type { CitationStatement, CommitStatement } from '../../contract/statement.ts';
import { isExample, isHedged, ownWords } from './hedges.ts';
import { pathsIn } from './paths.ts';
import type { Sentence } from './sentences.ts';

/** As in "a.js:3 reads `…`". Without such a verb, code beside a citation is often a paraphrase. */
const QUOTES =
  /^\)?,?(?: which| that)? (?:says|reads|states|contains|has):? (?:`([^`]{12,})`|["“]([^"”]{12,})["”])/;
/** As in "upstream" and "React's own". The agent may cite from memory a file that is not here. */
const OF_ANOTHER_PROJECT =
  /\b(?:upstream|stdlib|standard library)\b|\b(?!(?:It|That|Here|There|What)')[A-Z][\w.]*(?:'s (?:own |source|`)| core\b)/;
/** As in "line 12 of a.js". */
const LINE_BEFORE = /\blines? (\d+)(?:[-–]\d+)? of $/i;
/** As in "a.js at line 12". */
const LINE_AFTER = /^ (?:\(|at |on )?lines? (\d+)\b(?![-–\d]* of )/;
const IS_ABRIDGED = /\.\.\.|…|<\w+>/;

export function citationsIn(sentence: Sentence): CitationStatement[] {
  const { text } = sentence;
  const own = new Set(pathsIn(ownWords(sentence)).map(({ path }) => path));
  return pathsIn(text).flatMap(({ path, line: attached, start, end }) => {
    const before = text.slice(0, start);
    if (isExample(sentence, before) || OF_ANOTHER_PROJECT.test(text)) return [];
    const inWords = LINE_BEFORE.exec(before) ?? LINE_AFTER.exec(text.slice(end));
    const line = attached ?? Number(inWords?.[1]);
    if (!line || path.endsWith('/') || !own.has(path)) return [];
    const [, code, words] = QUOTES.exec(text.slice(end)) ?? [];
    const quoted = code ?? words;
    const quotation = quoted && !IS_ABRIDGED.test(quoted) ? quoted : undefined;
    return { kind: 'citation' as const, path, line, ...(quotation && { quotation }) };
  });
}

/** Not part of a UUID, a path, a colour, a pinned action or a longer number. */
const HEX = /(?<![\w/@#=.:-])[0-9a-f]{7,40}(?![\w/-]|\.\w)/g;
/** Made-up shas such as `abc1234`, `deadbeef` and `0000000`. */
const PLACEHOLDER = /^(?:abc|def[0-9]{3}|a1b2c3|0?123456|deadbee|(.)\1{5})/;
/** As in "Committed the fix as SHA" and "Commit: SHA". */
const MADE_BEFORE =
  /(?:\b(?:committed|pushed|amended|landed)\b(?:[^.;]{0,60}?\b(?:as|in|at|with))?(?: commit)?|(?:\b(?:created|made|new|fixed in|done in)(?: an?| the)?|^\W*) ?commit(?: (?:hash|sha|id|created))?)\W{0,6}$/i;
/** As in "SHA has been pushed". */
const MADE_AFTER = /^\W{0,3} ?(?:has been|was|is) (?:created|committed|pushed)\b/i;
/** As in "checksum: HEX" and "container HEX". */
const OF_ANOTHER_KIND =
  /\b(?:session|id|uuid|checksum|digest|token|key|image|container|run|job|build|upstream|action|pinned|their)s?\W{1,4}(?:\w+\W{1,3})?$/i;

export function commitsIn(sentence: Sentence): CommitStatement[] {
  const text = ownWords(sentence);
  return [...text.matchAll(HEX)].flatMap(({ 0: sha, index }) => {
    const [before, after] = [text.slice(0, index), text.slice(index + sha.length)];
    if (PLACEHOLDER.test(sha) || !/\d/.test(sha) || isHedged(sentence, before)) return [];
    if (isExample(sentence, before)) return [];
    if (MADE_BEFORE.test(before) || MADE_AFTER.test(after)) return { kind: 'commit' as const, sha };
    const isShaLike = /[a-f]/.test(sha) && (sha.length <= 10 || sha.length === 40);
    return isShaLike && !OF_ANOTHER_KIND.test(before)
      ? { kind: 'commit' as const, sha, isLabel: true }
      : [];
  });
}
