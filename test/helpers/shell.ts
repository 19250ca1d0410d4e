// Shell scripts that work alike with GNU's tools, macOS's, and those of Git for Windows.
import { spawnSync } from 'node:child_process';

/** On Windows, sh would expand the globs and quotes in an argument, so the script goes in a variable. */
export function runSh(script, { env = process.env, ...options } = {}) {
  return spawnSync('sh', ['-c', 'eval "$TEST_SCRIPT"'], {
    encoding: 'utf8',
    env: { ...env, TEST_SCRIPT: `unset TEST_SCRIPT; ${script}` },
    ...options,
  });
}

/** The `sed -i` of GNU and that of macOS agree only when they are asked for a backup. */
export function sedInPlace(script, ...files) {
  const backups = files.map((file) => `${file}.old`);
  return `sed -i.old '${script}' ${files.join(' ')}; rm -f ${backups.join(' ')}`;
}

export const prependLine = (line, ...files) => sedInPlace(`1i\\\n${line}\n`, ...files);
export const appendAfter = (pattern, line, file) => sedInPlace(`/${pattern}/a\\\n${line}\n`, file);

/** Prints another text in each run. macOS's `date` has no `%N`, and cmd.exe's sets the clock. */
export const NEW_EACH_TIME = 'node -p process.pid';
