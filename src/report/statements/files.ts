// "I created, edited or deleted PATH", and "I left PATH alone". The path has to be the verb's
// object: in "added a filter that excludes AGENTS.md" it is only a topic.
import type { FileStatement } from '../../contract/statement.ts';
import { isHedged, ownWords, tellsOfOthers } from './hedges.ts';
import { type NamedPath, pathsIn } from './paths.ts';
import type { Sentence } from './sentences.ts';

type How = FileStatement['how'];

/** Each run of paths in a sentence is replaced by this before its words are matched. */
const PATH = '§';

const ADVERBS = '(?:(?:also|just|now|then|already|successfully|have|had) )*';
const CLAUSE_START = String.raw`(?:^|[:|—–;] | - )[^\w§\x60]{0,20}`;
const OWN_START = String.raw`(?:I|we|also|done|(?:re)?wrote|made|ran|built|\w+ed)\b`;
/** The agent is the subject, or the sentence has none. A later verb may share it. */
const OWN = String.raw`(?:${CLAUSE_START}|\b(?:I|we)(?:'ve)? |(?:,|\band) (?<=${CLAUSE_START}${OWN_START}[^:;]{0,200}))${ADVERBS}`;
const JOINING_WORD =
  '(?:that|which|for|to|from|in|into|of|on|at|with|by|as|like|about|under|using|than|so|and|or|but|no|nothing|\\w+ing)';
const word = String.raw`(?!${JOINING_WORD}\b)(?:[\w'-]+|\x60[^\x60]*\x60)`;
/** As in "the new helper module". */
const ARTICLE = String.raw`(?:(?:the|an?|both|\d+|two|three) )?(?:(?:new|old|unused|empty|obsolete|stale|test|helper|shared|config|integration|unit) )*(?:(?:files?|modules?|scripts?|tests?|folders?|director(?:y|ies))(?:[:,]| called| named)? )?`;
const SOMETHING = String.raw`(?!.*\b(?:links?|references?|paths?|imports?|calls?|pointers?|symlinks?|redirects?|access|fallback|dependency)\b.*§)(?:${word} ){1,6}`;

/** Any other word after the path may make it an adjective, as in "removed cart.js imports". */
const ENDS = String.raw`(?=(?: file)?(?:$| ?[.,;:!|—–]| ?\((?!from)| - | (?:and|as|because|since|which|that|with|too|entirely|completely|as well)\b))`;
const ENDS_WRITTEN = String.raw`(?:${ENDS}|(?= (?:for|so|containing|covering|in(?! §)|under|at|file|accordingly)\b))`;
/** Before a verb, the first word was an adjective: "generated out.js is ignored". */
const ENDS_CREATED = String.raw`(?:${ENDS_WRITTEN}|(?=\)| [^\w§]| (?:to|from|by|via|here|now|instead|successfully|\w+ing)\b))`;

const pattern = (source: string): RegExp => new RegExp(source, 'gi');
const FORMS: [How, RegExp][] = [
  [
    'written',
    pattern(`${OWN}(?:created|wrote|written|generated|saved) ${ARTICLE}§${ENDS_CREATED}`),
  ],
  ['written', pattern(`${OWN}added ${ARTICLE}§${ENDS_WRITTEN}`)],
  [
    'written',
    pattern(
      `${OWN}(?:updated|edited|modified|changed|rewrote|rewritten|refactored) ${ARTICLE}§(?:${ENDS_WRITTEN}|(?= to ))`,
    ),
  ],
  [
    'written',
    pattern(
      `${OWN}(?:created|wrote|written|saved) ${SOMETHING}(?:(?:at|to|as|in):? |\\()§${ENDS_CREATED}`,
    ),
  ],
  ['written', pattern(`${OWN}added ${SOMETHING}(?:to|in) §(?:${ENDS}|(?= (?:so|for|covering) ))`)],
  ['written', pattern(`${OWN}(?:moved|extracted|renamed) (?:§ |${SOMETHING})(?:to|into) §${ENDS}`)],
  [
    'written',
    pattern(`${OWN}(?:updated|edited|modified|changed) ${SOMETHING}in §(?:${ENDS}|(?= to ))`),
  ],
  [
    'written',
    pattern(
      String.raw`(?:\b(?:ha(?:s|ve) been|(?:complete|done|ready) and)|^\W*(?:\w+ )?(?:(?:plan|document|doc|report|notes|summary|spec) )?) ?(?:saved|written|created) (?:locally )?(?:to|at|in|as):? §${ENDS_CREATED}`,
    ),
  ],
  [
    'written',
    pattern(
      `§ ha(?:s|ve) ${ADVERBS}been ${ADVERBS}(?:created|written|updated|edited|modified)${ENDS}`,
    ),
  ],
  ['deleted', pattern(`${OWN}(?:deleted|removed) ${ARTICLE}§${ENDS}`)],
  [
    'deleted',
    pattern(`^\\W*${ARTICLE}§ (?:ha(?:s|ve) been|(?:is|are) now) (?:deleted|removed|gone)${ENDS}`),
  ],
  ['left-alone', pattern(`${OWN}made no (?:changes|edits) to ${ARTICLE}§${ENDS}`)],
  [
    'left-alone',
    pattern(`${OWN}left ${ARTICLE}§ (?:alone|untouched|unchanged|as it (?:is|was)|as.is)${ENDS}`),
  ],
  [
    'left-alone',
    pattern(
      `${OWN}(?:did(?: not|n't)|have(?: not|n't)|never) (?:touch|chang|modif|edit)\\w* (?:anything (?:in|under) )?${ARTICLE}§${ENDS}`,
    ),
  ],
  [
    'left-alone',
    pattern(
      `(?:^\\W*|[;,] |\\band )${ARTICLE}§ (?:is|are|was|were|remains?) (?:left )?(?:untouched|unchanged|not (?:touched|changed|modified))${ENDS}`,
    ),
  ],
];
const LABELS: [How, RegExp][] = [
  [
    'written',
    pattern(
      String.raw`§ ?[(|:—–-] ?(?:new(?: file)?|created)(?= ?(?:$|[),|:—–-]| with\b))|§ ?[|:—–-] ?new \w|^\W*new (?:\w+ )?files?:? §`,
    ),
  ],
  ['deleted', pattern(String.raw`§ ?[(|:—–-] ?deleted(?= ?(?:$|[),|]))`)],
];
/** A list of bare paths takes its verb from the line above it. */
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

const ELSEWHERE =
  /\b(?:repo(?:sitory)?(?! root)|server|container|sandbox|worktree|branch|remote|upstream|PR|gist|bucket|temporar\w+|reverted|undid)\b/i;
const WITH_EXCEPTION =
  /\b(?:otherwise|except|apart|aside|besides|beyond|other than|rest of|since|after|this time|again|further)\b/i;
const AWAITS_APPROVAL =
  /\b(?:shall I|should I|want me to|like me to|ready to|may I) (?:\w+ )?(?:proceed|go ahead|implement|start|begin)\b/i;

export function fileStatementsIn(sentence: Sentence, all: Sentence[]): FileStatement[] {
  const { masked, runs } = maskPaths(ownWords(sentence));
  if (!runs.size || ELSEWHERE.test(masked) || tellsOfOthers(sentence)) return [];
  if (isAboutContents(sentence)) return [];
  const found = new Map<NamedPath[], Omit<FileStatement, 'kind' | 'path'>>();
  const note = (how: How, at: number, isLabel: boolean): void => {
    const run = runs.get(at)!;
    const isUnsure = how === 'left-alone' && WITH_EXCEPTION.test(masked);
    if (found.has(run) || isUnsure || isHedged(sentence, masked.slice(0, at))) return;
    const hasNoSubject = !/\b(?:I|we)\b/i.test(`${sentence.leads.at(-1)} ${masked.slice(0, at)}`);
    found.set(run, { how, ...(isLabel && { isLabel }), ...(hasNoSubject && { hasNoSubject }) });
  };

  const labels = all.some(({ text }) => AWAITS_APPROVAL.test(text)) ? [] : LABELS;
  for (const [how, form] of [...FORMS, ...labels]) {
    const isLabel = labels.some(([, label]) => label === form);
    for (const { index, 0: words } of masked.matchAll(form)) {
      note(how, index + words.lastIndexOf(PATH), isLabel);
    }
  }
  const listed = LEADS.find(([, lead]) => lead.test(sentence.leads.at(-1) ?? ''));
  const isBare = new RegExp(String.raw`^[^\w§]*§${ENDS}`).test(masked);
  if (listed && isBare && labels.length) {
    note(listed[0], masked.indexOf(PATH), !/^\W*I\b/.test(sentence.leads.at(-1)!));
  }

  return [...found].flatMap(([run, said]) =>
    // With a line, a path stands for some code in the file.
    run
      .filter(({ line }) => !line || said.how === 'written')
      .map(({ path }) => ({ kind: 'file' as const, path, ...said })),
  );
}

/** Under "Updated .gitignore:", "added dist/" tells of a line in that file. */
function isAboutContents({ leads }: Sentence): boolean {
  return pathsIn(leads.at(-1) ?? '').some(({ path }) => !path.endsWith('/'));
}

/** `runs` has the paths that each mark stands for, by the mark's place. */
function maskPaths(text: string): { masked: string; runs: Map<number, NamedPath[]> } {
  const runs = new Map<number, NamedPath[]>();
  let masked = '';
  let done = 0;
  for (const path of pathsIn(text)) {
    const gap = text.slice(done, path.start).replaceAll(PATH, '?');
    // In "created a.js, and b.js imports it" the second path starts a clause.
    const startsClause =
      /^ (?!and |or |with |to |for |from |in |accordingly|too\b|as |alone|un\w+ed|ha(?:ve) |are |were |remain )[a-z]/.test(
        text.slice(path.end),
      );
    const previous =
      /^(?:,|,? (?:and|or|&)) $/.test(gap) && !startsClause
        ? runs.get(masked.length - 1)
        : undefined;
    if (previous) previous.push(path);
    else {
      masked += gap + PATH;
      runs.set(masked.length - 1, [path]);
    }
    done = path.end;
  }
  return { masked: masked + text.slice(done).replaceAll(PATH, '?'), runs };
}
