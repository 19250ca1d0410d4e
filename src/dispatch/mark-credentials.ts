// Marks where an attempt holds a credential that the history page could not look up later: one from
// the environment, or from an ignored file of which the baseline has no copy.
import path from 'node:path';
import type { Attempt, CredentialMark } from '../contract/dispatch.ts';
import { LIMITS } from '../contract/limits.ts';
import { credentialsOnDisk, privateFilesAmong } from '../git/ignored-credentials.ts';
import { ignoredEntriesOf } from '../git/ignored.ts';
import { readBlobs, type ObjectStore } from '../git/objects.ts';
import { marksIn, shownTextOf } from '../store/credential-marks.ts';
import { ignoredFilesOf, type Dispatch } from '../store/dispatch.ts';
import { lookAt, readInto } from '../system/files.ts';
import { credentialsInEnvironment } from '../text/credentials.ts';
import { Redactor } from '../text/redact.ts';

/** An ignored folder of data must not slow each grade. Files near the root come first. */
const MOST_UNCOPIED_BYTES = 1024 * 1024;

export type GradedWork = Pick<Attempt, 'root' | 'snapshot' | 'changes' | 'grade' | 'receipt'>;

export async function markCredentials(
  store: ObjectStore,
  dispatch: Dispatch,
  attempt: GradedWork,
): Promise<CredentialMark[]> {
  const redactor = new Redactor([
    ...credentialsInEnvironment(),
    ...credentialsOnDisk(attempt.root, uncopiedFiles(dispatch, attempt)),
  ]);
  if (redactor.isEmpty) return [];

  // The disk is asked first, so that work with no credential in it costs no run of git.
  const buffer = Buffer.allocUnsafe(LIMITS.pageFileBytes);
  const ids = attempt.changes.slice(0, LIMITS.pageFiles).flatMap(({ path: name, entry }) => {
    const file = path.join(attempt.root, name);
    const isShown = entry && (lookAt(file)?.size ?? 0) <= buffer.length;
    const text = isShown ? readInto(buffer, file)?.toString() : undefined;
    return entry && text && redactor.find(text).length ? entry.oid : [];
  });
  const blobs = await readBlobs(store, ids);
  return [
    ...marksIn(shownTextOf(attempt), redactor),
    ...[...blobs].flatMap(([id, bytes]) => marksIn(bytes.toString(), redactor, id)),
  ];
}

function uncopiedFiles(dispatch: Dispatch, { root, snapshot }: GradedWork): string[] {
  const copied = (ignoredFilesOf(dispatch)?.files ?? []).filter(({ raw }) => raw);
  const copiedAt = new Map(copied.map((file) => [file.path, file.modified_at]));
  const uncopied: string[] = [];
  let room = MOST_UNCOPIED_BYTES;
  for (const name of privateFilesAmong(root, ignoredEntriesOf(snapshot))) {
    const stat = lookAt(path.join(root, name));
    if (!stat || stat.mtimeMs === copiedAt.get(name) || stat.size > room) continue;
    room -= stat.size;
    uncopied.push(name);
  }
  return uncopied;
}
