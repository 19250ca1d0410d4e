// Options that skip a test, by name and with the reason, where the machine lacks something.
import { spawnSync } from 'node:child_process';
import { IS_WINDOWS } from './platform.ts';

/** A toolchain. With REQUIRE_TOOLS set, the test runs and fails instead. */
export function needs(command) {
  const isMissing = spawnSync(command, { shell: true }).status !== 0;
  return { skip: isMissing && !process.env.REQUIRE_TOOLS && `\`${command}\` fails here` };
}

export const notOnWindows = (reason) => ({ skip: IS_WINDOWS && reason });

export const needsModes = notOnWindows('Windows has no file modes');
export const needsSymlinks = notOnWindows('on Windows, `ln -s` copies and git keeps no links');
export const needsSignals = notOnWindows('Windows has no signals or process groups');
export const needsAnyFileName = notOnWindows('Windows forbids this file name');
export const needsShebang = notOnWindows('Windows does not start a script as a program');
export const needsPosixVenv = notOnWindows(
  "on Windows, a virtual environment's scripts are .exe files",
);
export const needsRemovableCwd = notOnWindows('Windows keeps a folder that a process is in');

export const needsAll = (...options) => ({ skip: options.find(({ skip }) => skip)?.skip ?? false });

/** For a row of a table: what its scripts, or its functions, call for. */
export function needsFor(...steps) {
  const text = steps.join('\n');
  if (/\bln -s|\bsymlinkSync\b/.test(text)) return needsSymlinks;
  return /\bchmod /.test(text) ? needsModes : {};
}
