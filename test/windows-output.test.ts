import assert from 'node:assert/strict';
import { test } from 'node:test';
import { whyUnexcused } from '../src/checks/baseline.ts';
import { rootRemover, withSlashedFiles } from '../src/checks/printed-files.ts';
import { OutputReader } from '../src/ecosystems/output-reader.ts';
import { withSlashedWords, withSlashes } from '../src/system/printed-paths.ts';

function readOnWindows(root, output) {
  const reader = new OutputReader();
  for (const line of rootRemover(root, 'win32')(output).split('\n')) reader.add(line, 'stdout');
  return withSlashedFiles(reader.results, 'win32');
}

function failingIn(root, temporary = 'a') {
  const doubled = (file) => file.replaceAll('\\', '\\\\');
  const point = (number, name, file) => [
    ...[`not ok ${number} - ${name}`, '  ---', `  location: '${doubled(file)}:3:1'`],
    `  error: 'no ${doubled(`C:\\Users\\Dana Lee\\AppData\\Local\\Temp\\${temporary}`)}'`,
    '  ...',
  ];
  const broken = `${root}\\test\\broken.js`;
  const lines = [
    ...point(1, 'adds', `${root}\\test\\add.js`),
    ...point(2, doubled(broken), broken),
    '1..2',
  ];
  return { command: 'node --test', results: readOnWindows(root, lines.join('\n')) };
}

test("a failure in TAP reads the same in any of Windows' checkouts", () => {
  const run = failingIn('C:\\shop');
  assert.deepEqual(
    run.results.failures.map(({ name, file, isLoadError }) => [name, file, isLoadError]),
    [
      ['adds', 'test/add.js', false],
      ['test/broken.js', 'test/broken.js', true],
    ],
  );
  assert.equal(whyUnexcused(run, failingIn('D:\\scratch (1)\\shop', 'b')), undefined);
});

test("a tree's folder goes, however Windows spells it", () => {
  const text = 'c:\\Shop\\a C:/shop/b /c/shop/c file:///C:/shop/d C:\\shopping\\e';
  assert.equal(rootRemover('C:\\shop', 'win32')(text), 'a b c file://d C:\\shopping\\e');
  assert.equal(rootRemover('/shop', 'linux')('/shop/a /Shop/b'), 'a /Shop/b');
});

test("mocha's mark for a pass on Windows is read", () => {
  const { runners } = readOnWindows('C:\\shop', '  cart\n    √ adds\n\n  1 passing (2ms)');
  assert.deepEqual(runners[0].tests, [{ name: 'cart > adds', result: 'passed' }]);
});

test('a backslash separates folders on Windows only', () => {
  const command = '.venv\\Scripts\\pytest.exe -k "a\\d"';
  assert.equal(withSlashedWords(command, 'win32'), '.venv/Scripts/pytest.exe -k "a\\d"');
  assert.equal(withSlashedWords(command, 'darwin'), command);
  assert.equal(withSlashes('.\\test\\a.js', 'win32'), 'test/a.js');
  assert.equal(withSlashes('a\\b.js', 'linux'), 'a\\b.js');
});
