// Picks the credentials out of the environment and of settings files, and leaves ordinary values.
import { isDotenv, readDotenv } from './dotenv.ts';

const CREDENTIAL_NAME =
  /KEY(?!WORD|BOARD|MAP)|TOKEN(?!IZ)|SECRET|PASSW|PASSPHRASE|_PWD|CREDENTIAL|AUTH(?!OR(?!IZ))|(?:^|_)(?:PASS|PAT|SALT)(?:_|$)/;
/** `AUTH_PROVIDER` and `KEY_FILE` are about a credential, and do not hold one. */
const SETTING_NAME =
  /_(?:SOCK|FILE|PATH|DIR|HOST|PORT|DOMAIN|NAME|USER|USERNAME|TYPE|MODE|METHOD|PROVIDER|BACKEND|ALGORITHM|PREFIX|TTL|TIMEOUT|EXPIRY|EXPIRES_IN|LENGTH|ENABLED)$|^GIT_CONFIG_KEY_|^XAUTHORITY$|MAX_\w*TOKENS$/;
/** The names of values that look random and are no secret, such as a commit's id. */
const IDENTIFIER_NAME = /(?:commit|sha\d*|hash|digest|checksum|integrity|rev|revision|id)$/i;
const PASSWORD_NAME = /PASS|PWD|SECRET/;

/** A shorter value, such as `1`, `true` or a port, would blank out ordinary text. */
export const SHORTEST_CREDENTIAL = 6;
const ORDINARY_WORD =
  /^(?:localhost|development|production|staging|testing|default|enabled|disabled|required|optional|undefined|example|password|secret|string|\d+(?:\.\d+){3})$/i;
/** `${NPM_TOKEN}` and `{{ vault_key }}`. */
const PLACEHOLDER = /^(?:\$\{.*\}|\$[A-Z_]+|\{\{.*\}\})$/;
const ADDRESS = /^[a-z][\w+.:-]*:\/\//i;
const PATH = /^(?:~|\.{0,2})\/[\w./ -]+$/;

/** The user's part of a URL: `user:password`, or a token alone. */
const URL_LOGIN = /:\/\/([^\s:/@]*)(?::([^\s/]+))?@/g;
/** In a URL's query, or a connection string. */
const PARAMETER = /[?&; ](\w+)=([^\s&;"']+)/g;
const KNOWN_TOKEN =
  /\b(?:[sr]k_(?:live|test)_|sk-|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza)[\w-]{16,}|(?<=hooks\.slack\.com\/services\/|\/api\/webhooks\/)[\w/-]+/g;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([^]{1,20000}?)-----END/g;

/** `name = value` or `name: value`, as JSON, YAML, TOML, ini and most source code have it. */
const PAIR =
  /(?<![\w.-])([\w.-]{1,100})["'\]]{0,2}[ \t]*(?:=>|[:=])[ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'((?:[^'\n]|'')*)'|(?!\/\/)([^\s"'{}[\],;]+))/g;
/** In a settings file, a value without quotes goes on to a comment or the end of its line. */
const LINE_PAIR = /^[ \t#;-]{0,80}(?:export )?([\w.-]{1,100})[ \t]*[:=][ \t]*([^\s"'{[].*)/gm;
const YAML_BLOCK = /^( *)([\w.-]+): *[|>][+-]?\n((?:\1 +.*\n?)+)/gm;
const XML_ELEMENT = /<([\w.-]+)>([^<\n]+)<\//g;
/** `.netrc`, and the last of the five fields of `.pgpass`. */
const LOGIN_LINE = /(?:^|\s)password[ \t]+([^\s=:]\S*)|^(?:[^:\s]+:){4}(\S+)$/gm;

/** Such as `prod.env.bak` and `docker/env`, which no tool loads by itself. */
const NAMED_LIKE_DOTENV = /(?:^|[./])env(?:[._-][^/]*)?$|\.vars$/;
const SETTINGS_FILE =
  /(?:^|\/)\.?[^./]+$|\.(?:jsonc?|ya?ml|toml|ini|cfg|conf|config|cnf|properties|tfvars|xml|txt|pem|key|token|secrets?|local)$/;

export function credentialsInEnvironment(env = process.env): string[] {
  return Object.entries(env).flatMap(([name, value = '']) => [
    ...credentialsInValue(name, value),
    ...credentialsByShape(value),
  ]);
}

/** `text` is that of a file that git ignores. A file that is half written still gives its values. */
export function credentialsInFile(file: string, text: string): string[] {
  const content = text.replace(/\r\n?/g, '\n');
  const hasVariables = isDotenv(file) || NAMED_LIKE_DOTENV.test(file);
  const isSettings = hasVariables || SETTINGS_FILE.test(file);
  const pairs = [...(hasVariables ? readDotenv(content) : []), ...pairsIn(content, isSettings)];
  const logins = /(?:netrc|pgpass)$/.test(file) ? [...content.matchAll(LOGIN_LINE)] : [];
  const onlyWord = /^\S+$/.exec(content.trim())?.[0];
  return [
    ...pairs.flatMap(([name, value]) => credentialsInValue(name, value)),
    // A key need not be named like one, as in `STRIPE=…`. An address is no key as a whole.
    ...(isSettings ? pairs : [])
      .flatMap(([name, value]) => (IDENTIFIER_NAME.test(name) ? [] : value))
      .filter((value) => /^[\w+/=.:-]+$/.test(value) && isRandom(value) && !ADDRESS.test(value)),
    ...logins.flatMap(([, netrc, pgpass]) => credentialsInValue('password', netrc ?? pgpass!)),
    // Such as `config/master.key` or `secrets/db_password`.
    ...(onlyWord && !hasVariables
      ? credentialsInValue(isRandom(onlyWord) ? 'key' : file, onlyWord)
      : []),
    ...credentialsByShape(content),
  ];
}

/** In source code and prose, a value without quotes is an expression or a sentence. */
function pairsIn(text: string, isSettings: boolean): [name: string, value: string][] {
  const pairs: [string, string][] = [];
  for (const [, name = '', double, single, bare] of text.matchAll(PAIR)) {
    if (double !== undefined) pairs.push([name, double], [name, unescaped(double)]);
    else if (single !== undefined) pairs.push([name, single], [name, single.replaceAll("''", "'")]);
    else if (isSettings || (/^[\w+/=-]+$/.test(bare!) && /\d/.test(bare!))) {
      pairs.push([name, bare!]);
    }
  }
  for (const [, name, rest] of isSettings ? text.matchAll(LINE_PAIR) : []) {
    pairs.push([name!, rest!.replace(/\s[#;].*/, '').trim()]);
  }
  for (const [, , name, block] of text.matchAll(YAML_BLOCK)) pairs.push([name!, block!]);
  for (const [, name, value] of text.matchAll(XML_ELEMENT)) pairs.push([name!, value!]);
  return pairs;
}

function unescaped(quoted: string): string {
  try {
    return JSON.parse(`"${quoted}"`) as string;
  } catch {
    return quoted.replace(/\\(.)/g, '$1');
  }
}

/** Each line of a value is a credential by itself, as a diff or a log may show only one. */
function credentialsInValue(name: string, value: string): string[] {
  if (/^\s*\{\s*"/.test(value)) {
    const inner = pairsIn(value, false);
    return inner.flatMap(([innerName, innerValue]) => credentialsInValue(innerName, innerValue));
  }
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/\W/g, '_')
    .toUpperCase();
  if (!CREDENTIAL_NAME.test(words) || SETTING_NAME.test(words)) return [];
  // People do choose a word as a password, but `SORT_KEY=created` is no key.
  const isWord = (line: string): boolean => /^[a-z]{1,11}$/.test(line);
  return linesOf(value)
    .map((line) => line.replace(/^(?:Bearer|Basic) +/, ''))
    .filter((line) => !isOrdinary(line) && (PASSWORD_NAME.test(words) || !isWord(line)));
}

/** The credentials that are known by their form, under any name. */
function credentialsByShape(text: string): string[] {
  const inUrls = [...text.matchAll(URL_LOGIN)].flatMap(([, user = '', password]) => [
    ...(isRandom(user) ? [user] : []),
    ...(password ? [password, percentDecoded(password)] : []),
  ]);
  return [
    ...inUrls.filter((value) => !isOrdinary(value)),
    ...[...text.matchAll(PARAMETER)].flatMap(([, name, value]) =>
      /[()]/.test(value!) ? [] : credentialsInValue(name!, value!),
    ),
    ...(text.match(KNOWN_TOKEN) ?? []),
    ...[...text.matchAll(PRIVATE_KEY)].flatMap(([, body]) => linesOf(body!)),
  ];
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function linesOf(value: string): string[] {
  const lineBreak = value.includes('-----') ? /\n|\\n/ : /\n/;
  return value
    .split(lineBreak)
    .map((line) => line.trim())
    .filter((line) => !/^-----[A-Z ]+-----$/.test(line));
}

function isOrdinary(value: string): boolean {
  return (
    value.length < SHORTEST_CREDENTIAL ||
    [ORDINARY_WORD, PLACEHOLDER, ADDRESS].some((pattern) => pattern.test(value)) ||
    (PATH.test(value) && !isRandom(value))
  );
}

/** A random value has a long run of mixed letters and digits, as no word or version number does. */
function isRandom(value: string): boolean {
  const runs = value.match(/[A-Za-z\d]{12,}/g) ?? [];
  return runs.some((run) => (run.match(/\d+/g)?.length ?? 0) >= 3);
}
