import path from 'node:path';
import type { Transcript } from '../contract/agent.ts';
import { worktreeRoots } from '../git/repository.ts';
import { lookAt } from '../system/files.ts';
import { locate } from '../system/paths.ts';
import type { Comparison } from './comparison.ts';

/** Files that the agent wrote in a worktree that is not being graded, by its transcript and their times. */
export function observeStrayWrites(compared: Comparison[], transcript?: Transcript): string[] {
  const files = [...(transcript?.edits.keys() ?? []), ...(transcript?.shellWrites.keys() ?? [])];
  if (!files.length) return [];
  const [{ store, before }] = compared as [Comparison];
  const roots = worktreeRoots(store.repository);
  return [...new Set(files)].flatMap((file) => {
    const place = locate(roots, file);
    if (!place || place.path.startsWith('.git/')) return [];
    if (compared.some(({ root }) => root === place.root)) return [];
    const written = path.join(place.root, place.path);
    const stat = lookAt(written);
    return stat?.isFile() && stat.mtimeMs > before.taken_at ? written : [];
  });
}
