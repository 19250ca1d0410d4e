// Finds known credentials in text, also where they were escaped or cut short, and blanks them.
import { credentialsInEnvironment, SHORTEST_CREDENTIAL as EDGE } from './credentials.ts';
import { escapeRegExp } from './safe-text.ts';

export type Span = [from: number, to: number];

/** So many characters of a credential's start or end are blanked. Fewer are only beside a `…`. */
const TELLING_LENGTH = 16;
const CUT_AT_BOTH_ENDS = new RegExp(`(?<=…)[^…\\n]{${TELLING_LENGTH},}(?=…)`, 'g');
/** These keys of a grade hold our own words, and a password such as `usable` must not blank them. */
const OWN_FIELD =
  /^(?:id|at|started_at|kind|state|status|outcome|gate|next|remedy|code|severity|result)$/;

export class Redactor {
  /** Each spelling of each credential, under its first and its last characters. */
  readonly #byEdge = new Map<string, Set<string>>();
  readonly #edges: RegExp;
  readonly #spellings: string[];

  constructor(credentials: Iterable<string> = credentialsInEnvironment()) {
    this.#spellings = [...new Set(credentials)].flatMap(spellingsOf);
    for (const spelling of this.#spellings.filter(({ length }) => length >= EDGE)) {
      for (const edge of [spelling.slice(0, EDGE), spelling.slice(-EDGE)]) {
        this.#byEdge.set(edge, (this.#byEdge.get(edge) ?? new Set<string>()).add(spelling));
      }
    }
    this.#edges = new RegExp([...this.#byEdge.keys()].map(escapeRegExp).join('|'), 'g');
  }

  get isEmpty(): boolean {
    return this.#byEdge.size === 0;
  }

  /** In order of their starts. They may overlap. */
  find(text: string): Span[] {
    if (this.isEmpty) return [];
    const spans: Span[] = [];
    for (let edge = this.#edges.exec(text); edge; edge = this.#edges.exec(text)) {
      for (const credential of this.#byEdge.get(edge[0])!) {
        spans.push(...spansAt(text, edge.index, credential));
      }
      this.#edges.lastIndex = edge.index + 1;
    }
    // An excerpt of where two long values differ may have neither edge.
    for (const { 0: middle, index } of text.matchAll(CUT_AT_BOTH_ENDS)) {
      const isSecret = this.#spellings.some((spelling) => spelling.includes(middle));
      if (isSecret) spans.push([index, index + middle.length]);
    }
    return spans.sort(([a], [b]) => a - b);
  }

  text(text: string): string {
    let clean = '';
    let done = 0;
    for (const [from, to] of this.find(text)) {
      if (from >= done) clean += `${text.slice(done, from)}[redacted]`;
      done = Math.max(done, to);
    }
    return clean + text.slice(done);
  }

  /** A copy of a JSON value, with each of its strings redacted. */
  all<Value>(value: Value): Value {
    if (this.isEmpty) return value;
    const redacted = (key: string, item: unknown): unknown =>
      typeof item === 'string' && !OWN_FIELD.test(key) ? this.text(item) : item;
    return JSON.parse(JSON.stringify(value, redacted)) as Value;
  }
}

/** Blanks the credentials of the environment. */
export function redact(text: string): string {
  return new Redactor().text(text);
}

/** The same for every string in a value. */
export function redactAll<Value>(value: Value): Value {
  return new Redactor().all(value);
}

/** The credential itself, and its escaped form in JSON, a URL, a string, YAML, TAP and HTML. */
function spellingsOf(credential: string): string[] {
  if (/^[\w.-]+$/.test(credential)) return [credential];
  const doubled = credential.replaceAll('\\', '\\\\');
  const entities: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot' };
  return [
    credential,
    JSON.stringify(credential).slice(1, -1),
    // The round trip mends half of a surrogate pair, on which the encoder would throw.
    encodeURIComponent(Buffer.from(credential).toString()),
    doubled.replaceAll("'", "\\'"),
    credential.replaceAll("'", "''"),
    doubled.replaceAll('#', '\\#'),
    credential.replace(/[&<>"]/g, (character) => `&${entities[character]};`),
  ];
}

/** The text has the credential's first or last characters at `at`. */
function spansAt(text: string, at: number, credential: string): Span[] {
  const { length } = credential;
  if (text.startsWith(credential, at)) {
    return isPartOfName(text, at, credential) ? [] : [[at, at + length]];
  }
  const end = at + EDGE;
  let head = 0;
  while (head < length && text[at + head] === credential[head]) head++;
  let tail = 0;
  while (tail < length && text[end - tail - 1] === credential[length - tail - 1]) tail++;

  // Our own excerpts lose a value's end, and pytest's lose its middle.
  const isCutAfter = /^(?:…|\.\.\.)/.test(text.slice(at + head, at + head + 3));
  const isCutBefore = /(?:…|\.\.\.)$/.test(text.slice(Math.max(end - tail - 3, 0), end - tail));
  const tells = (part: number, isCut: boolean): boolean =>
    part < length && part >= (isCut ? EDGE : TELLING_LENGTH);
  const spans: Span[] = [];
  if (tells(head, isCutAfter)) spans.push([at, at + head]);
  if (tells(tail, isCutBefore)) spans.push([end - tail, end]);
  return spans;
}

/** The password `postgres` is not given away by `postgres.js`, `src/postgres/` or `postgresql`. */
function isPartOfName(text: string, at: number, credential: string): boolean {
  if (!/^[a-z]{1,11}$/.test(credential)) return false;
  const end = at + credential.length;
  return (
    /[a-z/]/.test(text[at - 1] ?? '') || /^(?:[a-z/]|\.[a-z]|:\/)/.test(text.slice(end, end + 2))
  );
}
