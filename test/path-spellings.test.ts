import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isConfigPath, matcher, territoryOf } from '../src/contract/fence.ts';
import { requireWayBack, takenAlong } from '../src/dispatch/restore/other-spellings.ts';
import { spellingsOf, speller } from '../src/observe/claims/spellings.ts';
import { readBlock } from '../src/report/block.ts';
import { pathsIn } from '../src/report/statements/paths.ts';
import { mentionsOf } from '../src/rules/mentions.ts';
import { foldCase } from '../src/system/letter-case.ts';
import { withDrive } from '../src/system/paths.ts';
import { withSlashes } from '../src/system/printed-paths.ts';

const exactly = (name: string): string => name;
const recorded = { path: 'ui/button.js', entry: { mode: '100644', oid: 'a' }, prefix: '' };

test('removing a file takes along its recorded spelling only where case is ignored', () => {
  assert.deepEqual(takenAlong(['UI/Button.js'], [recorded], foldCase), [recorded]);
  assert.deepEqual(takenAlong(['UI/Button.js'], [recorded], exactly), []);
  assert.deepEqual(takenAlong(['ui/other.js'], [recorded], foldCase), []);
});

test('half of a rename by case is not carried out', () => {
  const removal = { path: 'ui/Button.js', entry: null, prefix: '' };
  assert.throws(() => requireWayBack(removal, [recorded], foldCase), /same file as ui\/button/);
  assert.doesNotThrow(() => requireWayBack(removal, [recorded], exactly));
});

test("a listed name gets git's spelling, and each name of a rename keeps its own", () => {
  const known = ['README.md', 'button.js', 'Button.js'];
  const typed = ['readme.md', 'button.js', 'Button.js', 'other.js'];
  assert.deepEqual(typed.map(speller(known, foldCase)), [...known, undefined]);
  assert.equal(speller(known, exactly)('readme.md'), undefined);
});

for (const platform of ['win32', 'darwin', 'linux'] as const) {
  test(`globs and the config's name on ${platform}`, () => {
    const folds = platform !== 'linux';
    assert.equal(matcher(['config/prod.json'], platform)('config/Prod.json'), folds);
    assert.equal(matcher(['**/*.pem'], platform)('keys/A.PEM'), folds);
    assert.equal(matcher(['src', '!src/vendor'], platform)('src/Vendor/a.js'), !folds);
    assert.equal(matcher(['**/*Test.java'], platform)('src/Latest.java'), false);
    assert.equal(isConfigPath('.Claude/Returnslip.yaml', platform), folds);
  });
}

test("Git Bash's spelling of a drive is read on Windows alone", () => {
  for (const file of ['/c/shop/a.js', '/cygdrive/c/shop/a.js', 'D:\\c\\shop\\a.js']) {
    assert.equal(
      withDrive(file, 'win32', () => false),
      'C:\\shop\\a.js',
    );
    assert.equal(withDrive(file, 'darwin'), file);
  }
  assert.equal(
    withDrive('D:\\a\\shop', 'win32', () => true),
    'D:\\a\\shop',
  );
  assert.equal(withDrive('/config/a.js', 'win32'), '/config/a.js');
});

test('prose names a file in any spelling that its system has', () => {
  for (const typed of ['src\\Old.js', 'C:\\Shop\\src\\old.js', '/c/shop/src/old.js']) {
    const text = `Deleted ${typed}.`;
    assert.deepEqual(mentionsOf(text, 'src/old.js', 'C:\\shop', 'win32'), [text.indexOf('src')]);
    assert.deepEqual(mentionsOf(text, 'src/old.js', '/home/shop', 'linux'), []);
  }
  assert.deepEqual(mentionsOf('lib\\src\\old.js', 'src/old.js', 'C:\\shop', 'win32'), []);
  assert.deepEqual(mentionsOf('See readme.md', 'README.md', '/shop', 'darwin'), [4]);
  assert.deepEqual(mentionsOf('See the license', 'LICENSE', '/shop', 'darwin'), []);
});

test("a discovery agent's folder is its own in any letter case, on macOS and Windows", () => {
  const brief = { role: 'discovery', artifact: 'notes/login/EXPLORE.md' };
  const covers = (platform) => territoryOf(brief, platform)('Notes/Login/flow.md');
  assert.deepEqual(['darwin', 'win32', 'linux'].map(covers), [true, true, false]);
});

test("a network share's path keeps its two leading separators", () => {
  assert.equal(withSlashes('\\\\server\\share\\a.js', 'win32'), '//server/share/a.js');
});

test('a Windows path in double quotes keeps the letters that YAML takes for escapes', () => {
  for (const name of ['button', 'a', 'new', 'test', '_init', 'List', 'prod']) {
    const { report } = readBlock(`problems: []\nverdict: complete\nresults:
  files_edited: ["src\\${name}.js"]\n  commit: none\n  gate: pass`);
    assert.ok(spellingsOf(report.results.files_edited[0]).includes(`src/${name}.js`), name);
  }
});

test('on Windows, a sentence may name a file with backslashes', () => {
  const named = (platform) =>
    pathsIn('I created `src\\cart.js`.', platform).map(({ path }) => path);
  assert.deepEqual([named('win32'), named('linux')], [['src/cart.js'], []]);
  assert.deepEqual(pathsIn('I created my\\_cart.js.', 'win32'), []);
});

test('on Windows, a sentence may name a file by its drive', () => {
  const named = (text, platform) => pathsIn(text, platform).map(({ path, line }) => [path, line]);
  const text = 'I created `C:\\shop\\cart.js`, and d:/shop/tax.js:12 calls it.';
  assert.deepEqual(named(text, 'win32'), [
    ['C:/shop/cart.js', undefined],
    ['d:/shop/tax.js', 12],
  ]);
  assert.deepEqual(named(text, 'linux'), []);
  assert.deepEqual(named('See https://a.io/cart.js and file:///C:/cart.js.', 'win32'), []);
});
