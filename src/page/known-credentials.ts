// Every credential that a page could give away: today's, and older ones that the records lead to.
import type { CredentialMark } from '../contract/dispatch.ts';
import { LIMITS } from '../contract/limits.ts';
import type { IgnoredFile } from '../contract/snapshot.ts';
import {
  credentialsInBytes,
  credentialsInWorktree,
  MOST_SETTINGS_BYTES,
} from '../git/ignored-credentials.ts';
import { describeObjects, readBlobs, type ObjectStore } from '../git/objects.ts';
import { mainCheckout } from '../git/repository.ts';
import { shownTextOf } from '../store/credential-marks.ts';
import { readEachLog, type Log } from '../store/log.ts';
import { credentialsInEnvironment } from '../text/credentials.ts';
import { groupBy } from '../text/group.ts';

/** The most blobs that are in memory at once. */
const BATCH = 200;

/** A blob with credentials in it: at a marked place, or anywhere if it is an ignored file's. */
type Source = { blob: string } & ({ mark: CredentialMark } | { name: string });

/** What one dispatch's record tells of credentials. */
interface Traces {
  values: string[];
  sources: Source[];
  /** Ignored files whose content was not kept. */
  uncopied: IgnoredFile[];
  /** The blobs that the agent wrote, any of which may be a copy of such a file. */
  written: string[];
}

export async function knownCredentials(store: ObjectStore): Promise<string[]> {
  const { repository } = store;
  const roots = [...new Set([repository.root, mainCheckout(repository)])];
  const today = await Promise.all(roots.map(credentialsInWorktree));
  const traces = readEachLog(repository, tracesIn).values;
  const sources = [...traces.flatMap((each) => each.sources), ...(await copiesIn(store, traces))];
  return [
    ...credentialsInEnvironment(),
    ...today.flat(),
    ...traces.flatMap(({ values }) => values),
    ...(await readSources(store, sources)),
  ];
}

function tracesIn(log: Log): Traces {
  const traces: Traces = { values: [], sources: [], uncopied: [], written: [] };
  for (const entry of log.all(['start', 'leg'])) {
    for (const file of log.read(entry).ignored?.files ?? []) {
      if (file.size > MOST_SETTINGS_BYTES) continue;
      if (file.raw) traces.sources.push({ blob: file.raw, name: file.path });
      else traces.uncopied.push(file);
    }
  }
  for (const entry of log.all(['described', 'terms', 'attempt', 'ungraded'])) {
    const event = log.read(entry);
    const text = event.credentials?.length ? shownTextOf(event) : '';
    for (const mark of event.credentials ?? []) {
      if (mark.blob) traces.sources.push({ blob: mark.blob, mark });
      else traces.values.push(text.slice(mark.from, mark.to));
    }
  }
  if (traces.uncopied.length) {
    const changes = log.latest('attempt')?.changes.slice(0, LIMITS.pageFiles) ?? [];
    traces.written = changes.flatMap(({ entry }) => entry?.oid ?? []);
  }
  return traces;
}

/** With `keep_ignored: false`, a renamed `.env` can be known only by its size. */
async function copiesIn(store: ObjectStore, traces: Traces[]): Promise<Source[]> {
  const blobs = await describeObjects(
    store,
    traces.flatMap(({ written }) => written),
  );
  return traces.flatMap(({ uncopied, written }) =>
    written.flatMap((blob) =>
      uncopied
        .filter(({ size }) => size === blobs.get(blob)?.size)
        .map(({ path }) => ({ blob, name: path })),
    ),
  );
}

async function readSources(store: ObjectStore, sources: Source[]): Promise<string[]> {
  const distinct = new Map(sources.map((source) => [JSON.stringify(source), source]));
  const byBlob = groupBy([...distinct.values()], ({ blob }) => blob);
  const ids = [...byBlob.keys()];
  const values = new Set<string>();
  for (let at = 0; at < ids.length; at += BATCH) {
    for (const [id, bytes] of await readBlobs(store, ids.slice(at, at + BATCH))) {
      const found = byBlob
        .get(id)!
        .flatMap((source) =>
          'mark' in source
            ? bytes.toString().slice(source.mark.from, source.mark.to)
            : credentialsInBytes(source.name, bytes),
        );
      for (const value of found) values.add(value);
    }
  }
  return [...values];
}
