import path from 'node:path';
import { textIfFile } from '../../system/files.ts';
import type { Launch } from '../ecosystem.ts';

/** A quick look for a program in a check's command, or in the Makefile that the command runs. */
export function mayRun({ run, cwd }: Launch, program: RegExp): boolean {
  const recipes = run.includes('make') ? textIfFile(path.join(cwd, 'Makefile')) : '';
  return program.test(`${run}\n${recipes}`);
}
