import { setTimeout as sleep } from 'node:timers/promises';
import { GATE, RETURNSLIP, ScratchRepository } from '../scripts/scratch-repository.ts';
import { node, type Subject } from './measure.ts';

interface Claims {
  created?: string;
  commit?: string;
  gate?: string;
  counts?: string;
}

/** Git re-reads files as young as its index, which would slow a case and its floor alike. */
export const letFilesAge = (): Promise<void> => sleep(1100);

/** A repository of small files, 50 to a folder, in which an agent edits some. */
export class Workload extends ScratchRepository {
  files: string[] = [];
  edited: string[] = [];
  dispatch = '';

  async fill(size: number): Promise<this> {
    const folders = Math.ceil(size / 50);
    this.files = Array.from({ length: size }, (_, n) => `src/part${n % folders}/file${n}.js`);
    for (const file of this.files) this.write(file, `// ${file}\n`.repeat(20));
    await letFilesAge();
    this.commit();
    return this;
  }

  configure(config: object): void {
    this.write('.claude/returnslip.yaml', JSON.stringify(config));
    this.commit();
  }

  /** Adds what git usually ignores: packages, and a file of settings. */
  install(count: number): this {
    this.write('.git/info/exclude', 'node_modules/\n.env\n');
    this.write('.env', 'PORT=3000\n');
    for (let n = 0; n < count; n++) this.write(`node_modules/p${n % 1000}/f${n}.js`, '');
    return this;
  }

  /** Records a dispatch, and then adds a line to each of the first files. */
  work(count: number, ...beginFlags: string[]): this {
    this.dispatch = this.run(process.execPath, RETURNSLIP, 'begin', ...beginFlags);
    this.edited = this.files.slice(0, count);
    for (const file of this.edited) this.append(file, '// more\n');
    return this;
  }

  writeReturn({
    created = '',
    commit = 'none',
    gate = 'not-run',
    counts = '',
  }: Claims = {}): string {
    const lines = [
      ...[
        '```yaml',
        'problems: []',
        'verdict: complete',
        'results:',
        `  files_created: [${created}]`,
      ],
      '  files_edited:',
      ...this.edited.map((file) => `    - ${file}`),
      ...[`  commit: ${commit}`, `  gate: ${gate}`, `counts: {${counts}}`, 'open_questions: []'],
      ...['```', '', '- Each file has one more line.', '- Nothing else changed.', ''],
    ];
    return this.write('../return.md', lines.join('\n'));
  }

  /** The gate on the true return. A verdict other than usable stops the benchmark. */
  grading(claims?: Claims, ...flags: string[]): Subject {
    return this.running(GATE, this.writeReturn(claims), '--dispatch', this.dispatch, ...flags);
  }

  running(...args: string[]): Subject {
    return { repository: this, steps: [node(...args)] };
  }
}
