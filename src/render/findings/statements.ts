// A false statement, quoted beside what speaks against it.
import type { Disproof } from '../../contract/statement.ts';
import { clip, someOf } from '../../text/safe-text.ts';
import type { Wordings } from './wording.ts';

function evidenceOf(disproof: Disproof): string {
  switch (disproof.why) {
    case 'run-failed':
      return `its last run of them failed${failuresOf(disproof)}: ${clip(disproof.command.split('\n')[0]!, 80)}`;
    case 'check-failed':
      return `the check ${disproof.check} fails${failuresOf(disproof)}`;
    case 'never-run':
      return 'nothing in its transcript ran a test';
    case 'no-file':
      return `there is no ${disproof.path}`;
    case 'unchanged':
      return `${disproof.path} has not changed`;
    case 'still-there':
      return `${disproof.path} is still there`;
    case 'changed':
      return `it changed ${disproof.path}`;
    case 'no-line':
      return `${disproof.path} ends at line ${disproof.lines}`;
    case 'no-text':
      return `that text is not in ${disproof.path}`;
    case 'no-commit':
      return `there is no commit ${disproof.sha}`;
  }
}

function failuresOf({ failing }: { failing: string[] }): string {
  const names = failing.map((name) => clip(name, 60));
  return names.length ? ` (${someOf(names, 2)})` : '';
}

export const statementFindings = {
  'statement-false': ({ sentence, disproof }) => ({
    field: 'message',
    found: `the agent says "${clip(sentence, 140)}", but ${evidenceOf(disproof)}`,
    ...('path' in disproof && { paths: [disproof.path] }),
    fix: 'Check that before you rely on it.',
  }),
} satisfies Partial<Wordings>;
