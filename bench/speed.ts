// Each case against its floor.
import { RETURNSLIP } from '../scripts/scratch-repository.ts';
import { footprint, medians, node, printRow, type Step, type Subject } from './measure.ts';
import { Workload, letFilesAge } from './workload.ts';

const CHANGED = 50;
export const NODE = node('-e', '0');
const NODE_AND_STATUS: Step[] = [NODE, ['git', 'status']];
/** Each clone goes to a new folder, so that no removal is timed with it. */
const CLONE: Step = ['sh', '-c', 'git clone --quiet --shared . "$(mktemp -d ../clone-XXXXXX)"'];

const IDLE_EVENTS = {
  "A hook on a person's prompt, with `main_agent: false`": {
    hook_event_name: 'UserPromptSubmit',
    prompt: 'Hello',
  },
  'A hook at the end of a turn, with the same': { hook_event_name: 'Stop' },
  "A hook on the main agent's edit": { hook_event_name: 'PreToolUse', tool_name: 'Edit' },
};

export function compare(
  name: string,
  subject: Subject,
  floor = NODE_AND_STATUS,
  rounds = 41,
): void {
  const [base = 0, own = 0] = medians(
    [{ ...subject, steps: floor, prepare: undefined }, subject],
    rounds,
  );
  const memory = `${footprint(subject).megabytes.toFixed(0)} MB`;
  printRow(name, `${own.toFixed(0)} ms`, `${base.toFixed(0)} ms`, (own / base).toFixed(2), memory);
}

/** `everything` adds the cases beyond the plain grade. */
export async function measureSpeed(size: number, everything: boolean): Promise<void> {
  const workload = new Workload();
  try {
    (await workload.fill(size)).work(CHANGED);
    const counts = `files_edited: ${CHANGED}`;
    compare(`Grade, ${size.toLocaleString('en')} files`, workload.grading({ counts }));
    if (!everything) return;
    compare('Receipt', workload.running(RETURNSLIP, 'receipt', '--dispatch', workload.dispatch));
    await measureTheRest(workload);
  } finally {
    workload.remove();
  }
}

async function measureTheRest(workload: Workload): Promise<void> {
  await letFilesAge();
  const claims = { commit: workload.commit(), counts: `lines_added: ${CHANGED}` };
  compare('Grade with a commit and line counts', workload.grading(claims));

  const engine = { command: ['sh', '-c', `echo >> ${workload.files[0]}; cat "$HOME/return.md"`] };
  const checks = { test: { run: 'true', reuse: false } };
  workload.configure({ checks, jobs: { engine }, main_agent: false });
  workload.work(CHANGED, '--brief', workload.write('../brief.yaml', 'brief: {allow: [src]}'));
  compare('Grade with a fence and an instant check', workload.grading({ gate: 'pass' }));
  compare('Baseline snapshot: `begin`', workload.running(RETURNSLIP, 'begin'));

  workload.install(50_000);
  compare('`begin`, with 50,000 ignored files', workload.running(RETURNSLIP, 'begin'));
  workload.run('rm', '-r', 'node_modules');

  for (const [name, event] of Object.entries(IDLE_EVENTS)) {
    compare(name, { ...workload.running(RETURNSLIP, 'hook'), input: JSON.stringify(event) }, [
      NODE,
    ]);
  }
  const inCodex = { hook_event_name: 'PostToolUse', session_id: 'idle', cwd: workload.root };
  const codexHook = workload.running(RETURNSLIP, 'hook', '--host', 'codex');
  compare("A hook after a tool call of Codex's", { ...codexHook, input: JSON.stringify(inCodex) }, [
    NODE,
  ]);
  workload.run('git', 'add', '--all');
  compare('`pre-commit`', workload.running(RETURNSLIP, 'pre-commit'), [NODE]);

  workload.edited.length = 1;
  workload.writeReturn({ gate: 'pass' });
  const job = workload.running(RETURNSLIP, 'run', 'Edit a file');
  compare('A job on a warm workspace', job, [CLONE], 7);

  const test = "test('adds', () => {\n  assert.equal(add(1, 2), 3);\n});\n";
  workload.write('add.test.js', test);
  workload.commit();
  workload.work(CHANGED).write('add.test.js', test.replace('add(1, 2), 3', 'add(2, 2), 4'));
  workload.edited.push('add.test.js');
  compare('Grade with the old tests in a checkout', workload.grading({ gate: 'pass' }), [CLONE], 7);
}
