// Lets the npm scripts work straight after a clone: runs `npm ci` in each folder named, or in the
// current one, unless what is installed there is at least as new as the lockfile.
const { execSync } = require('node:child_process');
const { statSync } = require('node:fs');

const folders = process.argv.slice(2);
for (const cwd of folders.length ? folders : ['.']) {
  const installed = statSync(`${cwd}/node_modules/.package-lock.json`, { throwIfNoEntry: false });
  if (!installed || installed.mtimeMs < statSync(`${cwd}/package-lock.json`).mtimeMs) {
    execSync('npm ci --include=dev --no-audit --no-fund', { cwd, stdio: 'inherit' });
  }
}
