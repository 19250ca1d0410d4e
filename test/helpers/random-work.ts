// Random work in a repository, as a shell script, and a slow account of what it changed.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { slashed } from './platform.ts';

const NAMES = [
  ...['src/app.js', 'src/util.js', 'src/new.js', 'src/deep/a b.js', 'db/schema.sql', 'db/new.sql'],
  ...['yarn.lock', 'notes.md'],
];
const name = fc.constantFrom(...NAMES);
const folderFor = (file) => `mkdir -p "${path.dirname(file)}"`;
const ifThere = (file, command) => `if [ -f "${file}" ]; then ${command}; fi`;

/** Each leaves the check green. */
export const edits = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(name, fc.nat(999)).map(appending) },
  name.filter((file) => file !== 'src/app.js').map((file) => `rm -f "${file}"`),
  name.map((file) => ifThere(file, `chmod +x "${file}"`)),
  name.map((file) => ifThere(file, `touch "${file}"`)),
  fc.constant(ifThere('src/util.js', 'mv src/util.js src/moved.js')),
  fc.constant('ln -sf app.js src/link.js'),
);

function appending([file, number]) {
  return `${folderFor(file)}; echo "line ${number} of ${file}" >> "${file}"`;
}

const COMMIT = 'git add -A; git diff --cached --quiet || git commit -qm "work $$"';

/** What an agent may do with git that loses nothing of anyone else's. */
export const gitSteps = fc.constantFrom(
  COMMIT,
  'git add -A',
  'git add src; git diff --cached --quiet || git commit -qm part',
  'git reset -q',
  'git add -A; git diff --cached --quiet || { git stash -q; git stash pop -q; }',
  `git checkout -qb side; echo side >> notes.md; ${COMMIT}; git checkout -q -
   git merge -q --no-ff -m merge side; git branch -qd side`,
  'git gc -q',
);

export const BREAK = 'echo BUG >> src/app.js';

/** Every file outside `.git` and the ignored folders, read from the disk with no help from git. */
export function wholeTree(root) {
  const entries = fs.readdirSync(root, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => !entry.isDirectory());
  return new Map(
    files
      .map((entry) => path.join(entry.parentPath, entry.name))
      .filter((file) => !/^(?:\.git|build)\//.test(slashed(path.relative(root, file))))
      .map((file) => [slashed(path.relative(root, file)), describe(file)]),
  );
}

function describe(file) {
  const stat = fs.lstatSync(file);
  if (stat.isSymbolicLink()) return `link ${fs.readlinkSync(file)}`;
  return `${stat.mode & 0o100} ${fs.readFileSync(file, 'utf8')}`;
}

export function differences(before, after) {
  const kindOf = (file) => (!before.has(file) ? 'created' : after.has(file) ? 'edited' : 'deleted');
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((file) => before.get(file) !== after.get(file))
    .sort()
    .map((file) => ({ path: file, kind: kindOf(file) }));
}

/** The file lists of a true report. */
export function listsOf(changes) {
  const ofKind = (wanted) => changes.filter(({ kind }) => kind === wanted).map((each) => each.path);
  return { created: ofKind('created'), edited: ofKind('edited'), deleted: ofKind('deleted') };
}
