import { commandsIn } from '../../system/shell-syntax.ts';
import { parseJsonObject } from '../../text/json.ts';
import type { Part } from '../part.ts';
import type { ProposedCheck, Proposer } from '../proposer.ts';

const MANIFESTS = ['deno.json', 'deno.jsonc'];
/** These turn JSONC into JSON. Each also matches a whole string, in a group, so as to keep it. */
const COMMENT = /("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g;
const LAST_COMMA = /("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])/g;

/** The command of each task, by the task's name. */
type Tasks = Map<string, string>;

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
    const testTask = tasks.get('test');
    const usesTask = testTask !== undefined && isFit(testTask, tasks);
    const run = usesTask
      ? 'deno task test'
      : `deno test ${permissionsIn(testTask)}--permit-no-files`;
    const runByTests = usesTask ? spelledOut(testTask, tasks) : '';
    return [{ name: 'deno-test', run }, ...analysesOf(part, tasks, runByTests)];
  },
};

function* analysesOf(part: Part, tasks: Tasks, runByTests: string): Iterable<ProposedCheck> {
  const analysing = [...tasks].filter(
    ([, command]) => isFit(command, tasks) && onlyAnalyses(command),
  );
  const proposedCommands = [runByTests];
  for (const tool of ['check', 'lint', 'fmt']) {
    const runsTool = (command: string): boolean => new RegExp(`\\bdeno ${tool}\\b`).test(command);
    if (proposedCommands.some(runsTool)) continue;
    const name = `deno-${tool}`;
    const [task, command = ''] = analysing.find(([, each]) => runsTool(each)) ?? [];
    // A project that never names a tool may never have passed it.
    const isUsed = [...tasks.values()].some(runsTool) || settingsOf(part).includes(`"${tool}"`);
    if (task) yield { name, run: `deno task ${task}` };
    else if (isUsed) yield { name, run: tool === 'fmt' ? 'deno fmt --check' : `deno ${tool}` };
    proposedCommands.push(command);
  }
}

function settingsOf(part: Part): string {
  return part.textOfAll(MANIFESTS);
}

/** A task is a command, or an object with one and with the tasks that run first. */
function tasksOf(part: Part): Tasks {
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

/** A command with each `deno task NAME` replaced by that task's command. */
function spelledOut(command: string, tasks: Tasks, depth = 5): string {
  if (depth === 0) return command;
  return command.replace(/deno task ([\w:.-]+)/g, (call, name: string) =>
    spelledOut(tasks.get(name) ?? call, tasks, depth - 1),
  );
}

/** A check has to end, and must not rewrite the work. */
function isFit(command: string, tasks: Tasks): boolean {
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
