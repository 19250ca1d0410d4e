import { statSync } from 'node:fs';
import path from 'node:path';
import { ReturnslipError } from '../../contract/errors.ts';
import {
  agentFilesIn,
  findSkill,
  homeAt,
  knownHomes,
  listOf,
  readAgent,
  skillsIn,
} from './definitions.ts';
import { lintAgent, lintSkill, type Fault } from './lint-rules.ts';

interface LintFinding extends Fault {
  file: string;
}

interface LintResult {
  agents: number;
  skills: number;
  findings: LintFinding[];
}

/** Lints a plugin, a project with a `.claude` folder, or that folder or its `agents`. */
export function lint(given: string): LintResult {
  if (!statSync(given, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ReturnslipError('input', `${given} is not a folder. Name a plugin or a project.`);
  }
  const folder = path.resolve(given, path.basename(path.resolve(given)) === 'agents' ? '..' : '.');
  const linted = [homeAt(folder), { folder: path.join(folder, '.claude') }];
  const project = path.basename(folder) === '.claude' ? path.dirname(folder) : folder;
  const homes = knownHomes(project, ...linted);
  const agents = linted.flatMap((home) => agentFilesIn(home).map((file) => readAgent(file, home)));
  const skills = linted.flatMap(skillsIn);
  if (!agents.length && !skills.length) {
    throw new ReturnslipError(
      'input',
      `${given} has no agents or skills. Name a plugin or a project that has.`,
    );
  }

  const preloaded = agents.flatMap(({ fields }) =>
    listOf(fields.skills).flatMap((name) => findSkill(name, homes) ?? []),
  );
  const known = [
    ...new Map([...skills, ...preloaded].map((skill) => [skill.file, skill])).values(),
  ];
  const findings = [
    ...agents.flatMap((agent) =>
      [...lintAgent(agent, homes, known)].map((fault) => ({ ...fault, file: agent.file })),
    ),
    ...skills.flatMap((skill) =>
      [...lintSkill(skill, known)].map((fault) => ({ ...fault, file: skill.file })),
    ),
  ];
  return { agents: agents.length, skills: skills.length, findings };
}
