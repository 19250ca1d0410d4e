// Starts an engine's program, and says how it ended.
import path from 'node:path';
import type { EngineFailure, EngineRequest } from '../contract/engine.ts';
import { LIMITS } from '../contract/limits.ts';
import { PLUGIN_ROOT } from '../system/plugin-root.ts';
import { runProcess, type ProcessEnding } from '../system/process.ts';
import { redact } from '../text/redact.ts';

/** How much of the end of a stream is kept. */
export const TAIL_CHARACTERS = 4 * LIMITS.inputBytes;

/** For an engine that can resume a session. A resumed agent has the prompt already. */
export function inputForSession({ prompt, mend }: EngineRequest): string {
  return mend?.answer.record ? mend.findings : [prompt, mend?.findings ?? ''].join('\n\n');
}

/** `output` is the end of the program's standard error. `failure` is absent if it exited with 0. */
export async function launch(
  request: EngineRequest,
  command: string[],
  input: string,
  onStdout: (text: string) => void,
): Promise<{ output: string; failure?: Omit<EngineFailure, 'output'> }> {
  const { cwd, seconds, signal, onSpawn } = request;
  const env = {
    ...request.env,
    // This also tells returnslip's own hooks to keep out.
    RETURNSLIP_JOB: request.jobId,
    RETURNSLIP_JOB_FOLDER: request.jobFolder,
    PATH: [path.join(PLUGIN_ROOT, 'bin'), request.env?.PATH ?? process.env.PATH].join(
      path.delimiter,
    ),
    RETURNSLIP_ROLE: request.role,
    RETURNSLIP_MODEL: request.model ?? '',
  };
  let errors = '';
  const onOutput = (text: string, stream: string): void => {
    if (stream === 'stdout') onStdout(text);
    else errors = (errors + text).slice(-TAIL_CHARACTERS);
  };
  const ending = await runProcess({ command, cwd, input, env, signal, onSpawn, onOutput, seconds });
  return { output: redact(errors).slice(-2000), failure: failureOf(ending, command[0]!, seconds) };
}

function failureOf(
  ending: ProcessEnding,
  program: string,
  seconds: number,
): Omit<EngineFailure, 'output'> | undefined {
  switch (ending.kind) {
    case 'not-started':
      return {
        kind: 'unavailable',
        cause: `cannot start ${program} (${ending.cause}). Install it, or set jobs.engine`,
      };
    case 'timed-out':
      return { kind: 'timed-out', cause: `the engine gave no result after ${seconds} s` };
    case 'signalled':
      return { kind: 'failed', cause: `it was killed by ${ending.signal}` };
    case 'exited':
      if (ending.status === 0) return undefined;
      return { kind: 'failed', cause: `it exited with ${ending.status}` };
  }
}
