// Recognises tests that failed before they reached the code, and so say nothing about its behaviour.
import type { Failure } from '../contract/test-results.ts';
import { TEST_LANGUAGES } from './index.ts';

/** Whether a log or a message tells of a file that could not be compiled or imported. */
export function showsLoadError(text: string): boolean {
  return TEST_LANGUAGES.some(({ cannotLoad }) => cannotLoad?.test(text));
}

export function isLoadFailure({ isLoadError, message }: Failure): boolean {
  return isLoadError === true || showsLoadError(message.join('\n'));
}

/** Whether some lines say that one of these names is not there, as in "x is not a function". */
export function showsMissing(lines: string[], names: ReadonlySet<string>): boolean {
  return lines.some((line) =>
    TEST_LANGUAGES.some(({ missingName }) =>
      missingName?.exec(line)?.some((group, at) => at > 0 && names.has(group)),
    ),
  );
}
