// Loads a bundle with the code that V8 compiled for it in an earlier run. Compiling is about half of
// a grade's own time, and Node has a cache for that only from version 22 on.
const fs = require('node:fs');
const path = require('node:path');
const { Script } = require('node:vm');
const { DIST, publish, readBundle } = require('./build-state.cjs');
const { readIntact, withChecksum } = require('./checksum.cjs');

/** @type {Map<string, {exports: any}>} */
const modules = new Map();

/**
 * The cache holds the functions that a run called, so each `use` of a bundle has its own.
 * @param {string} bundle Its name in dist/.
 * @param {string} use
 * @returns {any}
 */
function requireCached(bundle, use) {
  const known = modules.get(bundle);
  if (known) return known.exports;
  const { content, checksum } = readBundle(bundle);
  const loaded = { exports: {} };
  modules.set(bundle, loaded);

  // V8 tells one source from another only by its length.
  const name = [bundle, use, checksum, process.version, process.arch].join('-');
  const cache = path.join(DIST, 'cache', name);
  const cachedData = readIntact(cache)?.content;
  const source = `(function (exports, require, module, __dirname) {${content.toString('latin1')}\n})`;
  const script = new Script(source, { filename: path.join(DIST, bundle), cachedData });
  if (!cachedData || script.cachedDataRejected) saveOnExit(script, cache);

  /** @param {string} wanted */
  const requireBeside = (wanted) =>
    wanted.startsWith('./') ? requireCached(path.basename(wanted), use) : require(wanted);
  script.runInThisContext()(loaded.exports, requireBeside, loaded, DIST);
  return loaded.exports;
}

/** @type {[Script, string][]} */
const unsaved = [];

/**
 * @param {Script} script
 * @param {string} cache
 */
function saveOnExit(script, cache) {
  unsaved.push([script, cache]);
  if (unsaved.length > 1) return;
  process.once('exit', (status) => {
    // A run that was refused has compiled next to nothing.
    for (const [compiled, file] of status === 2 ? [] : unsaved) save(compiled, file);
  });
}

/**
 * @param {Script} script
 * @param {string} cache
 */
function save(script, cache) {
  try {
    fs.accessSync(DIST, fs.constants.W_OK);
    publish(cache, withChecksum(script.createCachedData()));
  } catch {
    // The installation may be read-only. It then only runs slower.
  }
}

module.exports = { requireCached };
