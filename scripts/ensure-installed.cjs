// Lets `npm start` and `npm test` work straight after a clone: runs `npm ci` in the current
// folder unless what is installed is at least as new as the lockfile.
const { execSync } = require('node:child_process');
const { statSync } = require('node:fs');

const installed = statSync('node_modules/.package-lock.json', { throwIfNoEntry: false });
if (!installed || installed.mtimeMs < statSync('package-lock.json').mtimeMs) {
  execSync('npm ci --include=dev --no-audit --no-fund', { stdio: 'inherit' });
}
