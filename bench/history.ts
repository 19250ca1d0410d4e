// What looking back over many dispatches costs.
import { cpSync, rmSync, statSync } from 'node:fs';
import { RETURNSLIP } from '../scripts/scratch-repository.ts';
import { footprint, medians, printRow } from './measure.ts';
import { Workload } from './workload.ts';

const DISPATCHES = 1000;
const DISTINCT = 20;
const OVERLAPPING = [500, 5000];

export async function measureHistory(): Promise<void> {
  const workload = new Workload();
  try {
    await workload.fill(5000);
    const folder = `${workload.root}/.git/returnslip/dispatches`;
    const ids = Array.from({ length: DISTINCT }, () => {
      const [[program, ...args] = ['']] = workload.work(50).grading().steps;
      workload.run(program, ...args);
      return workload.dispatch;
    });
    for (let n = DISTINCT; n < DISPATCHES; n++) {
      cpSync(`${folder}/${ids[n % DISTINCT]}`, `${folder}/copy-${n}`, { recursive: true });
    }
    for (const command of ['list', 'stats', 'page']) measure(workload, command, '', 5);

    workload.commit();
    const [[program, ...args] = ['']] = workload.work(1).grading().steps;
    workload.run(program, ...args);
    const original = `${workload.home}/original`;
    cpSync(`${folder}/${workload.dispatch}`, original, { recursive: true });
    for (const count of OVERLAPPING) {
      // Copies have the same times, so each of them overlaps all the others.
      rmSync(folder, { recursive: true });
      for (let n = 0; n < count; n++) cpSync(original, `${folder}/copy-${n}`, { recursive: true });
      measure(workload, 'page', `, ${count.toLocaleString('en')} at once`, 3);
    }
  } finally {
    workload.remove();
  }
}

function measure(workload: Workload, command: string, remark: string, rounds: number): void {
  const page = `${workload.home}/page.html`;
  const isPage = command === 'page';
  const subject = workload.running(RETURNSLIP, command, ...(isPage ? ['--out', page] : []));
  const [time = 0] = medians([subject], rounds);
  printRow(
    `\`${command}\`${remark}`,
    `${time.toFixed(0)} ms`,
    `${footprint(subject).megabytes.toFixed(0)} MB`,
    isPage ? `${(statSync(page).size / 1e6).toFixed(1)} MB` : '',
  );
}
