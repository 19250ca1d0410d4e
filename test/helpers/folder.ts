// A plain folder of files, for tests that need no repository.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const top = realpathSync.native(mkdtempSync(path.join(tmpdir(), 'folders-')));
process.on('exit', () => rmSync(top, { recursive: true, force: true }));

export function writeAll(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
}

export function folderWith(files: Record<string, string>): string {
  const folder = mkdtempSync(path.join(top, 'f-'));
  writeAll(folder, files);
  return folder;
}
