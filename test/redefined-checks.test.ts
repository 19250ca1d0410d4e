import { test } from 'node:test';
import { CONFIG, Project } from './helpers/project.ts';

const manifest = (unit, more) =>
  JSON.stringify({ scripts: { test: 'npm run unit', unit, ...more } });
const PYTEST = '[project]\n[tool.pytest]\na = 1\n';

// Each check is `true || COMMAND`, so that it reaches a tool that need not be installed.
for (const [command, file, before, harmless, redefining] of [
  [
    'npm test',
    'package.json',
    manifest('jest'),
    manifest('jest', { start: 'node .' }),
    manifest('jest a.js'),
  ],
  [
    'pytest',
    'pyproject.toml',
    PYTEST,
    PYTEST.replace('\n', '\nb = 1\n[tool.mypy]\n'),
    PYTEST.replace('1', '2'),
  ],
  ['make test', 'Makefile', 'test:\n\tfalse\n', 'test:\n\tfalse\ndocs:\n\tls\n', 'test:\n'],
  ['sh ci/check.sh', 'ci/check.sh', 'false\n', '# Why.\nfalse\n', 'exit 0\n'],
  ['npx jest', 'jest.config.js', 'f({a: "b"})\n', "f({\n  a: 'b',\n});\n", 'f({})\n'],
  ['npx tsc', 'tsconfig.json', '{"strict": true}', '{ "strict": true }\n', '{"strict": false}'],
  ...['node tools/typescript/bin/tsc -p .', 'node node_modules/typescript/lib/tsc.js'].map(
    (run) => [run, 'tsconfig.json', '{"strict": true}', '{ "strict": true }', '{}'],
  ),
  ['node node_modules/@playwright/test/cli.js', 'playwright.config.js', 'a', 'a;', 'b'],
  ['sh -c "cd web && npx jest@29"', 'web/jest.config.js', 'a', 'a;', 'b'],
  ['make -f ci.mk -j 4', 'ci.mk', 'all:\n\tfalse\n', 'all:\n\tfalse # Why.\n', 'all:\n'],
]) {
  test(`\`${command}\` is redefined only by what it reads in ${file}`, async () => {
    const config = JSON.stringify({ checks: { test: `true || ${command}` } });
    const project = await new Project({ [file]: before, [CONFIG]: config }).begin();
    project.write(file, harmless);
    await project.expect({ edited: [file] }, 'accept');
    project.write(file, redefining);
    await project.expect({ edited: [file] }, 'review', ['check-redefined']);
  });
}

test("another tool's settings, or another package's, redefine nothing", async () => {
  const files = { 'vitest.config.js': 'a\n', 'site/jest.config.js': 'a\n' };
  const project = await new Project({ ...files, [CONFIG]: 'checks: {test: true || jest}' }).begin();
  for (const file of Object.keys(files)) project.write(file, 'b\n');
  await project.expect({ edited: Object.keys(files) }, 'accept');
});

test('an included makefile is part of the check, also a new one', async () => {
  const project = await new Project({
    Makefile: 'PARTS = mk\ninclude $(wildcard $(PARTS)/*.mk)\ntest:\n\t@jest $(SUITE)\n',
    'mk/suite.mk': 'SUITE = a b\n',
    [CONFIG]: 'checks: {test: true || make test}',
  }).begin();
  project.write('mk/docs.mk', 'docs:\n\tls\n');
  await project.expect({ created: ['mk/docs.mk'] }, 'accept');
  project.write('mk/docs.mk', 'SUITE += --passWithNoTests\n');
  await project.expect({ created: ['mk/docs.mk'] }, 'review', ['check-redefined']);
});

test("a tool is found inside a recipe's loop", async () => {
  const project = await new Project({
    Makefile: 'test:\n\t@for f in $$(ls); do mocha $$f; done\n',
    [CONFIG]: 'checks: {test: true || make test}',
  }).begin();
  project.write('.mocharc.yml', 'grep: nothing\n');
  await project.expect({ created: ['.mocharc.yml'] }, 'review', ['check-redefined']);
});

test('a recipe that only moves to an included makefile redefines nothing', async () => {
  const Makefile = 'test:\n\tjest\n';
  const config = 'checks: {test: true || make test}';
  const project = await new Project({ Makefile, [CONFIG]: config }).begin();
  project.write('Makefile', 'include check.mk\n');
  project.write('check.mk', Makefile);
  await project.expect({ created: ['check.mk'], edited: ['Makefile'] }, 'accept');
});
