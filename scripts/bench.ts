// `npm run bench [FILES…]`: each case against its floor, in turns, so that both see the same load.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { GATE, RETURNSLIP, ScratchRepository } from './scratch-repository.ts';

const ROUNDS = 31;
const CHANGED = 50;

const IDLE_EVENTS = {
  "Hook on a person's prompt": { hook_event_name: 'UserPromptSubmit', prompt: 'Hello' },
  "Hook on the main thread's edit": { hook_event_name: 'PreToolUse', tool_name: 'Edit' },
};

type Step = [program: string, ...args: string[]];
const NODE: Step = [process.execPath, '-e', '0'];
const FLOOR: Step[] = [NODE, ['git', 'status']];

function time(repository: ScratchRepository, steps: Step[], input?: string): number {
  const started = performance.now();
  for (const [program, ...args] of steps) {
    const run = spawnSync(program, args, {
      cwd: repository.root,
      env: repository.env,
      input,
      encoding: 'utf8',
    });
    if (run.status !== 0) throw new Error(`${args.join(' ')} failed:\n${run.stdout}${run.stderr}`);
  }
  return performance.now() - started;
}

function peakMegabytes(repository: ScratchRepository, args: string[], input?: string): number {
  const figure = repository.write('../peak.txt', '');
  const report = `fs.writeFileSync(${JSON.stringify(figure)}, String(process.resourceUsage().maxRSS))`;
  const probe = repository.write(
    '../probe.cjs',
    `const fs = require('fs'); process.on('exit', () => ${report});`,
  );
  time(repository, [[process.execPath, '--require', probe, ...args]], input);
  return Number(readFileSync(figure, 'utf8')) / 1024;
}

interface Method {
  floor?: Step[];
  input?: string;
  rounds?: number;
}

function measure(
  repository: ScratchRepository,
  name: string,
  args: string[],
  method: Method = {},
): void {
  const { floor = FLOOR, input, rounds: count = ROUNDS } = method;
  const rounds = Array.from({ length: count }, () =>
    [floor, [[process.execPath, ...args] as Step]].map((steps) => time(repository, steps, input)),
  );
  const [base = 0, own = 0] = [0, 1].map(
    (side) => rounds.map((round) => round[side]!).sort((a, b) => a - b)[count >> 1],
  );
  const cells = [`${own.toFixed(0)} ms`, `${base.toFixed(0)} ms`, (own / base).toFixed(2)];
  console.log(
    `| ${name} | ${cells.join(' | ')} | ${peakMegabytes(repository, args, input).toFixed(0)} MB |`,
  );
}

function returnFor(edited: string[], commit: string, counts: string, bullets: string): string {
  const results = `files_created: [], files_edited: ${JSON.stringify(edited)}, commit: ${commit}, gate: not-run`;
  const block = `problems: []\nverdict: complete\nresults: {${results}}\ncounts: {${counts}}\nopen_questions: []`;
  return `\`\`\`yaml\n${block}\n\`\`\`\n${bullets}`;
}

async function benchmark(size: number): Promise<void> {
  const repository = new ScratchRepository();
  try {
    const files = Array.from({ length: size }, (_, n) => `src/part${n % (size / 50)}/file${n}.js`);
    for (const file of files) repository.write(file, `// ${file}\n`.repeat(20));
    // Git re-reads files as young as its index, which would slow the case and its floor alike.
    await sleep(1100);
    repository.commit();
    const label = `${size.toLocaleString('en')} files`;
    const id = repository.run(process.execPath, RETURNSLIP, 'begin');

    const edited = files.slice(0, CHANGED);
    for (const file of edited) repository.write(file, `// ${file}\n`.repeat(21));
    const grade = (name: string, text: string): void =>
      measure(repository, `${name}, ${label}`, [
        GATE,
        repository.write('../return.md', text),
        '--dispatch',
        id,
      ]);
    const bullets = '\n- Each file has one more line.\n- Nothing else changed.\n';
    grade('Grade', returnFor(edited, 'none', `files_edited: ${CHANGED}`, bullets));
    await sleep(1100);
    grade(
      'Grade with a commit and line counts',
      returnFor(edited, repository.commit(), `lines_added: ${CHANGED}`, bullets),
    );

    for (const file of edited) repository.write(file, '// uncommitted\n');
    repository.run('git', 'add', '--all');
    measure(repository, `Pre-commit, ${label}`, [RETURNSLIP, 'pre-commit'], { floor: [NODE] });
    for (const [name, event] of Object.entries(IDLE_EVENTS)) {
      measure(repository, name, [RETURNSLIP, 'hook'], {
        floor: [NODE],
        input: JSON.stringify(event),
      });
    }
    measure(repository, `Begin, ${label}`, [RETURNSLIP, 'begin']);

    const report = repository.write('../job.md', returnFor([files[0]!], 'none', '', ''));
    const engine = { command: ['sh', '-c', `echo >> ${files[0]}; cat "${report}"`] };
    repository.write(
      '.claude/returnslip.yaml',
      JSON.stringify({ checks: { test: 'true' }, jobs: { engine } }),
    );
    repository.commit();
    // Each clone goes to a new folder, so that no removal is timed with it.
    const clone: Step = ['sh', '-c', 'git clone --quiet --shared . "$(mktemp -d ../clone-XXXXXX)"'];
    measure(repository, `Job on a warm workspace, ${label}`, [RETURNSLIP, 'run', 'Edit a file'], {
      floor: [clone],
      rounds: 7,
    });
  } finally {
    repository.remove();
  }
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}.\n`);
console.log('| Case | Time | Floor | Ratio | Peak memory |\n|---|---|---|---|---|');
const sizes = process.argv.slice(2).map(Number);
for (const size of sizes.length ? sizes : [10_000]) await benchmark(size);
