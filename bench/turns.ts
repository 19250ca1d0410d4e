// The hooks that run around every prompt, late in a long session.
import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { RETURNSLIP } from '../scripts/scratch-repository.ts';
import { perform, type Subject } from './measure.ts';
import { compare, NODE } from './speed.ts';
import { Workload } from './workload.ts';

const FILES = 10_000;
const TRANSCRIPT_BYTES = 50_000_000;
const PROMPT = 'Please go on.';

/** A main agent of Claude Code, with the transcript that the host would write. */
class Session {
  readonly #workload: Workload;
  readonly #transcript: string;
  #calls = 0;

  constructor(workload: Workload) {
    this.#workload = workload;
    this.#transcript = workload.write('../session.jsonl', '');
    const output = 'A line that an earlier command printed.\n'.repeat(125);
    for (let bytes = 0; bytes < TRANSCRIPT_BYTES; bytes += output.length) {
      this.#call('Bash', { command: `cat log-${bytes}.txt` }, output);
    }
  }

  get starting(): Subject {
    return this.#hook({ hook_event_name: 'UserPromptSubmit', prompt: PROMPT });
  }

  ending(message: string): Subject {
    return this.#hook({ hook_event_name: 'Stop', last_assistant_message: message });
  }

  /** All of a turn but its last hook. */
  play(message: string, file?: string): void {
    perform(this.starting);
    this.#row('user', PROMPT);
    if (file) {
      this.#workload.append(file, '// more\n');
      this.#call('Edit', { file_path: path.join(this.#workload.root, file) }, 'It is edited.');
    }
    this.say(message);
  }

  say(text: string): void {
    this.#row('assistant', [{ type: 'text', text }]);
  }

  #hook(event: object): Subject {
    const context = { cwd: this.#workload.root, transcript_path: this.#transcript };
    const input = JSON.stringify({ ...event, ...context });
    return { ...this.#workload.running(RETURNSLIP, 'hook'), input };
  }

  #call(name: string, input: object, output: string): void {
    const id = `call-${++this.#calls}`;
    this.#row('assistant', [{ type: 'tool_use', id, name, input }]);
    this.#row('user', [{ type: 'tool_result', tool_use_id: id, content: output }]);
  }

  #row(type: string, content: unknown): void {
    const message = { role: type, content };
    const row = { type, timestamp: new Date(), cwd: this.#workload.root, message };
    appendFileSync(this.#transcript, `${JSON.stringify(row)}\n`);
  }
}

export async function measureTurns(): Promise<void> {
  const workload = await new Workload().fill(FILES);
  try {
    const session = new Session(workload);
    const file = workload.files[0]!;
    const endOf = (message: string, edited?: string): Subject => ({
      ...session.ending(message),
      prepare: () => session.play(message, edited),
    });
    compare('The end of a turn that edited a file', endOf('It is done.', file));
    compare('The same, and said so', endOf(`I edited \`${file}\`.`, file));
    compare('The end of a turn that only talked', endOf('That is up to you.'), [NODE]);
    const endTheLast = (): void => {
      session.say('That is up to you.');
      perform(session.ending('That is up to you.'));
    };
    compare("A turn's start", { ...session.starting, prepare: endTheLast });
  } finally {
    workload.remove();
  }
}
