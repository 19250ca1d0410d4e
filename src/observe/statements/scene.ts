// What an agent's statements are compared with, besides its transcript.
import type { Snapshot } from '../../contract/snapshot.ts';
import type { ObjectStore } from '../../git/objects.ts';
import type { NamedFiles } from './named-files.ts';

export interface Scene {
  store: ObjectStore;
  before: Snapshot;
  now: Snapshot;
  files: NamedFiles;
  /** The agent changed a file or made a commit. */
  hasWorked: boolean;
  hasCommitted: boolean;
}
