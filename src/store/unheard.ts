// Notices that have not reached the person or the parent yet.
// bin/idle.cjs looks at these folders too.
import { rmdirSync } from 'node:fs';
import path from 'node:path';
import { errnoOf } from '../contract/errors.ts';
import type { Notice } from '../contract/host.ts';
import type { Repository } from '../git/repository.ts';
import { namesIn, textIfFile } from '../system/files.ts';
import { parseJsonObject } from '../text/json.ts';
import {
  ifStillThere,
  isSafeName,
  nameOfSession,
  stateFolder,
  takeFile,
  writeRecord,
} from './files.ts';

type StoredNotice = Notice & { version: 1 };

/** The notices that wait for one session, each under the id of its dispatch. */
export class Unheard {
  readonly #folder: string;

  constructor(repository: Pick<Repository, 'commonDir'>, session: string) {
    this.#folder = stateFolder(repository, 'unheard', nameOfSession(session));
  }

  get ids(): string[] {
    return namesIn(this.#folder).filter(isSafeName);
  }

  leave(id: string, notice: Notice): void {
    const stored: StoredNotice = { ...notice, version: 1 };
    if (notice.forParent ?? notice.forPerson) writeRecord(path.join(this.#folder, id), stored);
  }

  /** Of several hooks that run at once, one gets the notice. Nobody gets a damaged one. */
  take(id: string): Notice | undefined {
    const file = path.join(this.#folder, id);
    const stored = parseJsonObject<StoredNotice>(ifStillThere(() => textIfFile(file)) ?? '');
    const isTaken = takeFile(file);
    if (!isTaken || stored?.version !== 1) return undefined;
    return { forParent: stored.forParent, forPerson: stored.forPerson };
  }

  /** With the folder gone, bin/idle.cjs needs only one look to see that nothing waits. */
  removeIfEmpty(): void {
    try {
      rmdirSync(this.#folder);
    } catch (error) {
      if (!['ENOENT', 'ENOTEMPTY', 'EEXIST'].includes(errnoOf(error) ?? '')) throw error;
    }
  }
}
