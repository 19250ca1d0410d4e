// `check-dispatch-artifact DIR`: checks a discovery folder, with no repository or report. It stands
// in for a shell script of that name, whose output it must keep. docs/discovery.md lists the checks.
import { statSync } from 'node:fs';
import path from 'node:path';
import { pathKeyIn } from '../system/letter-case.ts';
import { withDrive } from '../system/paths.ts';
import { readArtifactFile, readFollowingLinks } from './files.ts';
import { readIndexText, sidecarMentions } from './index-text.ts';

interface FolderRequest {
  folder: string;
  indexName: string;
  newerThan?: string;
  expectIndex?: string;
  expectSidecars?: number;
}

interface FolderVerdict {
  index?: string;
  sidecars: number;
  missing: number;
  freshness: 'newer' | 'stale' | 'unchecked';
  pointer: 'matches' | 'mismatch' | 'unchecked';
  verification?: string;
  /** Empty if the artifact is usable. */
  reasons: string[];
}

const SIDECAR_FAULTS = {
  absent: 'is missing',
  empty: 'is empty',
  'link-out': 'is a link out of its folder',
};

export function gradeFolder(request: FolderRequest): FolderVerdict {
  const { folder, indexName, newerThan, expectIndex, expectSidecars } = request;
  const index = `${folder}/${indexName}`;
  const verdict: FolderVerdict = {
    index,
    sidecars: 0,
    missing: 0,
    freshness: 'unchecked',
    pointer: 'unchecked',
    reasons: [],
  };
  const endWith = (reason: string): FolderVerdict => ({ ...verdict, reasons: [reason] });

  const file = readFollowingLinks(index);
  if (file.state === 'absent') {
    return { ...endWith(`there is no index at ${index}`), index: undefined };
  }
  if (file.state !== 'present') return endWith(`${index} is empty`);
  const { inProgress, verification } = readIndexText(file.text);
  if (inProgress) return endWith(`${index} is still marked Run status: in progress`);
  const names = new Set(sidecarMentions(file.text, indexName).map(({ name }) => name));
  if (!names.size) return endWith(`${index} names no sidecar`);

  const { reasons } = verdict;
  for (const name of names) {
    const { state } = readArtifactFile(`${folder}/${name}`);
    if (state !== 'present') reasons.push(`the sidecar ${name} ${SIDECAR_FAULTS[state]}`);
  }
  verdict.sidecars = names.size;
  verdict.missing = reasons.length;
  verdict.verification = verification;
  if (newerThan !== undefined) {
    verdict.freshness = modified(index) > modified(newerThan) ? 'newer' : 'stale';
    if (verdict.freshness === 'stale') reasons.push(`${index} is not newer than ${newerThan}`);
  }
  if (expectIndex !== undefined) {
    verdict.pointer = isSameFile(index, expectIndex) ? 'matches' : 'mismatch';
    if (verdict.pointer === 'mismatch') reasons.push(`the pointer ${expectIndex} is not ${index}`);
  }
  if (expectSidecars !== undefined && expectSidecars !== names.size) {
    reasons.push(`${expectSidecars} sidecars were expected, and the index names ${names.size}`);
  }
  return verdict;
}

function modified(file: string): bigint {
  return statSync(file, { bigint: true }).mtimeNs;
}

/** The folders are compared by identity, since either path may lead through a link. */
function isSameFile(index: string, pointer: string): boolean {
  const keyOf = pathKeyIn(path.resolve(path.dirname(index)));
  if (keyOf(path.basename(index)) !== keyOf(path.basename(pointer))) return false;
  try {
    const own = statSync(path.dirname(index), { bigint: true });
    const pointed = statSync(path.dirname(withDrive(pointer)), { bigint: true });
    return own.dev === pointed.dev && own.ino === pointed.ino;
  } catch {
    return false;
  }
}
