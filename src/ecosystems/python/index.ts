import type { Ecosystem } from '../ecosystem.ts';
import { lendEnvironments, pythonPackages } from './environments.ts';
import { tools } from './tools.ts';

export const python: Ecosystem = {
  sources: ['.py', '.pyi'],
  settings: /^(?:setup\.py|\.coveragerc|requirements.*\.txt|Pipfile)$/,
  tools,
  environment: [
    ...['PYTHON*', 'VIRTUAL_ENV*', 'VIRTUALENV*', 'WORKON_HOME', 'PYENV_*', 'MYPY*', 'RUFF_*'],
    ...['PIP_*', 'PIPX_*', 'PIPENV_*', 'UV', 'UV_*', 'POETRY_*', 'PDM_*', 'HATCH_*', 'TOX_*'],
    ...['CONDA*', '_CONDA*', 'MAMBA_*', 'PIXI_*', 'PRE_COMMIT_HOME', 'Python*_ROOT_DIR'],
  ],
  packages: pythonPackages,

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
    return { env, copies: await lendEnvironments(checkout) };
  },
};
