import path from 'node:path';

/** Short and unique enough to name a file or a dispatch. Not a secret. */
export function randomName(): string {
  const part = (): string =>
    Math.floor(Math.random() * 2 ** 24)
      .toString(16)
      .padStart(6, '0');
  return part() + part();
}

/** A name for a draft in a file's own folder, from where a rename cannot cross devices. */
export function draftBeside(file: string): string {
  return path.join(path.dirname(file), `.returnslip-${randomName()}.tmp`);
}
