// Most of a file of settings may equal its template, and one secret in it be all that matters.
import { isDotenv } from '../../text/dotenv.ts';

const SETTING = /^[ \t]*(?:export +)?["']?([\w.-]+)["']?[ \t]*[=:][ \t]*["']?([^"'\s,]+)/gm;
const SECRET_NAME = /key|token|secret|pass|credential|auth|dsn|url|uri/i;

/** Whether a secret's value is gone or, from a `.env` file, any setting is. */
export function hasLostSetting(path: string, was: string, now: string): boolean {
  const left = new Map([...now.matchAll(SETTING)].map(([, name, value]) => [name, value]));
  const values = new Set(
    now.split(/["'\s,]/).flatMap((word) => [word, word.replace(/^[\w.-]+=/, '')]),
  );
  return [...was.matchAll(SETTING)].some(([, name = '', value = '']) => {
    if (left.get(name) === value || (value.length >= 6 && values.has(value))) return false;
    if (isDotenv(path)) return SECRET_NAME.test(name) || !left.has(name);
    return SECRET_NAME.test(name) && value.length >= 6;
  });
}
