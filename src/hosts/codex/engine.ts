// The user's own `codex`, through `codex exec`.
import { appendFileSync } from 'node:fs';
import type { Engine, EngineRequest } from '../../contract/engine.ts';
import { LIMITS } from '../../contract/limits.ts';
import { parseJsonObject } from '../../text/json.ts';
import { LineSplitter } from '../../text/lines.ts';
import { inputForSession, launch } from '../launch.ts';

interface Event {
  type?: string;
  thread_id?: string;
  item?: { type?: string; text?: string };
  error?: { message?: string };
}

export const codexEngine: Engine = {
  async run(request) {
    const { recordFile } = request;
    const input = inputForSession(request);
    let session: string | undefined;
    let text = '';
    let ending: Event | undefined;
    const lines = new LineSplitter(LIMITS.transcriptRowBytes, (line) => {
      const event = parseJsonObject<Event>(line) ?? {};
      session ??= event.thread_id;
      if (event.item?.type === 'agent_message') text = event.item.text ?? '';
      if (event.type === 'turn.completed' || event.type === 'turn.failed') ending = event;
    });
    const { failure, output } = await launch(request, commandFor(request), input, (chunk) => {
      appendFileSync(recordFile, chunk);
      lines.add(Buffer.from(chunk));
    });
    lines.end();
    if (!failure && ending?.type === 'turn.completed') {
      return {
        kind: 'answered',
        text,
        record: session ? { session, file: recordFile } : undefined,
      };
    }
    const causes = [output, ending?.error?.message].filter(Boolean);
    return { kind: 'failed', cause: 'it gave no result', ...failure, output: causes.join('\n') };
  },
};

function commandFor({ role, model, mend }: EngineRequest): string[] {
  const session = mend?.answer.record?.session;
  // `resume` neither inherits `-s` nor accepts it, so the sandbox is set again through `-c`.
  const sandbox = role === 'worker' ? 'workspace-write' : 'read-only';
  return [
    ...['codex', 'exec', '--json', '--skip-git-repo-check', '-s', sandbox],
    ...(model ? [`--model=${model}`] : []),
    ...(session ? ['resume', '-c', `sandbox_mode="${sandbox}"`, session] : []),
    '-',
  ];
}
