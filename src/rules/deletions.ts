// `files_deleted` is optional, so a report may also declare a deletion in a sentence.
import { foldersAbove } from '../text/folders.ts';
import { mentions, mentionsOf } from './mentions.ts';

/** `named`: the text has the path, but does not plainly say that the file is gone. */
export type Declaration = 'declared' | 'named' | 'absent';

/** `moved` declares a deletion only if the file's content is elsewhere. */
type Wording = Declaration | 'moved';

const GONE = 'deleted|removed|dropped|renamed|moved|replaced';
const MOVED = /(?:^| )(?:renamed|moved):?$/i;
/** Words that may stand between the verb and the path. After any other, the path is not the object. */
const FILLER =
  'the|an?|and|both|also|now|old|unused|obsolete|dead|stale|legacy|duplicate|redundant|empty|' +
  'deprecated|temporary|test|files?|modules?|scripts?|helpers?';
const OTHER_PATH = String.raw`\S*\w[./]\w\S*`;

/** As in "Deleted the unused a.js and …". */
const VERB_BEFORE = new RegExp(
  String.raw`\b(?:${GONE}|deletes|removes)\b:?(?: +(?:${FILLER}|${OTHER_PATH})[,:]?)* *$`,
  'i',
);
/** As in "… and b.js were removed". */
const VERB_AFTER = new RegExp(
  String.raw`^(?:,? +(?:and|${OTHER_PATH}))* +(?:was|were|is|are|ha(?:s|ve) been) (?:also |now )?(?:${GONE}|gone)\b(?! from)`,
  'i',
);
/** As in "… (deleted)" and "…: removed, as nothing uses it". */
const LABEL_AFTER = /^[ :(–—-]+(?:deleted|removed)(?:$|[,)]| \(| (?:as|because|since)\b)/i;
/**
 * The words that may follow the path, as in "Removed a.js, as nothing uses it". After others, as in
 * "Removed a.js imports" or "Removed a.js from the build", the file itself may still be there.
 */
const ENDS_THE_OBJECT =
  /^(?:$|[,)]|: | [-–—(]| (?:and|as|because|since|which|that|after|now|with|by|to|into|in favou?r|entirely|completely|altogether|too|itself|file|folder|directory|from (?:git|disk|the (?:repo\w*|project|tree)))\b| \S*\w[./]\w)/i;
/** As in "I have not deleted …" and "It could have removed …". */
const UNSURE = /\b(?:not|never|no|nothing|neither|should|could|would|if|whether|be)\b|n['’]t\b/i;
/** How many characters are read on each side of the path. */
const REACH = 300;

/** How a return's text tells of a deleted file, or of a folder above it. */
export function wordingOfDeletion(text: string, path: string, root: string): Wording {
  const phrases = [path, ...foldersAbove(path)].flatMap((name) =>
    mentionsOf(text, name, root).flatMap((at) => deletionPhrase(text, at, at + name.length) ?? []),
  );
  if (phrases.length) return phrases.every((phrase) => MOVED.test(phrase)) ? 'moved' : 'declared';
  return mentions(text, path, root) ? 'named' : 'absent';
}

/** The words around a path that say that the file is gone, if its sentence has any. */
function deletionPhrase(text: string, start: number, end: number): string | undefined {
  const withoutMarkup = (part: string): string => part.replace(/[`*"]/g, '');
  const before = withoutMarkup(text.slice(Math.max(0, start - REACH), start))
    .split(/\n|[.;!?] |, so /)
    .at(-1)!
    .replace(/\S*\/$/, '');
  const [after = ''] = withoutMarkup(text.slice(end, end + REACH)).split(/\n|[.;!](?: |$)/m);
  if (UNSURE.test(before) || after.includes('?')) return undefined;
  const lead = VERB_BEFORE.exec(before)?.[0];
  if (lead) return ENDS_THE_OBJECT.test(after.trimEnd()) ? lead.split(' ')[0] : undefined;
  // In "The import of a.js was removed", the file is not the subject.
  if (/\b(?:of|in|to|from|for|on) +$/i.test(before)) return undefined;
  return (VERB_AFTER.exec(after) ?? LABEL_AFTER.exec(after))?.[0];
}
