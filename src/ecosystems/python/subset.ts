// Narrows Django's runner and unittest to some modules. pytest takes paths, so `init` writes its subset.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { textIfFile } from '../../system/files.ts';
import type { CheckCommand, Subset, TestsInFile } from '../ecosystem.ts';
import { argumentsAfter, sortArguments, stepsTo } from '../plain-command.ts';

/** As `python manage.py test` or `CI=1 uv run python -m unittest discover`. The group marks Django. */
const INVOCATION =
  /^(?:\w+=\S* )*(?:(?:uv|poetry) run )?(?:(?:\S*[/\\])?python[\d.]*(?:\.exe)? )?(?:(?:\.\/)?(manage\.py) test|-m unittest(?: discover)?)(?= |$)/;
const DJANGO_FLAGS = {
  alone: /^(?:no-?input|keepdb|failfast|b|buffer|r|reverse|no-color|debug-mode|timing|v\d)$/,
  withValue: /^(?:v|verbosity|settings|parallel|tag|exclude-tag|k)$/,
};
const UNITTEST_FLAGS = {
  alone: /^(?:v|verbose|q|quiet|b|buffer|f|failfast|locals)$/,
  withValue: /^(?:k|s|start-directory|t|top-level-directory)$/,
};

export function subset({ run, root, cwd }: CheckCommand, files: TestsInFile[]): Subset | undefined {
  const command = argumentsAfter(INVOCATION, run);
  if (!command) return undefined;
  const { start, args } = command;
  const [program, django] = start;
  // Django's `--parallel` may stand without a number, and would then take a label for one.
  const explicit = args.map((word, at) =>
    word === '--parallel' && !/^\w/.test(args[at + 1] ?? '') ? '--parallel=auto' : word,
  );
  const sorted = sortArguments(explicit, django ? DJANGO_FLAGS : UNITTEST_FLAGS);
  // With no names, the file's helpers have changed, and any module may import those.
  const isModule = ({ path: file, names }: TestsInFile): boolean =>
    names.length > 0 && /(?:^|\/)test\w*\.py$/.test(file) && existsSync(path.join(root, file));
  if (!sorted || !files.every(isModule)) return undefined;
  const { flags, operands } = sorted;

  if (!django && (operands.length || flags.some((flag) => /^--?[st]/.test(flag)))) {
    // The modules' names then start at another folder, which only discovery knows.
    const names = [...new Set(files.map((file) => path.basename(file.path)))];
    const canMatch = program.endsWith('discover') && operands.length < 2 && names.length === 1;
    return canMatch ? { run: `${run.trim()} {files}`, words: ['-p', ...names] } : undefined;
  }
  const labels = files.map((file) => moduleOf(path.join(root, file.path), cwd));
  const isListed = (label?: string): label is string =>
    label !== undefined &&
    (!operands.length || operands.some((operand) => `${label}.`.startsWith(`${operand}.`)));
  if (!labels.every(isListed)) return undefined;
  return { run: [program.replace(/ discover$/, ''), ...flags, '{files}'].join(' '), words: labels };
}

/** A file's dotted name. Nothing unless each folder on the way is a package with no `load_tests`. */
function moduleOf(file: string, cwd: string): string | undefined {
  const steps = stepsTo(file.slice(0, -'.py'.length), cwd);
  const isReached = steps.slice(0, -1).every((step, at) => {
    const marker = path.join(cwd, ...steps.slice(0, at + 1), '__init__.py');
    return /^\w+$/.test(step) && existsSync(marker) && !textIfFile(marker).includes('load_tests');
  });
  return isReached ? steps.join('.') : undefined;
}
