// How paths, variables and printed commands differ on Windows.
import path from 'node:path';
import { runnable } from '../../src/render/windows-commands.ts';
import { installedPathOf } from '../../src/system/executables.ts';

export const IS_WINDOWS = process.platform === 'win32';

/** `C:/shop` needs no escaping in sh, JSON, YAML or a regex, and Windows takes it as `C:\shop`. */
export const slashed = (file) => file.replaceAll(path.sep, '/');

/** A value for PATH that has this folder first. */
export const pathWith = (folder) => path.resolve(folder) + path.delimiter + process.env.PATH;

/** The variables that move the temporary folder. */
export const temporaryIn = (folder) => ({ TMPDIR: folder, TEMP: folder, TMP: folder });

/** `.venv/bin/pytest`, or `.venv\Scripts\pytest.exe`. */
export const inVenv = (program, venv = '.venv') => path.join(venv, installedPathOf(program));

/** `returnslip`, or `node 'C:/plugin/bin/returnslip'`. */
const LAUNCHER = runnable('returnslip list').replace(/ list$/, '');

/** Printed text, with each command starting `returnslip` as it does outside Windows. */
export const withPlainCommands = (text) => text.replaceAll(LAUNCHER, 'returnslip');
