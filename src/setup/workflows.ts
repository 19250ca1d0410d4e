// The shell steps that a project's CI runs for a push or a pull request, on GitHub or GitLab.
import { WORKFLOWS } from '../ecosystems/automation.ts';
import type { Part } from '../ecosystems/part.ts';
import { isYamlMap, parseYaml, type YamlMap, type YamlValue } from '../text/yaml.ts';

interface CiStep {
  script: string;
  /** From the root. */
  folder: string;
}

const EVENTS_OF_CHANGES = ['push', 'pull_request', 'merge_group', 'workflow_call'];
const PUBLISHES = /release|publish|deploy/i;

/** A file that cannot be parsed gives no steps. */
export function ciSteps(root: Part): CiStep[] {
  const workflows = root.filesIn(WORKFLOWS).filter((name) => /\.ya?ml$/.test(name));
  return [
    ...workflows
      .filter((name) => !PUBLISHES.test(name))
      .flatMap((name) => githubSteps(read(root, name))),
    ...jobsIn(read(root, '.gitlab-ci.yml')).flatMap(({ script = [] }) =>
      [script].flat().flatMap((line) => stepOf(line)),
    ),
  ];
}

function githubSteps({ on = '', jobs }: YamlMap): CiStep[] {
  const events = isYamlMap(on) ? Object.keys(on) : [on].flat();
  if (!EVENTS_OF_CHANGES.some((each) => events.includes(each))) return [];
  return jobsIn(mapOf(jobs)).flatMap(({ steps = [], defaults }) => {
    const defaultFolder = mapOf(mapOf(defaults).run)['working-directory'];
    return [steps]
      .flat()
      .map(mapOf)
      .flatMap((step) => stepOf(step.run, step['working-directory'] ?? defaultFolder));
  });
}

function jobsIn(jobs: YamlMap): YamlMap[] {
  return Object.entries(jobs)
    .filter(([name]) => !PUBLISHES.test(name))
    .map(([, job]) => mapOf(job));
}

function stepOf(script?: YamlValue, folder: YamlValue = '.'): CiStep | [] {
  if (typeof script !== 'string') return [];
  // No shell can parse GitHub's `${{ matrix.os }}`.
  const parsable = script.replace(
    /\$\{\{\s*(.*?)\s*\}\}/g,
    (_, name: string) => `$${name.replace(/\W+/g, '_')}`,
  );
  return { script: parsable, folder: typeof folder === 'string' ? folder : '.' };
}

function read(root: Part, file: string): YamlMap {
  const result = parseYaml(root.text(file));
  return 'value' in result ? mapOf(result.value) : {};
}

function mapOf(value?: YamlValue): YamlMap {
  return isYamlMap(value) ? value : {};
}
