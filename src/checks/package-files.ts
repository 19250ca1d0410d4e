// In a workspace, a runner gives its files from a package's folder, and two packages may each have
// a `src/index.test.ts`. Paths from the root keep a run of one from counting for the other.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { TestResults } from '../contract/test-results.ts';
import { PACKAGE_MANIFEST } from '../ecosystems/task-runners.ts';
import { gitFiles } from '../git/list-files.ts';
import { textIfFile } from '../system/files.ts';
import { parseJsonObject } from '../text/json.ts';

export async function withWholePaths(
  results: TestResults,
  root: string,
  cwd: string,
): Promise<TestResults> {
  const isIn = (folder: string, file: string): boolean => existsSync(path.join(folder, file));
  const isAmbiguous = results.runners.some(
    ({ files, packages }) => packages && files?.some((file) => !isIn(cwd, file)),
  );
  if (!isAmbiguous) return results;

  const manifests = await gitFiles.tracked(root, `*/**/${PACKAGE_MANIFEST}`).catch(() => []);
  const known = manifests.map((manifest) => ({
    folder: path.posix.dirname(manifest),
    name: parseJsonObject<{ name: string }>(textIfFile(path.join(root, manifest)))?.name,
  }));
  const runners = results.runners.map(({ packages = [], ...runner }) => {
    const folders = known
      .filter(({ folder, name }) => packages.some((each) => each === name || each === folder))
      .map(({ folder }) => folder);
    const files = runner.files?.flatMap((file) => {
      // vitest and jest may put the name of a project before the path.
      const spellings = [...new Set([file, file.replace(/^.* /, '')])];
      const whole = folders
        .flatMap((folder) => spellings.map((each) => `${folder}/${each}`))
        .filter((each) => isIn(root, each));
      return whole.length ? whole : file;
    });
    return { ...runner, files };
  });
  return { ...results, runners };
}
