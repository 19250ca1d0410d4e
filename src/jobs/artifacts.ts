// The folder that a job or a validation leaves behind. It stays until the user removes it.
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '../contract/errors.ts';
import type { JobResult } from '../contract/job-result.ts';
import { writeWhole } from '../store/files.ts';
import { hashOf } from '../text/digest.ts';
import { redactAll } from '../text/redact.ts';
import type { Statuses } from './status.ts';

export type Artifacts = JobResult['artifacts'];

export function artifactsIn(directory: string): Artifacts {
  const file = (name: string): string => path.join(directory, name);
  return {
    directory,
    report: file('report.md'),
    patch: file('changes.patch'),
    diagnostics: file('diagnostics.jsonl'),
  };
}

/** Creates the files empty, so that every path in a result exists however early the work ends. */
export function createArtifacts(directory: string): Artifacts {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const artifacts = artifactsIn(directory);
  for (const file of [artifacts.report, artifacts.patch, artifacts.diagnostics]) {
    appendFileSync(file, '');
  }
  return artifacts;
}

/** `null` if the patch is empty. */
export function fingerprintOfPatch(artifacts: Artifacts): string | null {
  const patch = readFileSync(artifacts.patch);
  return patch.length ? `sha256:${hashOf('sha256', patch)}` : null;
}

export function diagnose({ diagnostics }: Artifacts, entry: object): void {
  appendFileSync(
    diagnostics,
    `${JSON.stringify(redactAll({ at: new Date().toISOString(), ...entry }))}\n`,
  );
}

/** Runs a stage, and adds its time and any error to the diagnostics. */
export async function timed<Result>(
  artifacts: Artifacts,
  stage: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const started = Date.now();
  let error: string | undefined;
  try {
    return await work();
  } catch (thrown) {
    error = messageOf(thrown);
    throw thrown;
  } finally {
    diagnose(artifacts, { stage, duration_ms: Date.now() - started, error });
  }
}

export function writeResult(
  artifacts: Artifacts,
  { result, validation, blockers }: Statuses,
  { summary, sources, checks }: Pick<JobResult, 'summary' | 'sources' | 'checks'>,
): JobResult {
  const reasons = blockers.flatMap(({ code, message, details = [] }) => [
    `${code}: ${message}`,
    ...details,
  ]);
  const status = result === 'error' ? 'blocked' : result;
  const written: JobResult = {
    schema_version: 1,
    status,
    ...redactAll({ summary, sources, blockers: reasons }),
    validation,
    checks,
    artifacts,
  };
  writeWhole(
    path.join(artifacts.directory, 'result.json'),
    `${JSON.stringify(written, null, 2)}\n`,
  );
  return written;
}
