// Reads an ending, in English, for the few statements that the disk and a transcript can refute.
// A false alarm is worse than a missed statement, so an ambiguous sentence is passed over.
import type { Statement } from '../../contract/statement.ts';
import { fileStatementsIn } from './files.ts';
import { startsDraft } from './hedges.ts';
import { citationsIn, commitsIn } from './references.ts';
import { sentencesIn } from './sentences.ts';
import { testsPassIn } from './tests.ts';

const MOST_STATEMENTS = 200;

export function statementsIn(text: string): Statement[] {
  const all = sentencesIn(text);
  const found = new Map<string, Statement>();
  let isDraft = false;
  for (const sentence of all) {
    const said = [
      ...(isDraft ? [] : [...testsPassIn(sentence, all), ...fileStatementsIn(sentence, all)]),
      ...citationsIn(sentence),
      ...commitsIn(sentence),
    ];
    for (const each of said) {
      const key = JSON.stringify(each);
      if (!found.has(key)) found.set(key, { ...each, sentence: sentence.text });
    }
    isDraft ||= startsDraft(sentence);
    if (found.size >= MOST_STATEMENTS) break;
  }
  return [...found.values()];
}
