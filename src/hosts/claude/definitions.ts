// Finds and reads agent and skill files, the way that the host resolves their names.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { tokensIn, type PreloadedSkill } from '../../contract/token.ts';
import { PLUGIN_ROOT } from '../../system/plugin-root.ts';
import { splitFrontMatter, type Document } from '../../text/front-matter.ts';
import { readJsonFile } from '../../text/json.ts';
import { readTextFile } from '../../text/read-text.ts';
import { mendYaml } from '../../text/yaml-mending/mend.ts';
import type { YamlValue } from '../../text/yaml.ts';

/** A folder that has `agents/` and `skills/` in it: a plugin, or a `.claude`. */
export interface Home {
  folder: string;
  /** The plugin's name, which prefixes its agents and skills, as in `returnslip:worker`. */
  plugin?: string;
}

export interface Definition extends Document {
  file: string;
  name: string;
  home: Home;
}

export interface Skill extends Definition, PreloadedSkill {
  /** The host skips a skill that the model may not invoke. */
  canPreload: boolean;
}

export function homeAt(folder: string): Home {
  const manifest = path.join(folder, '.claude-plugin', 'plugin.json');
  const name = readJsonFile<{ name: unknown }>(manifest)?.name;
  return typeof name === 'string' ? { folder, plugin: name } : { folder };
}

/** Where names are looked up, in order: the project shadows the user, who shadows plugins. */
export function knownHomes(project: string, ...nearby: Home[]): Home[] {
  const user = process.env.CLAUDE_CONFIG_DIR ?? path.join(homedir(), '.claude');
  type Installed = { plugins?: Record<string, { installPath?: string }[]> };
  const installed = readJsonFile<Installed>(path.join(user, 'plugins', 'installed_plugins.json'));
  const plugins = Object.values(installed?.plugins ?? {})
    .flat()
    .flatMap(({ installPath }) => (installPath ? homeAt(installPath) : []));
  return [
    { folder: path.join(project, '.claude') },
    { folder: user },
    ...nearby,
    homeAt(PLUGIN_ROOT),
    ...plugins,
  ];
}

export function readAgent(file: string, home = homeOfAgent(file)): Definition {
  const document = readDocument(file, 'the agent');
  const { name } = document.fields;
  return {
    ...document,
    file,
    home,
    name: typeof name === 'string' ? name : path.basename(file, '.md'),
  };
}

export function agentFilesIn({ folder }: Home): string[] {
  const agents = path.join(folder, 'agents');
  const names = existsSync(agents)
    ? readdirSync(agents, { recursive: true, encoding: 'utf8' })
    : [];
  return names
    .filter((name) => name.endsWith('.md'))
    .sort()
    .map((name) => path.join(agents, name));
}

export function findAgent(type: string, homes: Home[]): Definition | undefined {
  const [plugin, name] = splitName(type);
  for (const home of homes.filter((each) => each.plugin === plugin)) {
    for (const file of agentFilesIn(home)) {
      try {
        const agent = readAgent(file, home);
        if (agent.name === name) return agent;
      } catch {
        // One unreadable file does not hide the others. `returnslip lint` names it.
      }
    }
  }
  return undefined;
}

export function skillsIn(home: Home): Skill[] {
  const folder = path.join(home.folder, 'skills');
  return (existsSync(folder) ? readdirSync(folder).sort() : []).flatMap(
    (name) => readSkill(home, name) ?? [],
  );
}

export function findSkill(reference: string, homes: Home[]): Skill | undefined {
  const [plugin, name] = splitName(reference);
  for (const home of homes.filter((each) => plugin === undefined || each.plugin === plugin)) {
    const skill =
      readSkill(home, name) ?? skillsIn(home).find(({ fields }) => fields.name === name);
    if (skill) return skill;
  }
  return undefined;
}

/** Front matter takes a list either as YAML or as text with commas. */
export function listOf(value: YamlValue | undefined): string[] {
  const items = typeof value === 'string' ? value.split(',') : value;
  if (!Array.isArray(items)) return [];
  return items.flatMap((item) => (typeof item === 'string' && item.trim() ? item.trim() : []));
}

function readSkill(home: Home, name: string): Skill | undefined {
  const file = path.join(home.folder, 'skills', name, 'SKILL.md');
  if (!existsSync(file)) return undefined;
  const document = readDocument(file, 'the skill');
  const disabled = document.fields['disable-model-invocation'];
  return {
    ...document,
    file,
    name,
    home,
    tokens: tokensIn(document.body),
    isContract: home.plugin === 'returnslip' && name === 'report',
    canPreload: typeof disabled !== 'string' || disabled.toLowerCase() !== 'true',
  };
}

/** The host accepts a description with an unquoted colon, so it is mended here too. */
function readDocument(file: string, what: string): Document {
  return splitFrontMatter(readTextFile(file, what), mendYaml);
}

function homeOfAgent(file: string): Home {
  const parts = path.resolve(file).split(path.sep);
  const agents = parts.lastIndexOf('agents');
  return homeAt(agents > 0 ? parts.slice(0, agents).join(path.sep) : path.dirname(file));
}

function splitName(reference: string): [plugin: string | undefined, name: string] {
  const parts = reference.split(':');
  return [parts.length > 1 ? parts[0] : undefined, parts.at(-1)!];
}
