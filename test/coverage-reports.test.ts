// Reports of coverage as real tools write them, and as accidents leave them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { coverageRule } from '../src/rules/coverage.ts';
import { readCoverage } from '../src/checks/coverage/watch.ts';
import { fixture, Project } from './helpers/project.ts';

const carts = (ending) => ({ [`shop/cart.${ending}`]: '', [`other/cart.${ending}`]: '' });
const classes = (module = '') => ({
  [`${module}src/main/java/shop/Cart.java`]: 'package shop;\n',
  [`${module}src/main/java/other/Cart.java`]: 'package other;\n',
});
const GO = { ...carts('go'), 'go.mod': 'module example.invalid/m\n' };
const capture = (name) => fixture(`coverage/${name}`);

async function read(files, text, { report = 'build/report', cwd = '' } = {}) {
  const project = new Project(files);
  const { root } = project;
  const written = project.write(report, text.replaceAll('/project', root));
  const wanted = { root, cwd: `${root}/${cwd}`, pattern: report, measured: Object.keys(files) };
  return readCoverage(wanted, [written]);
}

const missedBy = ({ files }) => Object.fromEntries(files.map(({ path, missed }) => [path, missed]));

for (const [name, files, shop, other] of [
  ['node.lcov', carts('js'), [3, 4], [1, 2, 3, 4, 5]],
  ['jest.lcov', carts('js'), [3, 4], [1, 2, 3, 4, 5, 6]],
  ['vitest.lcov', carts('js'), [3], [2, 3, 5]],
  ['istanbul.xml', carts('js'), [3], [2, 3, 5]],
  ['pytest.xml', carts('py'), [3], [2, 3, 5]],
  ['go.txt', GO, [5], [3, 4, 5, 7]],
  ['jacoco.xml', classes(), [6], [3, 5, 6, 8]],
]) {
  const [first, second] = Object.keys(files);
  const expected = { [first]: shop, [second]: other };
  test(`${name} gives each of two namesakes its own lines`, async () => {
    assert.deepEqual(missedBy(await read(files, capture(name))), expected);
    const fromWindows = `\ufeff${capture(name).replaceAll('\n', '\r\n')}`;
    assert.deepEqual(missedBy(await read(files, fromWindows)), expected);
  });

  test(`${name} is refused when it is cut off or damaged`, async () => {
    const text = capture(name);
    assert.equal((await read(files, text.slice(0, -8))).fault, 'build/report is cut off');
    const damaged = text.replace(/(?=DA:3|<line |example)/, '\0\0<<');
    assert.match((await read(files, damaged)).fault, /^build\/report is damaged at its line \d+$/);
  });
}

test('a name that fits two sources counts for neither', async () => {
  const { files, unclear } = await read(carts('py'), capture('pytest-two-sources.xml'));
  assert.deepEqual([files, unclear], [[], ['other/cart.py', 'shop/cart.py']]);
});

test("a module's report does not vouch for another module's file", async () => {
  const java = await read({ ...classes('a/'), ...classes('b/') }, capture('jacoco.xml'), {
    report: 'b/target/jacoco.xml',
  });
  assert.deepEqual(Object.keys(missedBy(java)).sort(), Object.keys(classes('b/')).sort());

  const files = { ...carts('js'), 'web/package.json': '{}', 'web/shop/cart.js': '' };
  const web = await read(files, 'SF:shop\\cart.js\nDA:1,0\nend_of_record\n', { report: 'web/c/l' });
  assert.deepEqual(missedBy(web), { 'web/shop/cart.js': [1] });
});

for (const [text, fault] of [
  ['{"total": 1}', /is not lcov, Cobertura, JaCoCo or a Go profile/],
  ['<coverage generated="1"><project/></coverage>', /is not lcov/],
  ['', /names no file of this tree/],
  ['SF:/elsewhere/shop/cart.js\nDA:1,1\nend_of_record\n', /names no file of this tree/],
  ['mode: set\nshop/cart.js:1.1,99999999999.1 1 1\n', /is damaged at its line 2/],
]) {
  test(`${JSON.stringify(text)} gives ${fault}`, async () => {
    assert.match((await read(carts('js'), text)).fault, fault);
  });
}

test('a minimum is not met by a green run whose report nobody read, as outside git', () => {
  const codesFor = (limits, changed) => {
    const given = {
      config: { checks: { test: { run: 'true', coverage: 'lcov.info', ...limits } } },
      facts: { checks: { outcomes: [{ standing: 'passes', first: { name: 'test' } }] } },
      blame: { own: [{ path: changed, after: {} }] },
    };
    return [...coverageRule(given)].map(({ code }) => code);
  };
  assert.deepEqual(codesFor({ min_coverage: 80 }, 'src/a.js'), ['lines-unmeasured']);
  assert.deepEqual(codesFor({ min_coverage: 80 }, 'README.md'), []);
  assert.deepEqual(codesFor({}, 'src/a.js'), []);
});

test('a function of one line that nothing calls never ran, though its line was defined', async () => {
  const rows = [
    'FN:1,used',
    'FN:2,stub',
    'FN:3,(anonymous_2)',
    'FNDA:1,used',
    'FNDA:0,stub',
    'FNDA:0,(anonymous_2)',
  ];
  const text = ['SF:a.js', ...rows, 'DA:1,1', 'DA:2,1', 'DA:3,1', 'end_of_record\n'].join('\n');
  assert.deepEqual(missedBy(await read({ 'a.js': '' }, text)), { 'a.js': [2] });
});
