// The traces that each host leaves in a project and in a process's environment. They are kept here
// because the layers below hosts/ have to tell them from the user's own.

interface HostTraces {
  /** The variables that it sets anew for each process, as the starts of their names. */
  variablePrefixes: string[];
  /** Other variables of its own, which lead to no data of the user's. */
  settings?: string[];
  /** The folder of a project in which it makes worktrees for agents. */
  worktrees?: string;
  /** Matches the paths of the notes that its agents may write whatever their brief says. */
  memory?: RegExp;
  /** Other files of a project that it writes by itself. */
  files?: string[];
  /** The folder that marks a plugin, whose `bin/` it adds to an agent's PATH. */
  pluginMark?: string;
}

const TRACES = {
  claude: {
    variablePrefixes: ['CLAUDE'],
    settings: ['ANTHROPIC_BASE_URL'],
    worktrees: '.claude/worktrees/',
    memory: /^\.claude\/agent-memory(?:-local)?\//,
    files: ['.claude/settings.local.json'],
    pluginMark: '.claude-plugin',
  },
  codex: { variablePrefixes: ['CODEX_'] },
} satisfies Record<string, HostTraces>;

export type HostName = keyof typeof TRACES;
export const HOST_NAMES = Object.keys(TRACES) as [HostName, ...HostName[]];

const all: HostTraces[] = Object.values(TRACES);

export const HOST_VARIABLE_PREFIXES = all.flatMap(({ variablePrefixes }) => variablePrefixes);
export const HOST_SETTINGS = all.flatMap(({ settings = [] }) => settings);
export const WORKTREE_FOLDERS = all.flatMap(({ worktrees }) => worktrees ?? []);
export const PLUGIN_MARKS = all.flatMap(({ pluginMark }) => pluginMark ?? []);

export function isAgentMemory(path: string): boolean {
  return all.some(({ memory }) => memory?.test(path));
}

/** Whether a host writes this path of a project by itself. */
export function isHostState(path: string): boolean {
  return (
    isAgentMemory(path) ||
    WORKTREE_FOLDERS.some((folder) => path.startsWith(folder)) ||
    all.some(({ files }) => files?.includes(path))
  );
}
