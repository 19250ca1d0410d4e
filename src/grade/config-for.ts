import type { Config } from '../contract/config.ts';
import { CONFIG_PATHS } from '../contract/fence.ts';
import { mainCheckout } from '../git/repository.ts';
import { askGit } from '../git/run.ts';
import type { Comparison } from '../observe/comparison.ts';
import { loadConfig, parseConfig } from '../settings/config.ts';

/**
 * The config for a subject whose record holds none. With no record at all, it is read from the
 * baseline's commit, so that an agent cannot pick its checks by editing the file.
 */
export async function configFor({ root, store, baseline }: Comparison): Promise<Config> {
  const commit = baseline.source === 'dispatch' ? null : baseline.commit;
  const committed = commit === null ? undefined : await configAt(root, commit);
  return committed ?? loadConfig(mainCheckout(store.repository));
}

export async function configAt(root: string, commit: string): Promise<Config | undefined> {
  for (const name of CONFIG_PATHS) {
    const text = await askGit(root, ['cat-file', 'blob', `${commit}:${name}`]);
    if (text !== undefined) return parseConfig(text, `${name}, as committed at the baseline`);
  }
  return undefined;
}
