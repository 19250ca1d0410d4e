import path from 'node:path';
import { isOnPath, installedPathOf } from '../../system/executables.ts';
import { automationOf } from '../automation.ts';
import type { Part } from '../part.ts';
import { lockfileCheck, type ProposedCheck, type Proposer } from '../proposer.ts';

const MANIFESTS = [
  ...['pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini', 'pytest.ini', 'manage.py'],
  ...['requirements.txt', 'requirements-dev.txt'],
];
const SHARED_SETTINGS = ['pyproject.toml', 'setup.cfg', 'tox.ini'];
const VENVS = ['.venv', 'venv'];
const LOCK_CHECKS = { uv: 'uv lock --check', poetry: 'poetry check --lock' };

export const proposer: Proposer = {
  knows: ['pytest', 'Django'],
  manifests: MANIFESTS,
  needsNoManifest: true,
  checksOf(part, parts) {
    const above = parts.filter((each) => part.isInside(each) && isPython(each));
    const isCovered = above.some(usesPytest);
    return [
      ...lockfilesOf(part),
      ...(isCovered ? [] : testsOf(part)),
      ...(isPython(part) && !above.length ? analysesOf(part) : []),
    ];
  },
};

function isPython(part: Part): boolean {
  return part.hasAny(MANIFESTS) || usesPytest(part);
}

function isDjango(part: Part): boolean {
  return /django/i.test(part.text('manage.py'));
}

function usesPytest(part: Part): boolean {
  const isPackage = part.hasAny(['pyproject.toml', 'setup.py']);
  return (
    part.hasAny(['pytest.ini', 'conftest.py', 'tests/conftest.py']) ||
    /\bpytest\b/.test(part.textOfAll(MANIFESTS)) ||
    (part.has('tests') && isPackage && !isDjango(part))
  );
}

function lockfilesOf(part: Part): ProposedCheck[] {
  return Object.entries(LOCK_CHECKS)
    .filter(([tool]) => part.has(`${tool}.lock`) && part.has('pyproject.toml') && isOnPath(tool))
    .map(([tool, run]) => lockfileCheck(tool, run, ['**/pyproject.toml', `${tool}.lock`]));
}

function testsOf(part: Part): ProposedCheck[] {
  if (usesPytest(part)) {
    const run = inEnvironment('pytest', part) ?? 'pytest';
    return [{ name: 'pytest', run, subset: `${run} {files}`, ...withCoverage(run, part) }];
  }
  if (!isDjango(part)) return [];
  const python = inEnvironment('python', part) ?? (isOnPath('python') ? 'python' : 'python3');
  // Without `--noinput`, Django asks before it replaces a test database that a killed run has left.
  return [{ name: 'django-test', run: `${python} manage.py test --noinput` }];
}

/** Only with pytest-cov in the project's own environment, and with both of its files ignored. */
function withCoverage(run: string, part: Part): Partial<ProposedCheck> {
  const coverage = 'coverage.xml';
  const isInstalled = part.upwards.some((each) =>
    VENVS.flatMap((venv) => [`${venv}/Lib`, ...each.filesIn(`${venv}/lib`)]).some((folder) =>
      each.has(`${folder}/site-packages/pytest_cov`),
    ),
  );
  const isInOwnEnvironment = run !== 'pytest';
  if (
    !isInstalled ||
    !isInOwnEnvironment ||
    !part.ignores(coverage) ||
    !part.ignores('.coverage')
  ) {
    return {};
  }
  const settings = part.textOfAll([...SHARED_SETTINGS, 'pytest.ini']);
  const options = settings.match(/^addopts\b.*(?:\n[ \t].*)*/gm)?.join() ?? '';
  // A `fail_under` that did not apply so far must not turn the check red.
  const start = /--cov(?![\w-])/.test(options) ? '' : ' --cov --cov-fail-under=0';
  return { run: `${run}${start} --cov-report=xml:${coverage}`, coverage };
}

function* analysesOf(part: Part): Iterable<ProposedCheck> {
  const automation = automationOf(part);
  const settings = part.textOfAll(SHARED_SETTINGS);
  const hasSettings = (tool: string, ...files: string[]): boolean =>
    new RegExp(String.raw`^\[(?:tool\.)?${tool}[\].]`, 'm').test(settings) || part.hasAny(files);
  const isRun = (command: string): boolean =>
    new RegExp(String.raw`(?:^|\s)${command}(?:\s|$)`, 'm').test(automation);
  const check = (name: string, tool: string, args: string, paths?: string[]): ProposedCheck[] => {
    const program = commandIfInstalled(tool, part);
    return program ? [{ name, run: `${program} ${args}`.trim(), ...(paths && { paths }) }] : [];
  };

  if (hasSettings('mypy', 'mypy.ini', '.mypy.ini') || isRun('mypy')) {
    yield* check('mypy', 'mypy', mypyTargets(part, automation));
  }
  if (hasSettings('pyright', 'pyrightconfig.json') || isRun('pyright')) {
    yield* check('pyright', 'pyright', '');
  }
  if (hasSettings('ruff', 'ruff.toml', '.ruff.toml') || isRun('ruff(?:[ -]check)?(?! format)')) {
    yield* check('ruff', 'ruff', 'check --no-fix .');
  }
  // Without a file of settings, CI picks flake8's rules by flags that this check would lack.
  // flake8 gets files, since given a folder it would enter `.venv`.
  if (hasSettings('flake8', '.flake8')) yield* check('flake8', 'flake8', '{files}', ['**/*.py']);

  const ownRuff = part.textOfAll(['ruff.toml', '.ruff.toml']);
  if (hasSettings('ruff.format') || /^\[format\]/m.test(ownRuff) || isRun('ruff[ -]format')) {
    yield* check('ruff-format', 'ruff', 'format --check .');
  } else if (hasSettings('black') || isRun('black')) yield* check('black', 'black', '--check .');
}

/** Empty if mypy's settings name its targets, as one on the command line would replace those. */
function mypyTargets(part: Part, automation: string): string {
  const settings = part.textOfAll([...SHARED_SETTINGS, 'mypy.ini', '.mypy.ini']);
  if (/^\[(?:tool\.)?mypy\](?:\n(?!\[).*)*\n(?:files|packages|modules) *=/m.test(settings)) {
    return '';
  }
  const words = /\bmypy ([\w ./=-]+)$/m.exec(automation)?.[1]?.split(' ') ?? [];
  const named = words.filter((word) => /^(?:\.$|\w[\w/-]*(?:\.py)?$)/.test(word) && part.has(word));
  return named.join(' ') || (part.has('src') ? 'src' : '.');
}

/** How to start a tool. Nothing if it is not installed, as its check could never start. */
function commandIfInstalled(tool: string, part: Part): string | undefined {
  const isLocked = part.upwards.some((each) =>
    Object.keys(LOCK_CHECKS).some((name) =>
      each.text(`${name}.lock`).includes(`\nname = "${tool}"\n`),
    ),
  );
  const own = isLocked
    ? inEnvironment(tool, part)
    : part.upwards.map((each) => inVenv(tool, part, each)).find(Boolean);
  return own ?? (isOnPath(tool) ? tool : undefined);
}

/** How to start a program of the project's own environment, if it has one. */
function inEnvironment(program: string, part: Part): string | undefined {
  for (const each of part.upwards) {
    const tool = Object.keys(LOCK_CHECKS).find(
      (name) => each.has(`${name}.lock`) && isOnPath(name),
    );
    const command = tool ? `${tool} run ${program}` : inVenv(program, part, each);
    if (command) return command;
  }
  return undefined;
}

/** The program's path from `part`, if it is in a virtual environment in the folder of `owner`. */
function inVenv(program: string, part: Part, owner: Part): string | undefined {
  const file = VENVS.map((venv) => `${venv}/${installedPathOf(program)}`).find((each) =>
    owner.has(each),
  );
  return file && path.join(path.relative(part.folder, owner.folder), file);
}
