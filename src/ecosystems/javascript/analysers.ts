// The type checkers, linters and formatters, and which of their commands only read.
import { posix } from 'node:path';
import type { Part } from '../part.ts';
import { valuesAfter } from '../trail.ts';
import type { Step } from './calls.ts';
import { dependenciesOf, manifestOf } from './manifest.ts';

interface Analyser {
  /** Matches the start of its command. */
  command: RegExp;
  kind: 'typecheck' | 'lint' | 'format';
  /** For a tool that writes or prints files unless it is told to check: the flag, and its synonyms. */
  checksWith?: string[];
  package: string;
  /** Its files of settings, or keys of `package.json`. Absent if it needs none. */
  settings?: string[];
}

const ENDINGS = ['js', 'cjs', 'mjs', 'ts', 'mts', 'json', 'jsonc', 'yaml', 'yml', 'toml'];
const usualSettings = (name: string): string[] => [
  name,
  `.${name}rc`,
  ...ENDINGS.flatMap((ending) => [`.${name}rc.${ending}`, `${name}.config.${ending}`]),
];
const TYPES = { kind: 'typecheck', settings: ['tsconfig.json'] as string[] } as const;
const BIOME = { package: '@biomejs/biome', settings: ['biome.json', 'biome.jsonc'] };

const ANALYSERS: Analyser[] = [
  { ...TYPES, command: /^tsc /, package: 'typescript', checksWith: ['--noEmit'] },
  { ...TYPES, command: /^vue-tsc /, package: 'vue-tsc', checksWith: ['--noEmit'] },
  { ...TYPES, command: /^tsgo /, package: '@typescript/native-preview', checksWith: ['--noEmit'] },
  { ...TYPES, command: /^svelte-check /, package: 'svelte-check' },
  { ...TYPES, command: /^astro check /, package: 'astro' },
  { ...TYPES, command: /^nux[it] typecheck /, package: 'nuxt' },
  { kind: 'typecheck', command: /^flow check /, package: 'flow-bin' },
  { kind: 'typecheck', command: /^tsd /, package: 'tsd' },
  {
    kind: 'lint',
    command: /^eslint /,
    package: 'eslint',
    settings: [...usualSettings('eslint'), 'eslintConfig'],
  },
  {
    kind: 'lint',
    command: /^stylelint /,
    package: 'stylelint',
    settings: usualSettings('stylelint'),
  },
  { kind: 'lint', command: /^next lint /, package: 'next' },
  ...['oxlint', 'xo', 'standard', 'semistandard', 'ts-standard', 'jshint'].map(
    (name): Analyser => ({ kind: 'lint', command: new RegExp(`^${name} `), package: name }),
  ),
  { ...BIOME, kind: 'lint', command: /^biome (?:check|ci|lint) / },
  { ...BIOME, kind: 'format', command: /^biome format / },
  {
    kind: 'format',
    command: /^prettier /,
    package: 'prettier',
    checksWith: ['--check', '-c', '--list-different', '-l'],
    settings: [...usualSettings('prettier'), '.prettierignore'],
  },
  {
    kind: 'format',
    command: /^oxfmt /,
    package: 'oxfmt',
    checksWith: ['--check', '--list-different'],
  },
  {
    kind: 'format',
    command: /^dprint (?:check|fmt) /,
    package: 'dprint',
    settings: ['dprint.json', 'dprint.jsonc', '.dprint.json', '.dprint.jsonc'],
  },
];

const WRITING_FLAG = /^--(?:fix|write|apply|unsafe|update-?[sS]napshots?)(?:-[\w-]+)?(?:=true)?$/;
/** Commands that rewrite files without such a flag. lint-staged also stashes the work. */
const REWRITING = new RegExp(
  [
    String.raw`^(?:dprint fmt|(?:gts|ultracite) (?:fix|format)|lint-staged|nano-staged) `,
    String.raw`^prettier (?:.* )?-w |^(?:jest|vitest|ava|playwright) (?:.* )?(?:-u|--update) `,
    String.raw`^(?:oxfmt|pretty-quick|sort-package-json) (?!.*--(?:check|list-different))`,
    String.raw`^vue-cli-service lint (?!.*--no-fix)`,
  ].join('|'),
);
const WATCHING = new RegExp(
  [
    String.raw`^(?:nodemon|chokidar|onchange) |^(?:vitest|turbo|nx) (?:watch|dev) `,
    String.raw` --(?:watch(?:All)?(?:=true)?|ui) |^(?:\S*tsc|tsgo|mocha|vitest|ava) (?:.* )?-w `,
  ].join('|'),
);
/** A flag, a number, the current folder or a subcommand. None of them narrows what a tool checks. */
const NO_TARGET = /^(?:-|\d+$|\.\/?$|(?:check|ci|lint|format|fmt)$)/;
const TAKES_VALUE = /^(?:-f|--format|--reporter|-o|--output-file|--ext|--ignore-path|--cache-\w+)$/;

/** With a space after the last word too, so that the patterns can end every word with one. */
const lineOf = ({ words }: Step): string => `${words.join(' ')} `;

export function analyserOf(step: Step): Analyser | undefined {
  return ANALYSERS.find(({ command }) => command.test(lineOf(step)));
}

/** Whether a step watches or writes. A check has to end, and must not rewrite the work. */
export function isUnfit(step: Step): boolean {
  const hasFlag = step.words.some((word) => WRITING_FLAG.test(word));
  return hasFlag || REWRITING.test(lineOf(step)) || WATCHING.test(lineOf(step));
}

/** False also for a compiler that leaves a build, and a formatter that only prints. */
export function onlyChecks(step: Step): boolean {
  const analyser = analyserOf(step);
  if (!analyser || isUnfit(step)) return false;
  const { checksWith, kind } = analyser;
  if (!checksWith || step.words.some((word) => checksWith.includes(word))) return true;
  return kind === 'typecheck' && /"noEmit"\s*:\s*true/.test(step.part.text(projectOf(step)));
}

/** A key that is the same for steps that check the same files with the same tool. */
export function subjectOf(step: Step): string {
  const { kind, package: tool } = analyserOf(step)!;
  const isTarget = (word: string, at: number): boolean =>
    at > 0 && !NO_TARGET.test(word) && !TAKES_VALUE.test(step.words[at - 1]!);
  const targets = kind === 'typecheck' ? [projectOf(step)] : step.words.filter(isTarget);
  return [step.part.folder, tool, ...targets].join(' ');
}

/** The path of the `tsconfig.json` that a type checker reads. */
function projectOf({ words }: Step): string {
  const [project = '.'] = valuesAfter(words, ['-p', '--project', '-b', '--build', '--tsconfig']);
  return posix.join(project, project.endsWith('.json') ? '' : 'tsconfig.json');
}

/** Whether `tsc` also builds and checks the projects that its `tsconfig.json` refers to. */
export function isBuildMode({ words }: Step): boolean {
  return words.includes('-b') || words.includes('--build');
}

/** A step's words, changed so that it only checks. Nothing if the package has not set the tool up. */
export function readOnlyForm(step: Step): string[] | undefined {
  const analyser = analyserOf(step);
  if (!analyser || !isSetUp(analyser, step.part)) return undefined;
  if (onlyChecks(step)) return step.words;
  const { kind, checksWith = [] } = analyser;
  const [program = '', ...args] = step.words;
  if (kind === 'typecheck' && checksWith.length) {
    const project = projectOf(step);
    // Projects that refer to each other are checked against each other's builds.
    if (isBuildMode(step) || step.part.text(project).includes('"references"')) return undefined;
    return [program, ...(project === 'tsconfig.json' ? [] : ['-p', project]), ...checksWith];
  }
  const kept = args.filter(
    (word, at) =>
      !WRITING_FLAG.test(word) && !/^(?:-w|--watch)$/.test(word) && args[at - 1] !== '--fix-type',
  );
  const namesNoFile = kept.every((word) => word.startsWith('-'));
  if (checksWith.length && namesNoFile) return undefined;
  // `dprint fmt` becomes `dprint check`.
  if (kept[0] === 'fmt') kept[0] = 'check';
  const flag = kept.some((word) => checksWith.includes(word)) ? [] : checksWith.slice(0, 1);
  return [program, ...flag, ...kept];
}

/** Whether a package, or a workspace above it, depends on a tool and has settings for it. */
function isSetUp({ package: tool, settings }: Analyser, { upwards }: Part): boolean {
  const has = (name: string): boolean =>
    upwards.some((each) => each.has(name) || name in manifestOf(each));
  return (
    upwards.some((each) => dependenciesOf(each).includes(tool)) && (settings?.some(has) ?? true)
  );
}
