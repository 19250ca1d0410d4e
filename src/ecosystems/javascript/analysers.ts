// The type checkers, linters and formatters, and which of their commands only read.
import { posix } from 'node:path';
import { valuesAfter } from '../trail.ts';
import type { Step } from './calls.ts';
import { dependenciesOf, manifestOf } from './manifest.ts';

export type Kind = 'typecheck' | 'lint' | 'format';

interface Analyser {
  /** Matches the start of its command. */
  command: RegExp;
  kind: Kind;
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
/** Commands that rewrite files with none of those flags. lint-staged also stashes the work. */
const REWRITING = new RegExp(
  [
    String.raw`^(?:dprint fmt|(?:gts|ultracite) (?:fix|format)|lint-staged|nano-staged) `,
    String.raw`^prettier (?:.* )?-w |^(?:jest|vitest|ava|playwright) (?:.* )?(?:-u|--update) `,
    String.raw`^(?:oxfmt|pretty-quick|sort-package-json) (?!.*--(?:check|list-different))`,
    String.raw`^vue-cli-service lint (?!.*--no-fix)`,
  ].join('|'),
);
const WATCHING =
  /^(?:nodemon|chokidar|onchange) |^(?:vitest|turbo|nx) (?:watch|dev) | --(?:watch(?:All)?(?:=true)?|ui) |^(?:\S*tsc|tsgo|mocha|vitest|ava) (?:.* )?-w /;

const lineOf = ({ words }: Step): string => `${words.join(' ')} `;

export function analyserOf(step: Step): Analyser | undefined {
  return ANALYSERS.find(({ command }) => command.test(lineOf(step)));
}

/** A check has to end, and must not rewrite the work. */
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

/** Steps with one subject check the same files with the same tool, whatever their other flags. */
export function subjectOf(step: Step): string {
  const { kind, package: tool } = analyserOf(step)!;
  const isTarget = (word: string, at: number): boolean =>
    !/^(?:-|\d+$|\.\/?$|(?:check|ci|lint|format|fmt)$)/.test(word) &&
    !/^(?:-f|--format|--reporter|-o|--output-file|--ext|--ignore-path|--cache-\w+)$/.test(
      step.words[at]!,
    );
  const targets = kind === 'typecheck' ? [projectOf(step)] : step.words.slice(1).filter(isTarget);
  return [step.part.folder, tool, ...targets].join(' ');
}

function projectOf({ words }: Step): string {
  const [project = '.'] = valuesAfter(words, ['-p', '--project', '-b', '--build', '--tsconfig']);
  return posix.join(project, project.endsWith('.json') ? '' : 'tsconfig.json');
}

/** The same step without its writing, if the package depends on the tool and has settings for it. */
export function readOnlyForm(step: Step): string[] | undefined {
  const { package: tool = '', settings, checksWith = [], kind } = analyserOf(step) ?? {};
  const { upwards } = step.part;
  const isSetUp =
    upwards.some((each) => dependenciesOf(each).includes(tool)) &&
    (settings?.some((name) => upwards.some((each) => each.has(name) || name in manifestOf(each))) ??
      true);
  if (!isSetUp) return undefined;
  if (onlyChecks(step)) return step.words;
  const [program = '', ...args] = step.words;
  if (kind === 'typecheck' && checksWith.length) {
    // Projects that refer to each other are checked against each other's builds.
    const refers = step.part.text(projectOf(step)).includes('"references"');
    const project = projectOf(step) === 'tsconfig.json' ? [] : ['-p', projectOf(step)];
    const isBuild = refers || args.some((word) => /^(?:-b|--build)$/.test(word));
    return isBuild ? undefined : [program, ...project, ...checksWith];
  }
  const kept = args.filter(
    (word, at) =>
      !WRITING_FLAG.test(word) && !/^(?:-w|--watch)$/.test(word) && args[at - 1] !== '--fix-type',
  );
  if (checksWith.length && kept.every((word) => word.startsWith('-'))) return undefined;
  const flag = kept.some((word) => checksWith.includes(word)) ? [] : checksWith.slice(0, 1);
  return [
    program,
    ...flag,
    ...kept.map((word, at) => (at === 0 && word === 'fmt' ? 'check' : word)),
  ];
}
