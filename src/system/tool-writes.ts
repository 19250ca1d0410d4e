// The files that formatters and package managers write, going by their arguments.
import { Arguments } from './command-line.ts';

interface Formatter {
  /** The words that start it. */
  command: RegExp;
  /** It writes only with one of these. If there are none, it writes unless it only checks. */
  writesWith?: string[];
}

const FORMATTERS: Formatter[] = [
  { command: /^(?:gofmt|goimports|gofumpt|shfmt) /, writesWith: ['-w'] },
  { command: /^prettier /, writesWith: ['-w', '--write'] },
  { command: /^(?:eslint|stylelint|ruff check) /, writesWith: ['--fix'] },
  { command: /^biome (?:check|format|lint) /, writesWith: ['--write', '--fix'] },
  { command: /^(?:clang-format|autopep8|yapf) /, writesWith: ['-i', '--in-place'] },
  { command: /^(?:black|isort|rustfmt|ruff format|deno fmt) / },
];
const ONLY_CHECKS = ['--check', '--check-only', '--diff', '--dry-run', '--help', '--emit'];
const NAMES_SETTINGS = [
  ...['--config', '--config-path', '--ignore-path', '--plugin', '--parser', '--ext', '-c'],
  ...['--exclude', '--ignore-pattern', '--settings-path', '--stdin-filepath', '--style', '-r'],
];
/** What starts an installed tool, as in `npx prettier` and `python -m black`. */
const LAUNCHER =
  /^(?:(?:npx|bunx|uvx)(?: --?[\w-]+)*|(?:pnpm|npm|yarn) exec|(?:uv|poetry) run|python[\d.]* -m|pnpm|yarn) /;

/** Each surely writes these files of the folder that it runs in. A lockfile may lie higher up. */
const PACKAGE_CHANGES: [RegExp, string[]][] = [
  [
    /^npm (?:install|i|add|uninstall|remove|rm) .*(?<= )[\w@]/,
    ['package.json', 'package-lock.json'],
  ],
  [/^pnpm (?:add|remove|rm) /, ['package.json', 'pnpm-lock.yaml']],
  [/^yarn (?:add|remove) /, ['package.json', 'yarn.lock']],
  [/^bun (?:add|remove|rm) /, ['package.json', 'bun.lock']],
  [/^go (?:get|mod tidy) /, ['go.mod', 'go.sum']],
  [/^cargo (?:add|remove|rm) /, ['Cargo.toml', 'Cargo.lock']],
  [/^uv (?:add|remove) /, ['pyproject.toml', 'uv.lock']],
  [/^poetry (?:add|remove) /, ['pyproject.toml', 'poetry.lock']],
];
/** With one of these, it writes nothing or writes elsewhere. */
const ELSEWHERE =
  / (?:-[gwCFpn]|--(?:global|no-save|dry-run|prefix|workspace|filter|cwd|dir|package|manifest-path|project|script|help))[ =]/;

/** A folder or a glob is left out, as most of the files in it stay as they are. */
export function filesWrittenByTool(words: string[]): string[] {
  const line = `${words.join(' ')} `.replace(/^\S*\/(?=[^/\s]+ )/, '');
  const changed = PACKAGE_CHANGES.find(([command]) => command.test(line))?.[1];
  if (changed) return ELSEWHERE.test(line) ? [] : changed;

  const [launcher = ''] = LAUNCHER.exec(line) ?? [];
  for (const { command, writesWith } of FORMATTERS) {
    const [start] = command.exec(line.slice(launcher.length)) ?? [];
    if (!start) continue;
    const args = new Arguments(
      words.slice(`${launcher}${start}`.split(' ').length - 1),
      NAMES_SETTINGS,
    );
    const writes = !args.has(...ONLY_CHECKS) && (!writesWith || args.has(...writesWith));
    return writes ? args.operands.filter((name) => /^[^*?{]*\w\.[a-z]\w*$/i.test(name)) : [];
  }
  return [];
}
