// Preloaded into a command, this makes one of its writes go wrong. A step is a call that changes
// something under FAULT_ROOT, or a git process that writes.
//   FAULT=kill:N   the process is killed at step N
//   FAULT=fail:N   step N fails
//   FAULT=full:N   step N and all later ones fail
//   FAULT=device   no file can be renamed from .git into the worktree
// The steps are listed in the file FAULT_LOG.
const childProcess = require('node:child_process');
const fs = require('node:fs');

const IN_GIT = /[\\/]\.git[\\/]/;
const { FAULT = '', FAULT_ROOT, FAULT_LOG } = process.env;
const [kind, faultyStep] = FAULT.split(':');
const log = fs.openSync(FAULT_LOG, 'w');
let steps = 0;
let isInsideCall = false;

function isFaulty(description) {
  fs.writeSync(log, `${description}\n`);
  steps++;
  return kind === 'full' ? steps >= Number(faultyStep) : steps === Number(faultyStep);
}

function strike(code = 'ENOSPC') {
  if (kind === 'kill') process.kill(process.pid, 'SIGKILL');
  throw Object.assign(new Error(`${code}: injected`), { code });
}

for (const name of ['writeFile', 'rename', 'rm', 'rmdir', 'mkdir', 'mkdtemp', 'fchmod', 'fsync']) {
  const real = fs[`${name}Sync`];
  fs[`${name}Sync`] = (target, ...rest) => {
    const isOurs = typeof target === 'number' || String(target).startsWith(FAULT_ROOT);
    const changesNothing = name === 'mkdir' && fs.existsSync(target);
    if (isInsideCall || !isOurs || changesNothing) return real(target, ...rest);
    isInsideCall = true;
    try {
      const leavesGit = name === 'rename' && IN_GIT.test(target) && !IN_GIT.test(rest[0]);
      if (kind === 'device' && leavesGit) strike('EXDEV');
      if (!isFaulty(`${name} ${target}`)) return real(target, ...rest);
      if (name === 'writeFile') real(target, rest[0].slice(0, rest[0].length >> 1), rest[1]);
      return strike();
    } finally {
      isInsideCall = false;
    }
  };
}

const { spawn } = childProcess;
childProcess.spawn = (program, args, options) => {
  const writing = args.find((word) => ['-w', 'checkout-index'].includes(word));
  if (!writing || !isFaulty(`git ${writing}`)) return spawn(program, args, options);
  return kind === 'kill' ? strike() : spawn('false', [], options);
};
