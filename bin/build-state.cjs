// Keeps dist/ current and whole. A plugin install runs no scripts, so this is the only place where
// its build can happen. No dependencies here.
const fs = require('node:fs');
const path = require('node:path');
const { checksumOf, readIntact } = require('./checksum.cjs');

const ROOT = path.join(__dirname, '..');
const DIST = path.join(ROOT, 'dist');
const STAMP = path.join(DIST, 'build.json');

/**
 * What the last build read and wrote. A new source matters only once an old one imports it.
 * @typedef {object} Stamp
 * @property {Record<string, [version: string, checksum: string]>} sources By path from the root.
 * @property {Record<string, number>} bundles The size of each, by its name in dist/.
 */

/** @param {string} source */
function versionOf(source) {
  const stat = fs.statSync(`${ROOT}/${source}`, { throwIfNoEntry: false });
  return `${stat?.size} ${stat?.mtimeMs}`;
}

/**
 * @param {string} source
 * @returns {Stamp['sources'][string]}
 */
function describeSource(source) {
  return [versionOf(source), checksumOf(fs.readFileSync(`${ROOT}/${source}`))];
}

/**
 * Several builds may run at once, so a file is renamed into place.
 * @param {string} file
 * @param {string | Uint8Array} contents
 */
function publish(file, contents) {
  const draft = `${file}.${process.pid}.tmp`;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(draft, contents);
  fs.renameSync(draft, file);
}

/** @returns {Stamp} */
function readStamp() {
  return JSON.parse(fs.readFileSync(STAMP, 'utf8'));
}

/** The npm package comes built, and without its sources. */
function hasSources() {
  return fs.existsSync(path.join(ROOT, 'src'));
}

function isWritable() {
  try {
    fs.accessSync(fs.existsSync(DIST) ? DIST : ROOT, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** A copy of an installation has other modification times, so there the content decides. */
function needsBuild() {
  try {
    const stamp = readStamp();
    const { sources, bundles } = stamp;
    const touched = Object.keys(sources).filter((file) => sources[file]?.[0] !== versionOf(file));
    for (const file of touched) {
      const now = describeSource(file);
      if (now[1] !== sources[file]?.[1]) return true;
      sources[file] = now;
    }
    if (touched.length && isWritable()) publish(STAMP, JSON.stringify(stamp));

    // The library and the reaper are loaded by Node itself, where nothing could mend them.
    const isWhole = Object.keys(bundles).every(
      (name) => fs.statSync(`${DIST}/${name}`, { throwIfNoEntry: false })?.size === bundles[name],
    );
    return !isWhole && isWritable();
  } catch {
    return true;
  }
}

/**
 * Throws, with the cause and the fix, if no build can be made.
 * @param {string} reason
 */
function build(reason) {
  if (!hasSources()) throw new Error(`${reason}. Install returnslip again`);
  if (!fs.existsSync(path.join(ROOT, 'node_modules', 'esbuild'))) {
    throw new Error(`its dependencies are not installed. Run \`npm ci\` in ${ROOT}`);
  }
  if (!isWritable()) {
    throw new Error(
      `${reason}, and ${DIST} is read-only. Run it once as a user who can write there`,
    );
  }
  const { status, stderr } = require('node:child_process').spawnSync(
    process.execPath,
    ['--import', 'tsx', path.join('scripts', 'build.ts')],
    { cwd: ROOT, encoding: 'utf8', stdio: ['ignore', 'ignore', 'pipe'] },
  );
  // What an older build began may no longer fit, and the files have had time to change.
  Reflect.deleteProperty(globalThis, 'returnslipHeadStart');
  if (status !== 0) {
    const cause = /^.*\b(?:error|E[A-Z]{3,})\b.*$/im.exec(stderr ?? '')?.[0].trim() ?? 'no output';
    throw new Error(`its build failed (${cause}). Run \`npm ci\` in ${ROOT}`);
  }
}

function ensureBuilt() {
  if (hasSources() && needsBuild()) build('its build is missing or out of date');
}

/**
 * Builds again if the bundle is missing or damaged.
 * @param {string} name
 */
function readBundle(name) {
  const file = path.join(DIST, name);
  const intact = readIntact(file);
  if (intact) return intact;
  build(`${file} is missing or damaged`);
  const rebuilt = readIntact(file);
  if (!rebuilt) throw new Error(`a new build did not mend ${file}. Run the command again`);
  return rebuilt;
}

/** Reads every bundle, where a run reads only those that it needs. Throws if one stays damaged. */
function mendBundles() {
  for (const name of Object.keys(readStamp().bundles)) readBundle(name);
}

module.exports = { DIST, STAMP, describeSource, ensureBuilt, mendBundles, publish, readBundle };
