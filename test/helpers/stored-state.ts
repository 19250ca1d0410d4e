import { CONFIG, Project } from './project.ts';

/** The repository that test/fixtures/stored/ was recorded in. Its dates fix its commit's id. */
export function recordedProject() {
  const project = new Project(null);
  project.write('app.js', 'one\n');
  project.write('notes.md', 'committed\n');
  project.write(CONFIG, 'checks: {test: test -f new.js}\n');
  project.sh(`export GIT_AUTHOR_DATE=2026-01-01T00:00Z GIT_COMMITTER_DATE=2026-01-01T00:00Z
    git add -A; git commit -qm start`);
  project.write('notes.md', 'committed\nand uncommitted\n');
  return project;
}
