// A program that does a job's work. It need not have hooks.
import type { CutOff } from './agent.ts';

export interface Engine {
  run(request: EngineRequest): Promise<EngineAnswer | EngineFailure>;
}

export interface EngineRequest {
  jobId: string;
  /** Where the job is kept. `run-checks` finds its config there. */
  jobFolder: string;
  role: 'worker' | 'reviewer';
  /** `null` is the engine's own default. */
  model: string | null;
  cwd: string;
  /** Keeps the agent's commands from the user's virtual environment and build folders. */
  env?: NodeJS.ProcessEnv;
  prompt: string;
  seconds: number;
  /** The tools that a profile allows, in place of the engine's defaults. */
  tools?: string[];
  /** The commands of the checks, which the agent is to run. */
  checks: string[];
  /** For a second try: the answer before, and what was wrong with it. */
  mend?: { answer: EngineAnswer; findings: string };
  /** Where an engine that has an execution record writes it. */
  recordFile: string;
  signal?: AbortSignal;
  onSpawn?: (pid: number) => void;
}

export interface EngineAnswer {
  kind: 'answered';
  text: string;
  cutOff?: CutOff;
  record?: { session: string; file: string };
}

export interface EngineFailure {
  /** Another model may help only one that `failed`. */
  kind: 'failed' | 'unavailable' | 'timed-out';
  /** In returnslip's words. */
  cause: string;
  /** The engine's own, which goes only into the diagnostics. */
  output: string;
}
