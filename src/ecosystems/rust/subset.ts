// Narrows `cargo test` and nextest to the targets of some files and, inside `src`, to their tests.
// The command keeps its choice of packages, since that decides which features are built.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { textIfFile } from '../../system/files.ts';
import type { CheckCommand, Subset, TestsInFile } from '../ecosystem.ts';
import { argumentsAfter, sortArguments, stepsTo } from '../plain-command.ts';

const INVOCATION = /^(?:\w+=\S* )*cargo(?: \+\S+)? (test|nextest run)(?= |$)/;
const FLAGS = {
  alone:
    /^(?:workspace|all|all-features|no-default-features|r|release|locked|frozen|offline|q|quiet|v+|verbose|no-fail-fast|no-?capture|all-targets|tests|doc)$/,
  withValue:
    /^(?:p|package|exclude|F|features|P|profile|cargo-profile|j|jobs|test-threads|target|target-dir|color|retries|no-tests)$/,
};
/** The flags after `--`, which go to the test program. */
const HARNESS_FLAGS = {
  alone: /^(?:no-?capture|show-output|include-ignored)$/,
  withValue: /^(?:test-threads|color)$/,
};
/** A subset chooses its own targets, and always adds `--no-fail-fast`. */
const REPLACED_FLAGS = ['--all-targets', '--tests', '--no-fail-fast'];
/** A macro call near the margin, such as `proptest! {`, which may declare tests. */
const OUTER_MACRO = /^(?: {0,4}|\t)(?!assert)[\w:]+! *[\w({[]/m;
const FUNCTION_NAME = /(?<=\bfn (?:r#)?)(?!r#)[^\s(<]+/g;

/** More names would not fit on a command line of Windows. */
const MOST_NAMES = 150;

export function subset({ run, root }: CheckCommand, files: TestsInFile[]): Subset | undefined {
  const command = argumentsAfter(INVOCATION, run);
  if (!command || !files.every((file) => file.path.endsWith('.rs'))) return undefined;
  const { start, args } = command;
  const [program, runner] = start;
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const own = sortArguments(args.slice(0, end), FLAGS);
  const harness = sortArguments(args.slice(end + 1), HARNESS_FLAGS);
  if (!own || !harness || own.operands.length || harness.operands.length) return undefined;
  if (runner !== 'test' && harness.flags.length) return undefined;
  // Doctests are built without the items under `#[cfg(test)]`, so they run none of the changed tests.
  if (own.flags.includes('--doc')) return { run: `${run} {files}`, words: [] };

  const targets = files.map((file) => targetsOf(file, root));
  if (!targets.every((each) => each.length)) return undefined;
  const isInline = targets.flat().some((target) => !target.startsWith('--test='));
  const filters = isInline ? filtersFor(files, root) : [];
  const flags = own.flags.filter((flag) => !REPLACED_FLAGS.includes(flag));
  return {
    run: [program, ...flags, '--no-fail-fast', '{files}', ...harness.flags].join(' '),
    words: [...new Set(targets.flat()), ...(runner === 'test' ? ['--'] : []), ...filters],
  };
}

/** The flags that select a file's targets. None if it is gone, or cargo's conventions do not tell. */
function targetsOf({ path: file, names }: TestsInFile, root: string): string[] {
  const crate = crateOf(file, root);
  if (!crate || !existsSync(path.join(root, file))) return [];
  const manifest = textIfFile(path.join(crate, 'Cargo.toml'));
  if (isUnconventional(manifest)) return [];
  const has = (...steps: string[]): boolean => existsSync(path.join(crate, ...steps));
  const [folder, name = '', ...below] = stepsTo(path.join(root, file), crate);
  if (folder === 'src') {
    const hasLibrary = has('src', 'lib.rs') || /^\[lib\]/m.test(manifest);
    const hasProgram = has('src', 'main.rs') || has('src', 'bin') || /^\[\[bin\]\]/m.test(manifest);
    return [...(hasLibrary ? ['--lib'] : []), ...(hasProgram ? ['--bins'] : [])];
  }
  // Another target may take in the file's helpers with `mod`.
  if (folder !== 'tests' || !names.length) return [];
  if (!below.length) return [`--test=${path.basename(name, '.rs')}`];
  return has('tests', name, 'main.rs') ? [`--test=${name}`] : [];
}

function crateOf(file: string, root: string): string | undefined {
  const folder = path.posix.dirname(file);
  if (existsSync(path.join(root, folder, 'Cargo.toml'))) return path.join(root, folder);
  return folder === '.' ? undefined : crateOf(folder, root);
}

/** Whether a manifest changes which targets have tests, or where their files are. */
function isUnconventional(manifest: string): boolean {
  const isOdd = (table: string): boolean =>
    (/^\[+(?:lib|bin|test)\]/.test(table) && /^\s*(?:test|harness) *=/m.test(table)) ||
    (table.startsWith('[[test]]') && /^\s*path *=/m.test(table));
  return /^\s*autotests *=/m.test(manifest) || manifest.split(/^(?=\[)/m).some(isOdd);
}

/** The names to filter by: every function, as any attribute may make one a test. None means no filter. */
function filtersFor(files: TestsInFile[], root: string): string[] {
  const filters = new Set<string>();
  for (const { path: file, names } of files) {
    const text = textIfFile(path.join(root, file));
    const start = file.includes('src/') ? text.search(/#\[.*test/) : 0;
    const tests = text.slice(Math.max(0, start));
    if (!names.length || OUTER_MACRO.test(tests)) return [];
    for (const name of [...names, ...(tests.match(FUNCTION_NAME) ?? [])]) {
      filters.add(name);
    }
  }
  return filters.size > MOST_NAMES ? [] : [...filters];
}
