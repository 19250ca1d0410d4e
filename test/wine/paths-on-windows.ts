// Runs under Wine, where there is no git, and prints what the functions for paths answer.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ABSENT, fileAt, fingerprintAt } from '../../src/dispatch/restore/current.ts';
import { putInPlace } from '../../src/dispatch/restore/place.ts';
import { NamedFiles } from '../../src/observe/statements/named-files.ts';
import { fenceOf } from '../../src/rules/fence-side.ts';
import { ignoresCase, isRespeltSince, spellingOnDisk } from '../../src/system/letter-case.ts';
import { insideRoot } from '../../src/system/paths.ts';

const root = fs.mkdtempSync('C:\\shop-of-many-letters-');
for (const name of ['.git/HEAD', 'config/prod.json', 'README.md', 'ui/Button.js', 'draft']) {
  fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
  fs.writeFileSync(path.join(root, name), name);
}

const inBash = `/c/${path.basename(root)}/config/prod.json`;
const spellings = [
  `${root}\\config\\prod.json`,
  `${root.replace('\\', '/').toLowerCase()}/config/prod.json`,
  inBash,
  path.resolve(root, inBash),
];
const listing = execSync('dir /x C:\\', { encoding: 'utf8' });
const shortRoot = `C:\\${new RegExp(`(\\S+~\\S+) +${path.basename(root)}`).exec(listing)![1]}`;
const sideOf = fenceOf({ forbid: ['config/prod.json', 'secrets'] }, {});
const written = ['config\\Prod.json', 'Secrets\\new.txt', '.Claude\\Returnslip.yaml', 'readme.md'];

function place(name: string, seen: string, draft?: string): string {
  const entry = draft ? { mode: '100644', oid: '' } : null;
  const saved = { path: name, committed: null, disk: null };
  try {
    putInPlace(root, { path: name, entry, prefix: '', seen, saved, draft });
    return fs.readdirSync(path.join(root, 'ui')).join();
  } catch (error) {
    return (error as Error).message;
  }
}

const draft = path.join(root, 'draft');
const answers = {
  ignoresCase: ignoresCase(root),
  onDisk: spellingOnDisk(root, 'CONFIG/Prod.json'),
  inside: spellings.map((file) => insideRoot(root, file)),
  byShortName: [insideRoot(root, `${shortRoot}\\a.js`), insideRoot(shortRoot, `${root}\\a.js`)],
  outside: insideRoot(root, '/c/elsewhere/a.js') ?? null,
  inProse: spellings.map((file) => new NamedFiles(root, []).mayMean(file, 'config/prod.json')),
  sides: written.map((file) => sideOf(insideRoot(root, file)!)),
  respelt: [
    isRespeltSince(root, 'ui/button.js', 0),
    isRespeltSince(root, 'ui/Button.js', 0),
    isRespeltSince(root, 'ui/button.js', Infinity),
  ],
  isFound: ['ui/Button.js', 'ui/button.js'].map((name) => fileAt(root, name) !== undefined),
  renamedBack: [
    place('ui/button.js', ABSENT),
    place('ui/button.js', ABSENT, draft),
    place('ui/Button.js', fingerprintAt(root, 'ui/Button.js')),
    place('ui/button.js', ABSENT, draft),
  ],
};
fs.rmSync(root, { recursive: true });
console.log(JSON.stringify(answers));
