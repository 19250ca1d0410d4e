import { linesWith, type Tool } from '../tool.ts';

/** A tool's tables, such as `[tool.ruff.lint]` or `[tool:pytest]`, each up to the next table. */
function pythonTables(name: string): [RegExp, RegExp] {
  return [
    /^(?:pyproject\.toml|setup\.cfg|tox\.ini)$/,
    new RegExp(String.raw`^\[+(?:tool[.:])?${name}\b.*(?:\n(?!\[).*)*`, 'gm'),
  ];
}

export const tools: Tool[] = [
  { program: /^(?:pytest|py\.test|unittest)$/, purpose: 'tests' },
  {
    program: /^(?:pytest|py\.test|tox|nox)$/,
    files: /^\.?pytest\.(?:ini|toml)$/,
    sections: [pythonTables('pytest')],
    configFlags: ['-c'],
  },
  {
    program: /^(?:pytest|py\.test|tox|nox)$/,
    sections: [
      [
        /^conftest\.py$/,
        linesWith('collect_ignore|pytest_collection_modifyitems|pytest_ignore_collect'),
      ],
    ],
    nests: true,
    configFlags: [],
  },
  { program: /^tox$/, files: /^tox\.(?:ini|toml)$/, sections: [pythonTables('tox')] },
  { program: /^nox$/, files: /^noxfile\.py$/ },
  {
    program: /^mypy$/,
    purpose: 'analysis',
    files: /^\.?mypy\.ini$/,
    sections: [pythonTables('mypy')],
    configFlags: ['--config-file'],
  },
  {
    program: /^pyright$/,
    purpose: 'analysis',
    files: /^pyrightconfig\.json$/,
    sections: [pythonTables('pyright')],
  },
  {
    program: /^ruff$/,
    purpose: 'analysis',
    files: /^\.?ruff\.toml$/,
    sections: [pythonTables('ruff')],
    nests: true,
  },
  { program: /^black$/, purpose: 'analysis', sections: [pythonTables('black')] },
  {
    program: /^flake8$/,
    purpose: 'analysis',
    files: /^\.flake8$/,
    sections: [pythonTables('flake8')],
  },
  {
    program: /^pylint$/,
    purpose: 'analysis',
    files: /^\.?pylintrc$/,
    sections: [pythonTables('pylint')],
  },
];
