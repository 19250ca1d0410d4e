// Starts a bundle from dist/, building it first where that is needed. No dependencies here.
const fs = require('node:fs');
const { ensureBuilt } = require('./build-state.cjs');
const { requireCached } = require('./code-cache.cjs');

function requireNewEnoughNode() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new Error(`it needs Node 20.19 or later, and this is ${process.version}`);
  }
}

/**
 * @param {string} bundle
 * @param {string} use What it is loaded for, such as a command or an event.
 */
function load(bundle, use = '') {
  requireNewEnoughNode();
  ensureBuilt();
  return requireCached(`${bundle}.cjs`, /^[\w-]{1,20}$/.test(use) ? use : '');
}

/** @param {unknown} error */
function causeOf(error) {
  return String(error instanceof Error ? error.message : error).replace(/\n[^]*/, '');
}

/**
 * Whether a command starts by reading the worktree. If it first waits for standard input, the agent
 * at the other end of the pipe may still be writing files.
 * @param {string[]} words
 */
function readsTreeAtOnce([command = '', ...args]) {
  if (command === 'begin') return !args.some((word) => /(?:^|=)-$|\/dev\//.test(word));
  if (command !== 'check') return command === 'receipt';
  const [file = ''] = args;
  return fs.existsSync(file) && fs.statSync(file).isFile();
}

/** @param {string} folder */
function giveHeadStart(folder) {
  try {
    requireNewEnoughNode();
    requireCached('head-start.cjs', '').giveHeadStart(folder);
  } catch {
    // Loading the command meets the same fault, and reports it.
  }
}

/**
 * True if it has ended a turn that only talked. That turn's start has checked the build.
 * @param {unknown} payload
 * @param {string | undefined} host
 * @returns {Promise<boolean>}
 */
async function endQuietTurn(payload, host) {
  try {
    requireNewEnoughNode();
    return await requireCached('quiet-turn.cjs', '').endQuietTurn(payload, host);
  } catch {
    // The whole hook meets the same fault, and deals with it.
    return false;
  }
}

/** @param {string} bundle */
function launch(bundle) {
  try {
    const words = [...(bundle === 'returnslip' ? [] : ['check']), ...process.argv.slice(2)];
    const asksAbout = words.some((word) => ['-h', '--help', '--version'].includes(word));
    if (!asksAbout && readsTreeAtOnce(words)) giveHeadStart(process.cwd());
    load(bundle, asksAbout ? 'help' : words[0]);
  } catch (error) {
    process.stderr.write(`returnslip cannot start: ${causeOf(error)}.\n`);
    process.exitCode = 2;
  }
}

module.exports = { causeOf, endQuietTurn, giveHeadStart, launch, load };
