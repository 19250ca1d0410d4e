// Terms wait here, under the id of the tool call, until the agent that it started is known.
import { rmSync } from 'node:fs';
import type { Brief } from '../contract/brief.ts';
import type { Terms } from '../contract/dispatch.ts';
import { isTerms } from '../contract/record-validators.ts';
import type { Repository } from '../git/repository.ts';
import { isSafeName, readRecord, stateFolder, writeRecord } from './files.ts';
import type { Log } from './log.ts';

function fileOf(repository: Repository, callId: string): string {
  return stateFolder(repository, 'pending', `${callId}.json`);
}

export function savePending(repository: Repository, callId: string, terms: Terms): void {
  if (isSafeName(callId)) writeRecord(fileOf(repository, callId), terms);
}

export function loadPending(repository: Repository, callId: string): Terms | undefined {
  if (!isSafeName(callId)) return undefined;
  return readRecord(fileOf(repository, callId), isTerms);
}

interface CalledAgent {
  repository?: Repository;
  log?: Log;
  callId?: string;
}

/** The terms in an agent's log. If they still wait under its call's id, they are added to it now. */
export function storedTerms({ repository, log, callId }: CalledAgent): Terms | undefined {
  const joined = log?.latest('terms');
  if (joined || !repository || !callId) return joined;
  const pending = loadPending(repository, callId);
  if (pending) log?.append('terms', pending);
  return pending;
}

export function dropPending(repository: Repository, callId: string): void {
  if (isSafeName(callId)) rmSync(fileOf(repository, callId), { force: true });
}

/** A brief that a parent has set for whichever agent it starts or resumes next. */
export function setNextBrief(repository: Repository, parent: string, brief: Brief): void {
  savePending(repository, `next-${parent}`, { version: 1, brief });
}

export function takeNextBrief(repository: Repository, parent: string): Brief | undefined {
  const brief = loadPending(repository, `next-${parent}`)?.brief;
  dropPending(repository, `next-${parent}`);
  return brief;
}
