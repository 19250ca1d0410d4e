// What the runs in fresh checkouts cost, beyond the user's own suite.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { RETURNSLIP } from '../scripts/scratch-repository.ts';
import { medians, perform, printHeading, printRow, type Step, type Subject } from './measure.ts';
import { letFilesAge, Workload } from './workload.ts';

const PACKAGES = 1000;
const FILES_IN_PACKAGE = 30;
const COPY_AND_REMOVE: Step = ['sh', '-c', 'cp -a node_modules ../copy && rm -r ../copy'];

export async function measureCheckouts(): Promise<void> {
  printHeading('Grade with the old tests', 'Time', '`cp -a` and `rm`', 'Ratio');
  const workload = await new Workload().fill(200);
  try {
    workload.write('.git/info/exclude', 'node_modules/\n');
    for (let n = 0; n < PACKAGES * FILES_IN_PACKAGE; n++) {
      const folder = `node_modules/p${n % PACKAGES}/${n < 5 * PACKAGES ? '' : 'lib/'}`;
      workload.write(`${folder}f${n}.js`, `// ${n}\n`.repeat(300));
    }
    await letFilesAge();
    for (const reuse of [false, true]) {
      workload.write('add.test.js', "test('adds', () => {\n  assert.equal(add(1, 2), 3);\n});\n");
      workload.configure({ checks: { test: { run: 'true', reuse } } });
      const later = changingATest(workload, 'add.test.js');
      const prepare = (): void => {
        later.prepare?.();
        workload.run(process.execPath, RETURNSLIP, 'prune');
      };
      const floor = { repository: workload, steps: [COPY_AND_REMOVE] };
      const [base = 0, ...times] = medians([floor, { ...later, prepare }, later], 5);
      for (const [at, time] of times.entries()) {
        const name = `${['The first', 'A later one'][at]}${reuse ? '' : ', with `reuse: false`'}`;
        printRow(name, `${time.toFixed(0)} ms`, `${base.toFixed(0)} ms`, (time / base).toFixed(2));
      }
    }
  } finally {
    workload.remove();
  }
}

/** `project` is a repository whose packages are installed, and whose `npm test` passes. */
export function measureShare(project: string): void {
  printHeading('Grade with the old tests', 'Time', 'In the suite', 'Runs', 'Our share');
  const workload = new Workload();
  try {
    workload.run('git', 'pull', '--quiet', project, 'HEAD');
    workload.run('cp', '-a', path.join(project, 'node_modules'), '.');
    const marks = path.join(workload.home, 'marks');
    const mark = `mktemp ${marks}/XXXXXX`;
    workload.configure({ checks: { test: `${mark} && npm test && ${mark}` } });
    const [file = ''] = workload.run('git', 'ls-files', '*.test.js', '*.test.ts').split('\n');
    const grading = changingATest(workload, file);
    for (const name of ['The first', 'A later one']) {
      mkdirSync(marks);
      const time = perform(grading);
      const times = readdirSync(marks)
        .map((each) => statSync(path.join(marks, each)).mtimeMs)
        .sort((a, b) => a - b);
      const suite = times.reduce((sum, each, at) => sum + (at % 2 ? each : -each), 0);
      const seconds = [time, suite].map((each) => `${(each / 1000).toFixed(1)} s`);
      printRow(name, ...seconds, times.length / 2, `${(100 * (1 - suite / time)).toFixed(0)}%`);
      rmSync(marks, { recursive: true });
    }
  } finally {
    workload.remove();
  }
}

/** Each grade is of a new dispatch, so that no stored pass spares it a run. */
function changingATest(workload: Workload, file: string): Subject {
  const text = readFileSync(path.join(workload.root, file), 'utf8');
  const changed = text.replace(/^\s*(?:test|it)\(.*=> \{\n/m, '$&  void 0;\n');
  const [source = ''] = workload.run('git', 'ls-files', 'src/*.[jt]s', 'lib/*.[jt]s').split('\n');
  const subject = workload.running();
  subject.prepare = () => {
    workload.run('git', 'checkout', '--quiet', '.');
    workload.work(0).append(source, '// more\n');
    workload.write(file, changed);
    workload.edited = [file, source];
    subject.steps.splice(0, 1, ...workload.grading({ gate: 'pass' }).steps);
  };
  return subject;
}
