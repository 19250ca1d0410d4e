// What a grade costs when one of its inputs is ten times as large.
import { cpSync } from 'node:fs';
import { footprint, medians, printRow, type Subject } from './measure.ts';
import { Workload } from './workload.ts';

const MB = 1024 * 1024;

interface Growth {
  unit: string;
  small: number;
  prepare: (workload: Workload, size: number) => Subject;
}

const GROWTHS: Growth[] = [
  { unit: 'claimed files', small: 500, prepare: (workload, size) => workload.work(size).grading() },
  { unit: 'MB of transcript', small: 5, prepare: withTranscript },
  { unit: 'stored dispatches', small: 100, prepare: withDispatches },
  { unit: 'MB in an untracked file', small: 50, prepare: withUntrackedFile },
  { unit: 'MB of transcript on one line', small: 10, prepare: withOneLongRow },
  { unit: 'untracked files of 9 MB, each with a line added', small: 2, prepare: withDataFiles },
  { unit: 'uncommitted hunks', small: 500, prepare: withHunks },
  { unit: 'files in `node_modules`', small: 5000, prepare: withPackages },
  { unit: 'test results', small: 5000, prepare: withTestResults },
  { unit: 'cleared stashes', small: 50, prepare: withClearedStashes },
  { unit: 'deleted branches', small: 200, prepare: withDeletedBranches },
];

function withTranscript(workload: Workload, megabytes: number): Subject {
  const call = { type: 'tool_use', id: 't', name: 'Bash', input: { command: 'npm test > log' } };
  const result = { type: 'tool_result', tool_use_id: 't', content: 'ok 1 passes\n'.repeat(300) };
  const turn = [
    { type: 'assistant', cwd: workload.home, message: { content: [call] } },
    { type: 'user', message: { content: [result] } },
  ]
    .map((row) => `${JSON.stringify(row)}\n`)
    .join('');
  const file = workload.write('../agent.jsonl', turn.repeat((megabytes * MB) / turn.length));
  return workload.work(50).grading({}, '--transcript', file);
}

/** Copies of one that was graded before this one began. */
function withDispatches(workload: Workload, count: number): Subject {
  const [[program, ...args] = ['']] = workload.work(50).grading().steps;
  workload.run(program, ...args);
  const earlier = `${workload.root}/.git/returnslip/dispatches/${workload.dispatch}`;
  for (let n = 1; n < count; n++) cpSync(earlier, `${earlier}-${n}`, { recursive: true });
  return workload.work(50).grading();
}

function withUntrackedFile(workload: Workload, megabytes: number): Subject {
  const block = 'x'.repeat(MB);
  for (let n = 0; n < megabytes; n++) workload.append('data.bin', block);
  return workload.work(50).grading();
}

function withOneLongRow(workload: Workload, megabytes: number): Subject {
  const rows = ['Work.', 'x'.repeat(megabytes * MB)].map((content) =>
    JSON.stringify({ type: 'user', message: { content } }),
  );
  const file = workload.write('../agent.jsonl', rows.join('\n'));
  return workload.work(50).grading({}, '--transcript', file);
}

function withDataFiles(workload: Workload, count: number): Subject {
  const names = Array.from({ length: count }, (_, n) => `data${n}.csv`);
  for (const name of names) {
    const rows = Array.from({ length: 250_000 }, (_, n) => `row ${n},some text in ${name},ab\n`);
    workload.write(name, rows.join(''));
  }
  workload.files.unshift(...names);
  return workload.work(count).grading();
}

function withHunks(workload: Workload, count: number): Subject {
  const version = (value: number): string =>
    Array.from({ length: count * 4 }, (_, n) => `key${n}: ${n % 4 ? 0 : value}\n`).join('');
  workload.write(workload.files[0]!, version(1));
  workload.commit();
  workload.write(workload.files[0]!, version(2));
  return workload.work(50).grading();
}

function withPackages(workload: Workload, count: number): Subject {
  return workload.install(count).work(50).grading();
}

function withTestResults(workload: Workload, count: number): Subject {
  const results = Array.from(
    { length: count },
    (_, n) => `ok ${n + 1} - a cart holds ${n} items\n`,
  );
  const output = workload.write('../results.tap', `1..${count}\n${results.join('')}`);
  workload.configure({ checks: { test: { run: `cat ${output}`, reuse: false } } });
  return workload.work(50).grading({ gate: 'pass', counts: `tests_passed: ${count}` });
}

function withClearedStashes(workload: Workload, count: number): Subject {
  const names = addBranches(workload, count);
  // Far quicker than `git stash`, which reads every file each time.
  const store = 'for name; do git update-ref --create-reflog -m "$name" refs/stash "$name"; done';
  workload.run('sh', '-c', store, 'sh', ...names);
  workload.run('git', 'branch', '-qD', ...names);
  workload.work(50).run('git', 'stash', 'clear');
  return workload.grading();
}

function withDeletedBranches(workload: Workload, count: number): Subject {
  const names = addBranches(workload, count);
  workload.work(50).run('git', 'branch', '-qD', ...names);
  return workload.grading();
}

/** Each has one commit, which gives a file of its own a text that is nowhere else. */
function addBranches(workload: Workload, count: number): string[] {
  const head = workload.run('git', 'rev-parse', 'HEAD');
  const names = Array.from({ length: count }, (_, n) => `idea${n}`);
  const commands = names.flatMap((name, n) => [
    `commit refs/heads/${name}`,
    'committer Bench <bench@example.invalid> 0 +0000',
    'data 0',
    `from ${head}`,
    `M 100644 inline ${workload.files[n]}`,
    `data <<END\nexport const ${name} = 'put aside for later';\nEND\n`,
  ]);
  const script = workload.write('../branches', commands.join('\n'));
  workload.run('sh', '-c', 'git fast-import --quiet < "$0"', script);
  return names;
}

/** Measures the rows whose unit holds one of the words in `only` or, with no words, all rows. */
export async function measureGrowth(only: string[]): Promise<void> {
  const rows = GROWTHS.filter(
    ({ unit }) => !only.length || only.some((word) => unit.includes(word)),
  );
  for (const { unit, small, prepare } of rows) {
    const cases = [small, small * 10].map((size) => ({ size, workload: new Workload() }));
    try {
      const subjects: Subject[] = [];
      for (const { size, workload } of cases) {
        subjects.push(prepare(await workload.fill(5000), size));
      }
      const times = medians(subjects, 7);
      const footprints = subjects.map(footprint);
      const both = (values: number[]): string =>
        values.map((value) => Math.round(value).toLocaleString('en')).join(' → ');
      printRow(
        `${both(cases.map(({ size }) => size))} ${unit}`,
        `${both(times)} ms`,
        (times[1]! / times[0]!).toFixed(1),
        both(footprints.map(({ gitRuns }) => gitRuns)),
        `${both(footprints.map(({ megabytes }) => megabytes))} MB`,
      );
    } finally {
      for (const { workload } of cases) workload.remove();
    }
  }
}
