import path from 'node:path';
import { isOnPath } from '../../system/on-path.ts';
import type { Part, Proposer } from '../proposer.ts';

const MANIFESTS = [
  ...['pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini', 'pytest.ini'],
  ...['requirements.txt', 'requirements-dev.txt'],
];
const VENV_PYTEST = process.platform === 'win32' ? 'Scripts/pytest.exe' : 'bin/pytest';

export const proposer: Proposer = {
  knows: ['pytest'],
  manifests: MANIFESTS,
  needsNoManifest: true,
  checksOf(part, parts) {
    const isCovered = parts.some((above) => part.isInside(above) && usesPytest(above));
    if (isCovered || !usesPytest(part)) return [];
    const run = pytestOf(part);
    return [{ name: 'pytest', run, subset: `${run} {files}` }];
  },
};

function usesPytest(part: Part): boolean {
  return (
    ['pytest.ini', 'conftest.py', 'tests/conftest.py'].some((file) => part.has(file)) ||
    MANIFESTS.some((file) => /\bpytest\b/.test(part.text(file))) ||
    (part.has('tests') && ['pyproject.toml', 'setup.py'].some((file) => part.has(file)))
  );
}

function pytestOf(part: Part): string {
  for (const each of part.upwards) {
    const tool = ['uv', 'poetry'].find((name) => each.has(`${name}.lock`) && isOnPath(name));
    if (tool) return `${tool} run pytest`;
    const inVenv = ['.venv', 'venv']
      .map((venv) => `${venv}/${VENV_PYTEST}`)
      .find((file) => each.has(file));
    if (inVenv) return path.join(path.relative(part.folder, each.folder), inVenv);
  }
  return 'pytest';
}
