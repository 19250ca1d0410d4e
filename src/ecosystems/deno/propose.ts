import { commandsIn } from '../../system/shell-syntax.ts';
import { parseJsonObject } from '../../text/json.ts';
import type { Part, ProposedCheck, Proposer } from '../proposer.ts';

const MANIFESTS = ['deno.json', 'deno.jsonc'];
/** Each matches a string too, so that what is inside one stays. */
const COMMENT = /("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g;
const LAST_COMMA = /("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])/g;

interface Task {
  command?: string;
  dependencies?: string[];
}

export const proposer: Proposer = {
  knows: ['deno'],
  manifests: MANIFESTS,

  checksOf(part, parts) {
    const isMember = parts.some(
      (top) => part.isInside(top) && /"workspace"\s*:/.test(settingsOf(top)),
    );
    // With scripts in `package.json`, Deno is only one of the places where a library runs.
    if (isMember || /"test"\s*:/.test(part.text('package.json'))) return [];
    const tasks = tasksOf(part);
    const fit = [...tasks].filter(([, command]) => isFit(command, tasks));
    const test: ProposedCheck = fit.some(([name]) => name === 'test')
      ? { name: 'deno-test', run: 'deno task test' }
      : {
          name: 'deno-test',
          run: `deno test ${permissionsIn(tasks.get('test'))}--permit-no-files`,
        };
    const checks = [test];
    let done = test.run === 'deno task test' ? spelledOut(tasks.get('test')!, tasks) : '';
    for (const verb of ['check', 'lint', 'fmt']) {
      const runs = (command: string): boolean => new RegExp(`\\bdeno ${verb}\\b`).test(command);
      if (runs(done)) continue;
      const [name, command = ''] = fit.find(([, each]) => runs(each) && onlyAnalyses(each)) ?? [];
      // A project that never names a tool may never have passed it.
      const isUsed = runs([...tasks.values()].join('\n')) || settingsOf(part).includes(`"${verb}"`);
      if (name) checks.push({ name: `deno-${verb}`, run: `deno task ${name}` });
      else if (isUsed) {
        checks.push({
          name: `deno-${verb}`,
          run: `deno ${verb}${verb === 'fmt' ? ' --check' : ''}`,
        });
      }
      done += `\n${command}`;
    }
    return checks;
  },
};

function settingsOf(part: Part): string {
  return MANIFESTS.map((file) => part.text(file)).join('');
}

/** A task is a command, or an object with one and with the tasks that run first. */
function tasksOf(part: Part): Map<string, string> {
  const json = settingsOf(part).replace(COMMENT, '$1').replace(LAST_COMMA, '$1');
  const { tasks } = parseJsonObject<{ tasks: Record<string, string | Task | null> }>(json) ?? {};
  const commandOf = ({ command = '', dependencies = [] }: Task): string =>
    [...dependencies.map((name) => `deno task ${name}`), command].join(' && ');
  return new Map(
    Object.entries(tasks ?? {})
      .filter(([name]) => /^\w[\w:.-]*$/.test(name))
      .map(([name, task]) => [name, typeof task === 'string' ? task : commandOf(task ?? {})]),
  );
}

function spelledOut(command: string, tasks: Map<string, string>, depth = 5): string {
  if (depth === 0) return command;
  return command.replace(/deno task ([\w:.-]+)/g, (call, name: string) =>
    spelledOut(tasks.get(name) ?? call, tasks, depth - 1),
  );
}

function isFit(command: string, tasks: Map<string, string>): boolean {
  return !/--(?:watch|fix|update)\b|\bdeno fmt\b(?![^&|;]*--check)/.test(
    spelledOut(command, tasks),
  );
}

/** A task that checks the types may go on to deploy. */
function onlyAnalyses(command: string): boolean {
  return commandsIn(command).every((words) => /^deno (?:check|lint|fmt)\b/.test(words.join(' ')));
}

/** Tests get no permission that the project does not give them itself. */
function permissionsIn(command = ''): string {
  return (command.match(/(?<= )(?:-A|--allow-[\w=,./:-]+|--unstable[\w-]*)(?= |$)/g) ?? [])
    .map((flag) => `${flag} `)
    .join('');
}
