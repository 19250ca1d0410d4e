// For tests of the code that writes the user's files.
import fs from 'node:fs';
import path from 'node:path';
import { finish, withEngine } from './jobs.ts';
import { temporaryIn, withPlainCommands } from './platform.ts';
import { ROOT } from './project.ts';

/** Each file and link of the worktree, with its permissions and content. */
export function filesOf({ root }, folder = '') {
  return Object.fromEntries(
    fs.readdirSync(`${root}/${folder}`, { withFileTypes: true }).flatMap((entry) => {
      const name = folder + entry.name;
      const file = `${root}/${name}`;
      if (name === '.git') return [];
      if (entry.isDirectory()) return Object.entries(filesOf({ root }, `${name}/`));
      if (entry.isSymbolicLink()) return [[name, `link ${fs.readlinkSync(file)}`]];
      const permissions = (fs.statSync(file).mode & 0o777).toString(8);
      return [[name, `${permissions} ${fs.readFileSync(file, 'latin1')}`]];
    }),
  );
}

export const undoIn = (text) =>
  /^To undo this: returnslip restore (\w+)$/m.exec(withPlainCommands(text))?.[1];

/** A project with a job that has run `script`. What `prepare` makes is committed first. */
export async function withJob(script, claims, prepare) {
  const project = withEngine({ worker: [script, claims] });
  if (prepare) project.sh(`${prepare}; git add -A; git commit -qm prepared`);
  const { job_id: id } = await finish(project);
  return { project, apply: ['jobs', 'apply', id, '--force'], id };
}

/** Runs the command line with a fault of fault.cjs, and lists the steps that it took. */
export function runWithFault(project, args, fault) {
  const log = `${project.dir}/steps`;
  const env = {
    ...process.env,
    NODE_OPTIONS: `--require "${ROOT}/test/helpers/fault.cjs"`,
    ...temporaryIn(project.dir),
    FAULT: fault,
    FAULT_ROOT: path.resolve(project.root),
    FAULT_LOG: log,
  };
  const run = project.run('returnslip', args, { env });
  return { ...run, steps: project.read(log).trimEnd().split('\n') };
}
