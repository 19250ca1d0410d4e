// What a project's CI, commit hooks and task files run.
import type { Part } from './proposer.ts';

export const WORKFLOWS = '.github/workflows';
const FILES = [
  ...['.gitlab-ci.yml', '.circleci/config.yml', '.pre-commit-config.yaml'],
  ...['Makefile', 'justfile', 'tox.ini'],
];

/** The lines of those files, in a part and above it, less comments and lines that only install. */
export function automationOf(part: Part): string {
  return part.upwards
    .flatMap((each) => [...each.filesIn(WORKFLOWS), ...FILES].map((file) => each.text(file)))
    .flatMap((text) => text.split('\n'))
    .filter((line) => !/^\s*#|\binstall\b|\bcomponents?\b/.test(line))
    .join('\n');
}
