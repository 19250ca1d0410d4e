// A Bash script that writes the same files as a PowerShell one. It is only read, and never run.
import { posix } from 'node:path';
import type { Step } from '../contract/agent.ts';
import { isKnown, UNKNOWN } from './command-line.ts';
import { powerShellCommands } from './powershell-syntax.ts';
import type { PowerShellCommand, PowerShellWord } from './powershell-syntax.ts';

/** Each cmdlet with its aliases, and the program that does the same to its files. */
const CMDLETS: [RegExp, string][] = [
  [/^(?:remove-item|ri|rm|del|erase|rd|rmdir)$/, 'rm'],
  [/^(?:(?:set|add|clear)-content|ac|clc|out-file|tee-object|tee)$/, 'tee'],
  [/^(?:new-item|ni)$/, 'touch'],
  [/^(?:copy-item|cpi|cp|copy)$/, 'cp'],
  [/^(?:move-item|mi|mv|move)$/, 'mv'],
  [/^(?:rename-item|rni|ren)$/, 'rename'],
  [/^(?:get-content|gc|cat|type)$/, 'cat'],
  [/^(?:(?:set|push|pop)-location|sl|cd|chdir|pushd|popd)$/, 'cd'],
];
const ONLY_READS =
  /^(?:get-(?:childitem|item|location)|gci|dir|(?:test|resolve)-path|(?:select|sort|measure)-object|select|write-(?:host|output)|out-(?:null|string)|format-(?:list|table))$/;

/** A parameter may be cut short, as `-r` is for `-Recurse`. Any but a switch takes a value. */
const SWITCHES =
  'recurse force whatif confirm verbose passthru append nonewline noclobber raw'.split(' ');
const WITH_VALUES =
  'path literalpath filepath destination newname name itemtype type pattern first'.split(' ');
/** With one of these, a cmdlet may leave some of its paths alone. */
const NARROWING = ['include', 'exclude', 'filter', 'whatif'];
const PARAMETERS = [...WITH_VALUES, ...SWITCHES, ...NARROWING];

/** A step's command as Bash, whichever shell it was written for. */
export function bashOf({ input, shell }: Pick<Step, 'input' | 'shell'>): string {
  if (shell !== 'PowerShell') return input;
  const script = powerShellCommands(input).map(asBash).join(' ');
  // Bash refuses a last `&&` or `|` with nothing after it.
  return script.endsWith(';') ? script.slice(0, -1) : `${script} true`;
}

function asBash(command: PowerShellCommand): string {
  const outputs = command.outputs.map((file) => `> ${quoted(file)}`);
  return [...wordsOf(command).map(quoted), ...outputs, command.end].join(' ');
}

function quoted(word: string): string {
  return isKnown(word) && !word.includes('\n') ? `'${word.replaceAll("'", `'\\''`)}'` : '$unknown';
}

function wordsOf({ words: [first, ...rest], isConditional }: PowerShellCommand): string[] {
  const name = first!.values[0]!.toLowerCase();
  // A string in a command's place is only printed.
  if (first!.isQuoted) return ['true'];
  const filter = filterAs(name, rest);
  if (filter) return filter;
  if (ONLY_READS.test(name)) return ['true'];
  const program = CMDLETS.find(([names]) => names.test(name))?.[1];
  if (!program) {
    const args = rest.map(({ values }) => values.join(','));
    return [name.replace(/\.(?:exe|cmd)$/, ''), ...args];
  }
  if (program === 'cd' && isConditional) return ['cd', UNKNOWN];
  return cmdletAs(program, rest);
}

/** The cmdlets that can hide a failure in a test run's output. */
function filterAs(name: string, words: PowerShellWord[]): string[] | undefined {
  const { named, positional } = parametersIn(words);
  if (/^(?:select-string|sls)$/.test(name)) {
    return ['grep', '--', (named.get('pattern') ?? positional[0] ?? []).join('|')];
  }
  const [count] = /^select(?:-object)?$/.test(name) ? (named.get('first') ?? []) : [];
  return count === undefined ? undefined : ['head', '-n', count];
}

function cmdletAs(program: string, words: PowerShellWord[]): string[] {
  const { named, positional } = parametersIn(words);
  const given = named.get('path') ?? named.get('filepath');
  const paths = named.get('literalpath') ?? (given ?? positional.shift() ?? []).map(unlessPattern);
  const [target = UNKNOWN] =
    named.get('destination') ?? named.get('newname') ?? positional[0] ?? [];
  if (NARROWING.some((name) => named.has(name))) return [program, UNKNOWN];

  switch (program) {
    case 'cp':
    case 'mv':
      return [program, '--', ...paths, target];
    case 'rename': {
      const [file = UNKNOWN] = paths;
      const renamed = `${posix.dirname(file)}/${posix.basename(target)}`;
      return isKnown(file) ? ['mv', '-T', '--', file, renamed] : [UNKNOWN];
    }
    case 'touch': {
      const [kind = 'file'] = named.get('itemtype') ?? named.get('type') ?? [];
      const [name] = named.get('name') ?? [];
      const files = name ? (paths.length ? paths : ['.']).map((at) => `${at}/${name}`) : paths;
      return /^f/i.test(kind) ? ['touch', '--', ...files] : [UNKNOWN];
    }
    default:
      return [program, '--', ...paths];
  }
}

/** Brackets are wildcards even in quotes, and `Env:CI` is no file. */
function unlessPattern(name: string): string {
  return /[*?[]|^\w{2,}:/.test(name) ? UNKNOWN : name;
}

function parametersIn(words: PowerShellWord[]): {
  named: Map<string, string[]>;
  positional: string[][];
} {
  const named = new Map<string, string[]>();
  const positional: string[][] = [];
  for (let next = 0; next < words.length; next++) {
    const { values, isQuoted } = words[next]!;
    const [, start, attached] = (!isQuoted && /^-([a-z]+)(?::(.+)|:?)$/i.exec(values[0]!)) || [];
    if (!start) {
      positional.push(values);
      continue;
    }
    const name = PARAMETERS.find((each) => each.startsWith(start.toLowerCase())) ?? start;
    if (attached) named.set(name, [attached, ...values.slice(1)]);
    else if (SWITCHES.includes(name)) named.set(name, []);
    else {
      next++;
      named.set(name, words[next]?.values ?? []);
    }
  }
  return { named, positional };
}
