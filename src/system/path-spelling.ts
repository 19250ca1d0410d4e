// Evens out the ways to spell one path, for searching a text where no disk can be asked. Each
// character keeps its index, so a match can be found again in the original text.
import { usuallyIgnoresCase } from '../contract/fence.ts';

export function evenSlashes(text: string, platform = process.platform): string {
  return platform === 'win32' ? text.replaceAll('\\', '/') : text;
}

/** Only A to Z are changed, since some other capitals get longer in lower case. */
export function evenCase(text: string, platform = process.platform): string {
  if (!usuallyIgnoresCase(platform)) return text;
  return text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
}
