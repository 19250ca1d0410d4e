// How often the grade of a proved fix runs the whole suite.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { RETURNSLIP } from '../scripts/scratch-repository.ts';
import { perform, printHeading, printRow, type Step } from './measure.ts';
import { Workload } from './workload.ts';

interface Fix {
  name: string;
  probe: Step;
  /** One test, apart from the code that is fixed, adds a line to `log` whenever it runs. */
  files: (log: string) => Record<string, string>;
  source: string;
  newTest: [file: string, text: string];
}

const goTest = (name: string, imports: string, body: string): string =>
  `package calc\n\nimport (\n${imports}\t"testing"\n)\n\nfunc Test${name}(t *testing.T) {\n${body}}\n`;

/** The bug is `a - b`. */
const FIXES: Fix[] = [
  {
    name: 'Go',
    probe: ['go', 'version'],
    files: (log) => ({
      'go.mod': 'module example.invalid/calc\n\ngo 1.21\n',
      'calc.go': 'package calc\n\nfunc Add(a, b int) int { return a - b }\n',
      'other/other_test.go': goTest(
        'Other',
        '\t"os"\n',
        `\tlog, _ := os.OpenFile("${log}", os.O_APPEND|os.O_WRONLY, 0)\n\tlog.WriteString("\\n")\n`,
      ),
    }),
    source: 'calc.go',
    newTest: ['add_test.go', goTest('Add', '', '\tif Add(1, 2) != 3 {\n\t\tt.Fail()\n\t}\n')],
  },
  {
    name: 'Rust',
    probe: ['cargo', '--version'],
    files: (log) => ({
      '.gitignore': 'target/\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': 'pub fn add(a: i32, b: i32) -> i32 {\n    a - b\n}\n',
      // Cargo stops at the first file with a failure, so this one's name comes before the new test's.
      'tests/aside.rs': `#[test]\nfn other() {\n    let log = "${log}";\n    std::fs::write(log, std::fs::read_to_string(log).unwrap() + "\\n").unwrap();\n}\n`,
    }),
    source: 'src/lib.rs',
    newTest: ['tests/sum.rs', '#[test]\nfn adds() {\n    assert_eq!(calc::add(1, 2), 3);\n}\n'],
  },
];

/** Counts with the config that `init` writes, after the agent's own `run-checks`. */
export function countSuiteRuns(): void {
  printHeading('A proved fix', 'Runs of the whole suite in its grade');
  for (const { name, probe, files, source, newTest } of FIXES) {
    if (spawnSync(probe[0], probe.slice(1)).status !== 0) {
      printRow(name, `No \`${probe[0]}\` here`);
      continue;
    }
    const workload = new Workload();
    try {
      const RUSTUP_HOME = process.env.RUSTUP_HOME ?? path.join(homedir(), '.rustup');
      Object.assign(workload.env, { RUSTUP_HOME });
      const log = workload.write('../runs', '');
      const before = files(log);
      for (const [file, text] of Object.entries(before)) workload.write(file, text);
      workload.commit();
      workload.run(process.execPath, RETURNSLIP, 'init');
      workload.commit();

      workload.work(0, '--brief', workload.write('../brief.yaml', 'brief: {require_proof: true}'));
      workload.write(source, before[source]!.replace('a - b', 'a + b'));
      workload.write(...newTest);
      workload.edited = [source];
      workload.run(process.execPath, RETURNSLIP, 'run-checks');
      workload.write('../runs', '');
      perform(workload.grading({ gate: 'pass', created: newTest[0] }));
      printRow(name, readFileSync(log, 'utf8').length);
    } finally {
      workload.remove();
    }
  }
}
