// Narrows `go test` to the packages of some files and, where that is safe, to their functions.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { textIfFile } from '../../system/files.ts';
import type { CheckCommand, Subset, TestsInFile } from '../ecosystem.ts';
import { plainWords, sortArguments, stepsTo } from '../plain-command.ts';

const FLAGS = {
  alone: /^(?:v|race|msan|asan|short|cover|json|failfast|trimpath|fullpath|buildvcs)$/,
  withValue:
    /^(?:run|skip|count|timeout|tags|p|parallel|cpu|shuffle|mod|vet|cover(?:mode|pkg|profile)|(?:ld|gc)flags)$/,
};

/** A longer pattern would not fit on a command line of Windows. */
const LONGEST_PATTERN = 6000;

export function subset({ run, root, cwd }: CheckCommand, files: TestsInFile[]): Subset | undefined {
  const words = plainWords(run) ?? [];
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  if (words[start] !== 'go' || words[start + 1] !== 'test') return undefined;
  const sorted = sortArguments(words.slice(start + 2), FLAGS);
  if (!sorted || !files.every((file) => file.path.endsWith('_test.go'))) return undefined;

  const patterns = sorted.operands.length ? sorted.operands : ['.'];
  const folders = [...new Set(files.map((file) => path.dirname(path.join(root, file.path))))];
  const packages = folders.map((folder) => packageAt(folder, cwd));
  const isListed = (name?: string): name is string =>
    name !== undefined && patterns.some((pattern) => covers(pattern, name));
  if (!packages.every(isListed)) return undefined;

  const functions = files.map((file) => functionsIn(path.join(root, file.path), file.names));
  const pattern = `^(${[...new Set(functions.flat())].join('|')})$`;
  const canFilter =
    !/-run\b/.test(run) && !functions.includes(undefined) && pattern.length <= LONGEST_PATTERN;
  // Nobody reads a subset's coverage, and `-coverpkg` would have every package built.
  const flags = sorted.flags.filter((flag) => !/^--?cover(?:pkg|profile)\b/.test(flag));
  return {
    run: [...words.slice(0, start + 2), ...flags, '{files}'].join(' '),
    words: [...(canFilter ? ['-run', pattern] : []), ...packages],
  };
}

/** A folder's package, as `./cart`. Nothing if `./...` passes over the folder, or the package is gone. */
function packageAt(folder: string, cwd: string): string | undefined {
  const steps = stepsTo(folder, cwd).filter(Boolean);
  const isPassedOver = (step: string, at: number): boolean =>
    /^[._]|^(?:testdata|vendor)$/.test(step) ||
    existsSync(path.join(cwd, ...steps.slice(0, at + 1), 'go.mod'));
  const isThere = existsSync(folder) && readdirSync(folder).some((name) => name.endsWith('.go'));
  return isThere && !steps.some(isPassedOver) ? ['.', ...steps].join('/') : undefined;
}

function covers(pattern: string, name: string): boolean {
  if (pattern.endsWith('/...')) return `${name}/`.startsWith(pattern.slice(0, -'...'.length));
  return pattern.replace(/\/$/, '') === name;
}

/** A file's test functions. Nothing if `-run` might miss a test, as it would a method of a suite. */
function functionsIn(file: string, names: string[]): string[] | undefined {
  const text = textIfFile(file);
  const functions: string[] = text.match(/(?<=^func )(?:Test|Example|Fuzz)[^\s(]*(?=\()/gm) ?? [];
  const isPlain = names.length > 0 && !/^func \([^)]*\) Test/m.test(text);
  return isPlain && names.every((name) => functions.includes(name)) ? functions : undefined;
}
