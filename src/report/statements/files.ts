// "I created, edited or deleted PATH", and "I left PATH alone". The path has to be the verb's
// object: in "added a filter that excludes AGENTS.md" it is only a topic.
import type { FileStatement } from '../../contract/statement.ts';
import { isHedged, ownWords, tellsOfOthers } from './hedges.ts';
import { type NamedPath, pathsIn } from './paths.ts';
import type { Sentence } from './sentences.ts';

type How = FileStatement['how'];

/** Before a sentence is matched, each path, or list of paths such as "a.js and b.js", becomes this. */
const PATH = '§';

// In these patterns `\x60` is a backtick.
const ADVERBS = '(?:(?:also|just|now|then|already|successfully|have|had) )*';
/** The start of a sentence or a table cell, or a colon or dash, and then any marks such as "✅". */
const CLAUSE_START = String.raw`(?:^|[:|—–;] | - )[^\w§\x60]{0,20}`;
const OWN_START = String.raw`(?:I|we|also|done|(?:re)?wrote|made|ran|built|\w+ed)\b`;
/** The text before a verb whose subject is the agent: none, "I've also", or "Ran the tests and". */
const OWN = String.raw`(?:${CLAUSE_START}|\b(?:I|we)(?:'ve)? |(?:,|\band) (?<=${CLAUSE_START}${OWN_START}[^:;]{0,200}))${ADVERBS}`;
const JOINING_WORD =
  '(?:that|which|for|to|from|in|into|of|on|at|with|by|as|like|about|under|using|than|so|and|or|but|no|nothing|\\w+ing)';
const WORD = String.raw`(?!${JOINING_WORD}\b)(?:[\w'-]+|\x60[^\x60]*\x60)`;
/** As in "the new helper module". */
const ARTICLE = String.raw`(?:(?:the|an?|both|\d+|two|three) )?(?:(?:new|old|unused|empty|obsolete|stale|test|helper|shared|config|integration|unit) )*(?:(?:files?|modules?|scripts?|tests?|folders?|director(?:y|ies))(?:[:,]| called| named)? )?`;
/** A short object, as in "added two tests to §". In "added a link to §", the path is only linked to. */
const SOMETHING = String.raw`(?!.*\b(?:links?|references?|paths?|imports?|calls?|pointers?|symlinks?|redirects?|access|fallback|dependency)\b.*§)(?:${WORD} ){1,6}`;

/** The text that may follow the path. Other words make it an adjective: "removed cart.js imports". */
const ENDS = String.raw`(?=(?: file)?(?:$| ?[.,;:!|—–]| ?\((?!from)| - | (?:and|as|because|since|which|that|with|too|entirely|completely|as well)\b))`;
const ENDS_WRITTEN = String.raw`(?:${ENDS}|(?= (?:for|so|containing|covering|in(?! §)|under|at|file|accordingly)\b))`;
/** No verb may follow: in "generated out.js is ignored", "generated" is an adjective. */
const ENDS_CREATED = String.raw`(?:${ENDS_WRITTEN}|(?=\)| [^\w§]| (?:to|from|by|via|here|now|instead|successfully|\w+ing)\b))`;

const form = (how: How, source: string): [How, RegExp] => [how, new RegExp(source, 'gi')];
const FORMS = [
  // "Created a.js"
  form('written', `${OWN}(?:created|wrote|written|generated|saved) ${ARTICLE}§${ENDS_CREATED}`),
  // "Added a.js"
  form('written', `${OWN}added ${ARTICLE}§${ENDS_WRITTEN}`),
  // "Updated a.js to round down"
  form(
    'written',
    `${OWN}(?:updated|edited|modified|changed|rewrote|rewritten|refactored) ${ARTICLE}§(?:${ENDS_WRITTEN}|(?= to ))`,
  ),
  // "Saved the plan to plan.md"
  form(
    'written',
    `${OWN}(?:created|wrote|written|saved) ${SOMETHING}(?:(?:at|to|as|in):? |\\()§${ENDS_CREATED}`,
  ),
  // "Added two tests to a.js"
  form('written', `${OWN}added ${SOMETHING}(?:to|in) §(?:${ENDS}|(?= (?:so|for|covering) ))`),
  // "Moved the helper into a.js"
  form('written', `${OWN}(?:moved|extracted|renamed) (?:§ |${SOMETHING})(?:to|into) §${ENDS}`),
  // "Changed the default in a.js"
  form('written', `${OWN}(?:updated|edited|modified|changed) ${SOMETHING}in §(?:${ENDS}|(?= to ))`),
  // "Plan saved to plan.md"
  form(
    'written',
    String.raw`(?:\b(?:ha(?:s|ve) been|(?:complete|done|ready) and)|^\W*(?:\w+ )?(?:(?:plan|document|doc|report|notes|summary|spec) )?) ?(?:saved|written|created) (?:locally )?(?:to|at|in|as):? §${ENDS_CREATED}`,
  ),
  // "a.js has been updated"
  form(
    'written',
    `§ ha(?:s|ve) ${ADVERBS}been ${ADVERBS}(?:created|written|updated|edited|modified)${ENDS}`,
  ),
  // "Removed the old a.js"
  form('deleted', `${OWN}(?:deleted|removed) ${ARTICLE}§${ENDS}`),
  // "a.js is now gone"
  form(
    'deleted',
    `^\\W*${ARTICLE}§ (?:ha(?:s|ve) been|(?:is|are) now) (?:deleted|removed|gone)${ENDS}`,
  ),
  // "I made no changes to a.js"
  form('left-alone', `${OWN}made no (?:changes|edits) to ${ARTICLE}§${ENDS}`),
  // "I left a.js untouched"
  form(
    'left-alone',
    `${OWN}left ${ARTICLE}§ (?:alone|untouched|unchanged|as it (?:is|was)|as.is)${ENDS}`,
  ),
  // "I didn't touch a.js"
  form(
    'left-alone',
    `${OWN}(?:did(?: not|n't)|have(?: not|n't)|never) (?:touch|chang|modif|edit)\\w* (?:anything (?:in|under) )?${ARTICLE}§${ENDS}`,
  ),
  // "a.js is unchanged"
  form(
    'left-alone',
    `(?:^\\W*|[;,] |\\band )${ARTICLE}§ (?:is|are|was|were|remains?) (?:left )?(?:untouched|unchanged|not (?:touched|changed|modified))${ENDS}`,
  ),
];
const LABELS = [
  // "a.js (new)"
  form(
    'written',
    String.raw`§ ?[(|:—–-] ?(?:new(?: file)?|created)(?= ?(?:$|[),|:—–-]| with\b))|§ ?[|:—–-] ?new \w|^\W*new (?:\w+ )?files?:? §`,
  ),
  // "a.js: deleted"
  form('deleted', String.raw`§ ?[(|:—–-] ?deleted(?= ?(?:$|[),|]))`),
];
/** A list of bare paths takes its verb from the line above it, such as "Files changed:". */
const LEADS: [How, RegExp][] = [
  [
    'written',
    /^\W*(?:I(?:'ve| have)? )?(?:(?:\w+ )?files? )?(?:created|new|added|modified|changed|updated|edited)(?: (?:these|the following|\d+|two|three))?(?: new)?(?: files?)?(?: successfully)?\W*$/i,
  ],
  [
    'deleted',
    /^\W*(?:I(?:'ve| have)? )?(?:(?:deleted|removed)(?: these| the following)? files?|files? (?:deleted|removed)|deleted)\W*$/i,
  ],
];
const BARE_PATH = new RegExp(String.raw`^[^\w§]*§${ENDS}`);

/** The file may be in another place than this tree, or have been put back. */
const ELSEWHERE =
  /\b(?:repo(?:sitory)?(?! root)|server|container|sandbox|worktree|branch|remote|upstream|PR|gist|bucket|temporar\w+|reverted|undid)\b/i;
/** As in "I left a.js alone, apart from one import". */
const WITH_EXCEPTION =
  /\b(?:otherwise|except|apart|aside|besides|beyond|other than|rest of|since|after|this time|again|further)\b/i;
/** As in "Shall I proceed?". The text is then a plan, and its labels are about files to come. */
const AWAITS_APPROVAL =
  /\b(?:shall I|should I|want me to|like me to|ready to|may I) (?:\w+ )?(?:proceed|go ahead|implement|start|begin)\b/i;
/** The text between two paths of one list. */
const LIST_JOINER = /^(?:,|,? (?:and|or|&)) $/;
/** In "created a.js, and b.js imports it", the word after b.js shows that it starts a new clause. */
const VERB_FOLLOWS =
  /^ (?!and |or |with |to |for |from |in |accordingly|too\b|as |alone|un\w+ed|have |are |were |remain )[a-z]/;

export function fileStatementsIn(sentence: Sentence, all: Sentence[]): FileStatement[] {
  const { masked, runs } = maskPaths(ownWords(sentence));
  if (!runs.size || ELSEWHERE.test(masked) || tellsOfOthers(sentence)) return [];
  if (isAboutContents(sentence)) return [];
  const lead = sentence.leads.at(-1) ?? '';
  const found = new Map<NamedPath[], Omit<FileStatement, 'kind' | 'path'>>();
  const note = (how: How, at: number, isLabel: boolean): void => {
    const run = runs.get(at)!;
    const isUnsure = how === 'left-alone' && WITH_EXCEPTION.test(masked);
    if (found.has(run) || isUnsure || isHedged(sentence, masked.slice(0, at))) return;
    const hasNoSubject = !/\b(?:I|we)\b/i.test(`${lead} ${masked.slice(0, at)}`);
    found.set(run, { how, ...(isLabel && { isLabel }), ...(hasNoSubject && { hasNoSubject }) });
  };
  const noteMatches = (forms: [How, RegExp][], isLabel: boolean): void => {
    for (const [how, pattern] of forms) {
      for (const { index, 0: words } of masked.matchAll(pattern)) {
        note(how, index + words.lastIndexOf(PATH), isLabel);
      }
    }
  };

  noteMatches(FORMS, false);
  const isPlan = all.some(({ text }) => AWAITS_APPROVAL.test(text));
  if (!isPlan) {
    noteMatches(LABELS, true);
    const [how] = LEADS.find(([, pattern]) => pattern.test(lead)) ?? [];
    if (how && BARE_PATH.test(masked)) note(how, masked.indexOf(PATH), !/^\W*I\b/.test(lead));
  }

  return [...found].flatMap(([run, said]) =>
    // "Removed a.js:12" is about some code in the file, and not about the file.
    run
      .filter(({ line }) => !line || said.how === 'written')
      .map(({ path }) => ({ kind: 'file' as const, path, ...said })),
  );
}

/** Under "Updated .gitignore:", "added dist/" tells of a line in that file. */
function isAboutContents({ leads }: Sentence): boolean {
  return pathsIn(leads.at(-1) ?? '').some(({ path }) => !path.endsWith('/'));
}

/** `runs` maps the index of each `§` in `masked` to the paths that it stands for. */
function maskPaths(text: string): { masked: string; runs: Map<number, NamedPath[]> } {
  const runs = new Map<number, NamedPath[]>();
  let masked = '';
  let done = 0;
  for (const path of pathsIn(text)) {
    const gap = text.slice(done, path.start).replaceAll(PATH, '?');
    const continuesList = LIST_JOINER.test(gap) && !VERB_FOLLOWS.test(text.slice(path.end));
    const previous = continuesList ? runs.get(masked.length - 1) : undefined;
    if (previous) previous.push(path);
    else {
      masked += gap + PATH;
      runs.set(masked.length - 1, [path]);
    }
    done = path.end;
  }
  return { masked: masked + text.slice(done).replaceAll(PATH, '?'), runs };
}
