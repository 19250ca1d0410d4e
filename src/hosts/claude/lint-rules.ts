// Finds the mistakes in agent and skill files that the host passes over in silence.
import { unknownBriefKeys } from '../../settings/brief.ts';
import { suggest } from '../../text/suggest.ts';
import { findSkill, listOf, type Definition, type Home, type Skill } from './definitions.ts';
import { EDIT_TOOLS } from './tools.ts';

export interface Fault {
  code: string;
  severity: 'error' | 'warning';
  message: string;
}

const AGENT_KEYS = [
  ...['name', 'description', 'tools', 'disallowedTools', 'model', 'effort', 'maxTurns', 'skills'],
  ...['isolation', 'background', 'memory', 'color', 'initialPrompt', 'omitClaudeMd'],
  ...['autoCompactWindow', 'observer', 'observerMessage', 'return-extensions', 'return-role'],
];
const ROLES = ['worker', 'discovery', 'verifier'];
const NOT_IN_PLUGINS = ['hooks', 'permissionMode', 'mcpServers'];

const error = (code: string, message: string): Fault => ({ code, severity: 'error', message });
const warning = (code: string, message: string): Fault => ({ code, severity: 'warning', message });

export function* lintAgent(
  agent: Definition,
  homes: Home[],
  known: Skill[],
): Iterable<Fault, void, void> {
  const { fields, body, problem } = agent;
  if (problem) {
    return yield error('front-matter', `the front matter is not valid YAML: ${problem}.`);
  }
  yield* lintPreloads(agent, homes);
  yield* lintReturnKeys(agent);
  yield* lintBriefs(body);
  for (const { name, tokens } of known) {
    if (tokens.some((token) => `${JSON.stringify(fields)}${body}`.includes(token))) {
      yield error(
        'token-leaked',
        `it holds the token of the skill ${name}, so an echo proves nothing. Remove it.`,
      );
    }
  }
  yield* lintVerifierTools(agent);
  yield* lintIgnoredKeys(agent);
}

function* lintReturnKeys({ fields }: Definition): Iterable<Fault, void, void> {
  const role = fields['return-role'] ?? 'worker';
  if (!ROLES.some((each) => each === role)) {
    yield error('key-ignored', `return-role must be ${ROLES.join(' or ')}.`);
  }
  const extensions = fields['return-extensions'] ?? [];
  const names = typeof extensions === 'string' ? listOf(extensions) : extensions;
  const isKeyName = (name: unknown): boolean =>
    typeof name === 'string' && /^(?:[\w.-]+|\*)$/.test(name);
  if (!Array.isArray(names) || !names.every(isKeyName)) {
    yield error(
      'key-ignored',
      'return-extensions must be a list of key names, as in [ticket, risk].',
    );
  }
}

function* lintVerifierTools({ name, fields }: Definition): Iterable<Fault, void, void> {
  const isVerifier =
    /verifier|(?:^|-)verify(?:-|$)/i.test(name) || fields['return-role'] === 'verifier';
  if (!isVerifier) return;
  const [granted, denied] = [listOf(fields.tools), listOf(fields.disallowedTools)];
  const inherited = EDIT_TOOLS.filter((tool) => tool !== 'MultiEdit');
  const editing = (granted.length && !granted.includes('*') ? granted : inherited)
    .map((tool) => tool.replace(/\(.*/, ''))
    .filter((tool) => EDIT_TOOLS.includes(tool) && !denied.includes(tool));
  if (editing.length) {
    yield error(
      'verifier-can-edit',
      `a verifier writes nothing, but this one has ${editing.join(', ')}. List its tools without them.`,
    );
  }
}

function* lintIgnoredKeys({ fields, home }: Definition): Iterable<Fault, void, void> {
  for (const key of Object.keys(fields)) {
    if (NOT_IN_PLUGINS.includes(key)) {
      if (home.plugin) {
        yield error('key-ignored', `the host ignores ${key} in a plugin's agent. Remove it.`);
      }
    } else if (!AGENT_KEYS.includes(key)) {
      yield error('key-ignored', `the host ignores the key ${key}. ${suggest(key, AGENT_KEYS)}`);
    }
  }
}

function* lintPreloads(
  { fields, body, home }: Definition,
  homes: Home[],
): Iterable<Fault, void, void> {
  const skills: Skill[] = [];
  for (const name of listOf(fields.skills)) {
    const skill = findSkill(name, homes);
    if (!skill) {
      yield error(
        'skill-unresolved',
        `no skill is named ${name}, so the host skips it. Mend the name, or install its plugin.`,
      );
      continue;
    }
    skills.push(skill);
    if (!skill.canPreload) {
      yield error(
        'skill-not-preloadable',
        `the skill ${name} has disable-model-invocation: true, so the host skips it. Remove that key.`,
      );
    }
    if (home.plugin && skill.home.plugin && !name.includes(':')) {
      yield warning(
        'skill-shadowable',
        `a project's skill named ${name} would take its place. Write ${skill.home.plugin}:${name}.`,
      );
    }
  }
  const own = skills.filter(({ isContract }) => !isContract);
  if (own.length && !own.some(({ tokens }) => tokens.length)) {
    const usesContract = own.length < skills.length || body.includes('preload_token');
    const message = `nothing proves that the skill ${own[0]!.name} arrives. Give it a line: Preload token: \`NAME-RANDOM\``;
    yield (usesContract ? error : warning)('token-missing', message);
  }
}

export function* lintSkill(skill: Skill, known: Skill[]): Iterable<Fault, void, void> {
  if (skill.problem) {
    yield error('front-matter', `the front matter is not valid YAML: ${skill.problem}.`);
  }
  yield* lintBriefs(skill.body);
  const twin = known.find(
    ({ file, tokens }) =>
      file !== skill.file && tokens.some((token) => skill.tokens.includes(token)),
  );
  if (twin) {
    yield error('token-shared', `the skill ${twin.name} has the same token. Give each its own.`);
  }
}

/** A parent copies the example briefs, so an unknown key there has each of its dispatches refused. */
function lintBriefs(body: string): Fault[] {
  return unknownBriefKeys(body).map((problem) => error('brief-key', problem));
}
