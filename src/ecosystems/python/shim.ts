import path from 'node:path';
import { PLUGIN_ROOT } from '../../system/plugin-root.ts';

/** The folder of a `sitecustomize.py`, which every Python imports from its path as it starts. */
const PYTHON_SHIM = path.join(PLUGIN_ROOT, 'shims');

export function withPythonShim(
  variables: NodeJS.ProcessEnv,
  env: NodeJS.ProcessEnv,
): NodeJS.ProcessEnv {
  const folders = (env.PYTHONPATH ?? process.env.PYTHONPATH)?.split(path.delimiter) ?? [];
  const PYTHONPATH = [...new Set([PYTHON_SHIM, ...folders])].filter(Boolean).join(path.delimiter);
  return { PYTHONPATH, ...variables };
}
