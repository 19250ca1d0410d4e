// A second checkout has to test its own code, and not that of the tree it was installed from.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { withVariables } from '../helpers/environment.ts';
import { inVenv, IS_WINDOWS, pathWith, slashed } from '../helpers/platform.ts';
import { CONFIG, Project } from '../helpers/project.ts';
import { needs, needsFor } from '../helpers/tools.ts';
import { breakSum, RUNNERS } from './projects.ts';

const PYTHON = needs('python3 -m venv -h');

/** The two forms that `pip install -e` takes: a folder on the path, and an import hook. */
const INSTALLS = {
  'a path': (root) => ({ 'calc.pth': `${root}/src\n` }),
  'a hook': (root) => ({
    'calc.pth': 'import __editable___calc\n',
    '__editable___calc.py': `import sys, importlib.util as u
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name == "calc":
            return u.spec_from_file_location(name, "${root}/src/calc/__init__.py")
sys.meta_path.append(Finder)\n`,
  }),
};

const OWN_PYTHON = slashed(inVenv('python', '../venv'));

function installed(install, command = `${OWN_PYTHON} -m unittest`) {
  const { 'calc.py': source, ...files } = RUNNERS.unittest.files;
  const project = new Project({
    ...files,
    'src/calc/__init__.py': `from . import _version\n${source}`,
    'pyproject.toml': '',
    '.gitignore': '__pycache__/\n_version.py\n*.so\n',
  });
  project.configure(JSON.stringify({ checks: { test: command.replaceAll('..', project.dir) } }));
  project.write('src/calc/_version.py', '');
  const site = project.sh(
    `python3 -m venv --without-pip ../venv
    ${OWN_PYTHON} -c 'import sysconfig; print(sysconfig.get_path("purelib"))'`,
  );
  for (const [name, text] of Object.entries(install(project.root))) {
    project.write(`${site}/${name}`, text);
  }
  return project;
}

async function inWorktree(project, folder = `${project.dir}/own`) {
  project.sh(`git worktree add -q ${folder}`);
  project.root = folder;
  return project.begin();
}

for (const [name, install] of Object.entries(INSTALLS)) {
  for (const fresh of [false, true]) {
    test(
      `an editable install by ${name} follows to ${fresh ? 'a checkout' : 'a worktree'}`,
      PYTHON,
      async () => {
        const project = await inWorktree(installed(install));
        project.write('notes.md');
        await project.expect({ created: ['notes.md'] }, 'accept', [], { fresh });
        const claims = {
          created: ['notes.md'],
          ...breakSum(project, { source: 'src/calc/__init__.py' }),
        };
        await project.expect(claims, 'resume', ['gate-contradicted'], { fresh });
      },
    );
  }
}

test(
  'a command that sets its own PYTHONPATH leaves the gate unchecked',
  PYTHON,
  async (context) => {
    const project = await inWorktree(
      installed(
        INSTALLS['a path'],
        `PYTHONPATH=. ${IS_WINDOWS ? 'python' : 'python3'} -m unittest`,
      ),
    );
    withVariables(context, { PATH: pathWith(path.dirname(`${project.root}/${OWN_PYTHON}`)) });
    const claims = breakSum(project, { source: 'src/calc/__init__.py' });
    const grade = await project.expect(claims, 'review', ['gate-clouded']);
    assert.equal(grade.gate, 'unchecked');
    assert.match(grade.findings[0].fix, /would import from/);
  },
);

test('so does a change to an extension that was built in the other tree', PYTHON, async () => {
  const project = installed(INSTALLS['a path']);
  project.write('src/calc/fast.so');
  (await inWorktree(project)).write('src/calc/fast.c');
  await project.expect({ created: ['src/calc/fast.c'] }, 'review', ['gate-clouded']);
});

for (const [name, install, share] of [
  ['nested in the first, with no packages', 'ln -s ../packages/calc node_modules/calc', ':'],
  [
    'with a link to the packages',
    'ln -s ../packages/calc node_modules/calc',
    'ln -s ../../node_modules .',
  ],
  [
    'with a stale copy of a package',
    'cp -r packages/calc node_modules',
    'cp -r ../../node_modules .',
  ],
]) {
  test(
    `npm workspaces in a worktree ${name} test that worktree`,
    needsFor(install, share),
    async () => {
      const project = new Project({
        'package.json': '{"workspaces": ["packages/*"]}',
        'packages/calc/package.json': '{"name": "calc"}',
        'packages/calc/index.js': 'exports.add = (a, b) => a + b;\n',
        'check.js': "require('node:assert').equal(require('calc').add(1, 2), 3);\n",
        '.gitignore': 'node_modules\n.trees/\n',
        [CONFIG]: 'checks: {test: node check.js}',
      });
      project.sh(
        `mkdir node_modules; ${install}; git worktree add -q .trees/own; cd .trees/own; ${share}`,
      );
      project.root += '/.trees/own';
      (await project.begin()).write('notes.md');
      await project.expect({ created: ['notes.md'] }, 'accept');
      const claims = {
        created: ['notes.md'],
        ...breakSum(project, { source: 'packages/calc/index.js' }),
      };
      await project.expect(claims, 'resume', ['gate-contradicted']);
    },
  );
}
