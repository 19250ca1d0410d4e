// What a project's CI, commit hooks and task files run.
import type { Part } from './proposer.ts';

const WORKFLOWS = [
  ...['ci', 'CI', 'main', 'build', 'test', 'tests', 'check', 'checks', 'lint', 'linters'],
  ...['go', 'golangci-lint', 'rust', 'python', 'python-package', 'python-app', 'django'],
];
const FILES = [
  ...WORKFLOWS.flatMap((name) => ['yml', 'yaml'].map((end) => `.github/workflows/${name}.${end}`)),
  ...['.gitlab-ci.yml', '.circleci/config.yml', '.pre-commit-config.yaml'],
  ...['Makefile', 'justfile', 'tox.ini'],
];

/** The lines of those files, in a part and above it, less comments and lines that only install. */
export function automationOf(part: Part): string {
  return part.upwards
    .flatMap((each) => FILES.flatMap((file) => each.text(file).split('\n')))
    .filter((line) => !/^\s*#|\binstall\b|\bcomponents?\b/.test(line))
    .join('\n');
}
