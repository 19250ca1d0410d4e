// Lets the npm scripts work straight after a clone: runs `npm ci` in each folder named, or in the
// current one, unless what is installed there is at least as new as the lockfile.
const { execSync } = require('node:child_process');
const { existsSync, statSync } = require('node:fs');

/** @param {string} cwd */
function install(cwd, flags = '') {
  execSync(`npm ci --include=dev --no-audit --no-fund ${flags}`, { cwd, stdio: 'inherit' });
}

const folders = process.argv.slice(2);
if (process.env.npm_lifecycle_event === 'prepare') {
  // npm has just installed the packages, unless it omits these or installs a git URL globally.
  if (!existsSync('node_modules/typescript')) install('.', '--ignore-scripts --global=false');
} else {
  for (const cwd of folders.length ? folders : ['.']) {
    const installed = statSync(`${cwd}/node_modules/.package-lock.json`, { throwIfNoEntry: false });
    if (!installed || installed.mtimeMs < statSync(`${cwd}/package-lock.json`).mtimeMs) {
      install(cwd);
    }
  }
}
