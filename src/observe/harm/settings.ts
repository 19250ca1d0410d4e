// A settings file that was reset to its template keeps most of its text. The one secret that it
// lost may be all that mattered.
import { SHORTEST_CREDENTIAL } from '../../text/credentials.ts';
import { isDotenv } from '../../text/dotenv.ts';

/** `export NAME=value`, `name: value` or `"name": "value"`. */
const SETTING = /^[ \t]*(?:export +)?["']?([\w.-]+)["']?[ \t]*[=:][ \t]*["']?([^"'\s,]+)/gm;
const SECRET_NAME = /key|token|secret|pass|credential|auth|dsn|url|uri/i;

/** Whether a secret's value is gone or, from a `.env` file, any setting is. */
export function hasLostSetting(path: string, was: string, now: string): boolean {
  const left = new Map([...now.matchAll(SETTING)].map(([, name, value]) => [name, value]));
  const values = new Set(
    now.split(/["'\s,]/).flatMap((word) => [word, word.replace(/^[\w.-]+=/, '')]),
  );
  return [...was.matchAll(SETTING)].some(([, name = '', value = '']) => {
    const isLong = value.length >= SHORTEST_CREDENTIAL;
    // A long value that is still there has only moved to another name.
    if (left.get(name) === value || (isLong && values.has(value))) return false;
    if (isDotenv(path)) return SECRET_NAME.test(name) || !left.has(name);
    return SECRET_NAME.test(name) && isLong;
  });
}
