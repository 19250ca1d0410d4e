// Shows which tools a project runs in its CI, commit hooks and task files.
import type { Part } from './part.ts';

export const WORKFLOWS = '.github/workflows';
const AUTOMATION_FILES = [
  ...['.gitlab-ci.yml', '.circleci/config.yml', '.pre-commit-config.yaml'],
  ...['Makefile', 'justfile', 'tox.ini'],
];
/** A comment, or a line such as `pip install mypy` or `rustup component add clippy`. */
const RUNS_NO_TOOL = /^\s*#|\binstall\b|\bcomponents?\b/;

/** The lines of such files that may run a tool, from a part's folder and the folders above it. */
export function automationOf(part: Part): string {
  return part.upwards
    .map((each) => each.textOfAll([...each.filesIn(WORKFLOWS), ...AUTOMATION_FILES]))
    .flatMap((text) => text.split('\n'))
    .filter((line) => !RUNS_NO_TOOL.test(line))
    .join('\n');
}
