import path from 'node:path';
import { isOnPath } from '../../system/on-path.ts';
import { automationOf } from '../automation.ts';
import { lockfileCheck, type Part, type ProposedCheck, type Proposer } from '../proposer.ts';

const MANIFESTS = [
  ...['pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini', 'pytest.ini', 'manage.py'],
  ...['requirements.txt', 'requirements-dev.txt'],
];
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
  return MANIFESTS.some((file) => part.has(file)) || usesPytest(part);
}

function isDjango(part: Part): boolean {
  return /django/i.test(part.text('manage.py'));
}

function usesPytest(part: Part): boolean {
  const isPackage = ['pyproject.toml', 'setup.py'].some((file) => part.has(file));
  return (
    ['pytest.ini', 'conftest.py', 'tests/conftest.py'].some((file) => part.has(file)) ||
    MANIFESTS.some((file) => /\bpytest\b/.test(part.text(file))) ||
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
  // It would ask before it replaces a test database that a killed run has left.
  return [{ name: 'django-test', run: `${python} manage.py test --noinput` }];
}

/** Only with pytest-cov in the project's own environment, and with both of its files ignored. */
function withCoverage(run: string, part: Part): Partial<ProposedCheck> {
  const coverage = 'coverage.xml';
  const isInstalled = part.upwards.some((each) =>
    ['.venv', 'venv']
      .flatMap((venv) => [`${venv}/Lib`, ...each.filesIn(`${venv}/lib`)])
      .some((folder) => each.has(`${folder}/site-packages/pytest_cov`)),
  );
  const isOwn = run !== 'pytest';
  if (!isInstalled || !isOwn || !part.ignores(coverage) || !part.ignores('.coverage')) return {};
  const settings = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'pytest.ini']
    .map((file) => part.text(file))
    .join('\n');
  const options = settings.match(/^addopts\b.*(?:\n[ \t].*)*/gm)?.join() ?? '';
  // A `fail_under` that did not apply so far must not turn the check red.
  const start = /--cov(?![\w-])/.test(options) ? '' : ' --cov --cov-fail-under=0';
  return { run: `${run}${start} --cov-report=xml:${coverage}`, coverage };
}

function* analysesOf(part: Part): Iterable<ProposedCheck> {
  const automation = automationOf(part);
  const settings = ['pyproject.toml', 'setup.cfg', 'tox.ini']
    .map((file) => part.text(file))
    .join('\n');
  const hasSettings = (tool: string, ...files: string[]): boolean =>
    new RegExp(String.raw`^\[(?:tool\.)?${tool}[\].]`, 'm').test(settings) ||
    files.some((file) => part.has(file));
  const isRun = (command: string): boolean =>
    new RegExp(String.raw`(?:^|\s)${command}(?:\s|$)`, 'm').test(automation);
  const check = (name: string, tool: string, args: string, paths?: string[]): ProposedCheck[] => {
    const program = installed(tool, part);
    return program ? [{ name, run: `${program} ${args}`.trim(), ...(paths && { paths }) }] : [];
  };

  if (hasSettings('mypy', 'mypy.ini', '.mypy.ini') || isRun('mypy')) {
    yield* check('mypy', 'mypy', mypyTargets(part, settings, automation));
  }
  if (hasSettings('pyright', 'pyrightconfig.json') || isRun('pyright')) {
    yield* check('pyright', 'pyright', '');
  }
  if (hasSettings('ruff', 'ruff.toml', '.ruff.toml') || isRun('ruff(?:[ -]check)?(?! format)')) {
    yield* check('ruff', 'ruff', 'check --no-fix .');
  }
  // With no settings, CI usually picks the rules by flags. Given a folder, it would enter `.venv`.
  if (hasSettings('flake8', '.flake8')) yield* check('flake8', 'flake8', '{files}', ['**/*.py']);

  const ownRuff = part.text('ruff.toml') + part.text('.ruff.toml');
  if (hasSettings('ruff.format') || /^\[format\]/m.test(ownRuff) || isRun('ruff[ -]format')) {
    yield* check('ruff-format', 'ruff', 'format --check .');
  } else if (hasSettings('black') || isRun('black')) yield* check('black', 'black', '--check .');
}

/** Nothing where the settings name them, as a target on the command line would outrank those. */
function mypyTargets(part: Part, settings: string, automation: string): string {
  const all = [settings, part.text('mypy.ini'), part.text('.mypy.ini')].join('\n');
  if (/^\[(?:tool\.)?mypy\](?:\n(?!\[).*)*\n(?:files|packages|modules) *=/m.test(all)) return '';
  const words = /\bmypy ([\w ./=-]+)$/m.exec(automation)?.[1]?.split(' ') ?? [];
  const named = words.filter((word) => /^(?:\.$|\w[\w/-]*(?:\.py)?$)/.test(word) && part.has(word));
  return named.join(' ') || (part.has('src') ? 'src' : '.');
}

/** A check whose tool is missing could never start. */
function installed(tool: string, part: Part): string | undefined {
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

function inVenv(program: string, part: Part, owner: Part): string | undefined {
  const inner = process.platform === 'win32' ? `Scripts/${program}.exe` : `bin/${program}`;
  const file = ['.venv', 'venv'].map((venv) => `${venv}/${inner}`).find((each) => owner.has(each));
  return file && path.join(path.relative(part.folder, owner.folder), file);
}
