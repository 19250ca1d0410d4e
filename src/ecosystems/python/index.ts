import path from 'node:path';
import { realPath } from '../../system/paths.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { mayRun } from '../make/recipes.ts';
import { lendEnvironments, pythonPackages, updatedPackages } from './environments.ts';
import { ownCode } from './own-code.ts';
import { proposer } from './propose.ts';
import { doctest } from './readers/doctest.ts';
import { pytest } from './readers/pytest.ts';
import { unittest } from './readers/unittest.ts';
import { withPythonShim } from './shim.ts';
import { subset } from './subset.ts';
import { tests } from './tests.ts';
import { tools } from './tools.ts';

/** Has pytest list every test, the failures last. */
const PYTEST_LIST = '-rpxXsfE';
/** These have no variable for their options, so the shim makes them verbose. */
const STANDARD_RUNNERS = /\bunittest\b|-m doctest\b|(?:manage\.py|django-admin|-m django) test\b/;

export const python: Ecosystem = {
  sources: ['.py', '.pyi'],
  syntax: { kind: 'python' },
  coverage: {
    declaration: /^(?:import|from) \S|^__all__\b/,
    unlisted: /\.pyi$|(?:^|\/)(?:noxfile|docs?\/conf)\.py$/,
  },
  suppression:
    /# *(?:(?:\w+: *)?(noqa)\b|((?:type|pyright): *ignore|pylint: *disable|mypy: *ignore-errors|pragma: no cover|nosec))|\braise NotImplementedError/,
  longString: /"""|'''/g,
  output: {
    packages: ['site-packages'],
    builds: ['.venv', 'venv'],
    refilled: ['.tox', '.nox'],
    caches: ['__pycache__', '.pytest_cache', '.mypy_cache', '.ruff_cache'],
    litter: ['htmlcov', '.coverage'],
    otherFolders: [
      '__pypackages__',
      '.eggs',
      '.pixi',
      '.conda',
      'staticfiles',
      '.hypothesis',
      '.ipynb_checkpoints',
    ],
    otherFiles: /\.(?:py[cod]|whl)$|_pb2\w*\.pyi?$|^_version\.py$|^\.coverage/,
    marks: ['pyvenv.cfg', 'conda-meta'],
    lockfiles: ['poetry.lock', 'uv.lock', 'pdm.lock', 'Pipfile.lock'],
  },
  settings: /^(?:setup\.py|\.coveragerc|requirements.*\.txt|Pipfile)$/,
  tools,
  wrappers: ['uv', 'poetry'],
  interpreter: { program: /^python[\d.]*$/, scripts: ['.py'] },
  readers: [pytest, unittest, doctest],
  subset,
  tests,
  proposer,
  ownCode,
  listing: {
    refusal: PYTEST_LIST,
    variablesFor(launch) {
      const options = launch.env.PYTEST_ADDOPTS ?? process.env.PYTEST_ADDOPTS ?? '';
      const forUnittest =
        mayRun(launch, STANDARD_RUNNERS) &&
        withPythonShim({ RETURNSLIP_UNITTEST: 'verbose' }, launch.env);
      return { PYTEST_ADDOPTS: `${options} ${PYTEST_LIST}`.trim(), ...forUnittest };
    },
  },
  environment: [
    ...['PYTHON*', 'VIRTUAL_ENV*', 'VIRTUALENV*', 'WORKON_HOME', 'PYENV_*', 'MYPY*', 'RUFF_*'],
    ...['PIP_*', 'PIPX_*', 'PIPENV_*', 'UV', 'UV_*', 'POETRY_*', 'PDM_*', 'HATCH_*', 'TOX_*'],
    ...['CONDA*', '_CONDA*', 'MAMBA_*', 'PIXI_*', 'PRE_COMMIT_HOME', 'Python*_ROOT_DIR'],
  ],
  packages: pythonPackages,
  unrecordedUpdates: updatedPackages,

  async isolate(checkout) {
    const env = {
      // Each of these can name an environment of the user's, or make one outside the checkout.
      UV_PROJECT_ENVIRONMENT: undefined,
      TOX_WORK_DIR: undefined,
      POETRY_VIRTUALENVS_IN_PROJECT: 'true',
      PIPENV_VENV_IN_PROJECT: '1',
      // A global Python cannot be copied, so `pip install -e .` must not point it at old code.
      ...(!checkout.isAsked && { PIP_REQUIRE_VIRTUALENV: 'true' }),
    };
    const lent = await lendEnvironments(checkout);
    return { ...lent, env: { ...env, ...lent.env } };
  },

  packagesOutside() {
    const { VIRTUAL_ENV } = process.env;
    return VIRTUAL_ENV ? [realPath(path.resolve(VIRTUAL_ENV))] : [];
  },
};
