// Preloaded, it makes Node's file functions ignore letter case below IGNORE_CASE_IN, as a Mac's do.
const fs = require('node:fs');
const path = require('node:path');

const root = process.env.IGNORE_CASE_IN;
const { readdirSync } = fs;

function listedAs(folder, part) {
  try {
    return (
      readdirSync(folder)
        .sort()
        .find((name) => name.toLowerCase() === part.toLowerCase()) ?? part
    );
  } catch {
    return part;
  }
}

function onDisk(file) {
  if (typeof file !== 'string' || !file.startsWith(root + path.sep)) return file;
  const parts = file.slice(root.length + 1).split(path.sep);
  return parts.reduce((folder, part) => path.join(folder, listedAs(folder, part)), root);
}

for (const name of ['access', 'exists', 'lstat', 'mkdir', 'readFile', 'stat']) {
  const original = fs[`${name}Sync`];
  fs[`${name}Sync`] = (file, ...rest) => original(onDisk(file), ...rest);
}
// Of two names that differ only by case, the first in order is the file's, and both go together.
fs.readdirSync = (folder, options) => {
  const entries = readdirSync(onDisk(folder), options);
  if (options || !String(folder).startsWith(root)) return entries;
  return entries.filter((name) => listedAs(onDisk(folder), name) === name);
};
const { renameSync, rmSync } = fs;
// With STALE_LOOKUPS, a removed file is still found by its other spellings, as through FUSE.
const { lstatSync } = fs;
const removed = new Map();
fs.lstatSync = (file, options) => {
  const stale = removed.get(String(file).toLowerCase());
  return lstatSync(file, options) ?? (stale?.file === file ? undefined : stale?.stat);
};
fs.rmSync = (file, options) => {
  const stat = process.env.STALE_LOOKUPS && lstatSync(file, { throwIfNoEntry: false });
  if (stat?.isFile?.()) removed.set(file.toLowerCase(), { file, stat });
  rmSync(onDisk(file), options);
  if (fs.existsSync(file)) rmSync(onDisk(file), options);
};
const { native } = fs.realpathSync;
fs.renameSync = (from, to) => renameSync(onDisk(from), onDisk(to));
// Linux leaves the letter case of a resolved path as it was given.
fs.realpathSync.native = (file) => {
  const resolved = native(onDisk(file));
  const keepsCase = process.platform === 'linux' && resolved === onDisk(file);
  return keepsCase ? file : resolved;
};
