import assert from 'node:assert/strict';
import { homedir } from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { shellWrites } from '../src/system/shell-writes.ts';

/** A command run in /r, and what it writes: names in /r, or absolute paths. */
type Case = [command: string, ...files: string[]];

const NOTHING = { files: [], discards: false, commits: false };

function plainWrites(command: string) {
  const { files, discards, commits } = shellWrites(command, '/r');
  return { files, discards, commits };
}

function testWrites(behaviour: string, cases: Case[]): void {
  test(behaviour, () => {
    for (const [command, ...names] of cases) {
      const files = names.map((name) => path.resolve('/r', name) + (name.endsWith('/') ? '/' : ''));
      assert.deepEqual(plainWrites(command), { ...NOTHING, files }, command);
    }
  });
}

testWrites('a redirection writes its file, and a descriptor is no file', [
  ['cd src && echo "a > b" >> x.js 2>&1; cat y < z', 'src/x.js'],
  ['cp a b 2>/dev/null', 'b', 'b/a'],
  ['cp a b 2>&1', 'b', 'b/a'],
  ['ls >&2 3>&1- >&- <&0 <<< text'],
  ['ls >|a &>>b >&c; >d', 'a', 'b', 'c', 'd'],
  ['{ cd sub; ls; } > a; touch b', 'a', 'sub/b'],
]);

testWrites('text that is not run writes nothing', [
  ['ls # a > notes.md'],
  ['[[ a > b ]]; (( a > b )); echo $((a > b))'],
  ["cat > 'a b' <<'EOF'\nrm not-run $(touch no)\nEOF\ncp c d", 'a b', 'd', 'd/c'],
  ['cat <<-EOF\n\trm not-run $(touch a)\n\tEOF', 'a'],
  ["echo '$(touch no)' \\> no"],
  ['clean() { rm x; git stash; } > log'],
  ['rm() { echo; }; rm /x'],
]);

testWrites('a write is seen inside any construct', [
  ['if [ -f x ]; then rm x; fi', 'x', 'x/'],
  ['if touch a; then touch b; elif touch c; then touch d; else touch e; fi', ...'abcde'],
  ['for n in 1 2; do touch a; done; while read n; do touch b; done > c', 'a', 'c', 'b'],
  ['case $1 in a) touch a;; *) touch b;; esac', 'a', 'b'],
  ['! touch a | tee b & (touch c) || { touch d; }', ...'abcd'],
  ['x=$(touch a) echo "`touch b`" <(touch c) > >(tee d)', ...'abcd'],
  ['bash -euo pipefail -c "cd sub; touch a"; sh -c \'touch b\' no', 'sub/a', 'b'],
  ['bash -c "touch a $more"; bash script.sh -c "touch b"; bash -nc "touch c"'],
]);

testWrites('a cd holds only in its own shell', [
  ['(cd sub; touch a); touch b', 'sub/a', 'b'],
  ['cd sub | touch a; cd sub & echo $(cd sub); touch b', 'a', 'b'],
  ['cd sub || exit 1; touch a', 'sub/a'],
  ['mkdir sub && command cd -P sub\ntouch a', 'sub/a'],
  ['if cd sub; then touch a; else touch no; fi', 'sub/a'],
  ['case $1 in a) cd sub;; b) touch b;; esac', 'b'],
]);

testWrites('after a cd to an unknown place, only absolute paths are known', [
  ...['cd "$dir"', 'cd', 'cd -', 'cd ~dana/x', 'pushd a; popd', 'cd a || cd b', 'f() { cd a; }; f']
    .concat('if x; then cd a; fi', 'for n in 1 2; do cd a; done')
    .map((move): Case => [`${move}; touch a /b`, '/b']),
  ['cd $dir; cd sub; touch a; cd /s; touch b', '/s/b'],
  ['cd sub || touch a'],
]);

testWrites('a word that the shell expands is no known path', [
  ['touch $a "${b}.js" *.js c? [de] {f,g} ~dana/h $(pwd)/i $j/../k "" > $log'],
  ['touch \'$a\' "*" b\\ c "d"\'e\' $\'\\x66\' "[id]"', '$a', '*', 'b c', 'de', 'f', '[id]'],
  ['cp a b $dir; cp --target-directory=$dir a b; $run a'],
  ['cp "$from" b; mv a "$to"; sed -i "s/$x/y/" c', 'b', 'a', 'a/', 'c'],
]);

testWrites('a prefix is looked through', [
  ['env A=1 touch b &>log', 'log', 'b'],
  ['A=1 sudo -u me env -u B C=$c nice -n 5 /usr/bin/touch a; time -p \\touch b', 'a', 'b'],
  ['env -C sub touch a; touch b', 'sub/a', 'b'],
  ['command -v touch a; sudo -l touch a; ./scripts/install a b'],
]);

testWrites("an option's value is no file", [
  ['rm -r old/; rm -- -f', 'old', 'old/', '-f', '-f/'],
  ['sed -i s/a/b/ a; sed -i -e s/a/b/ -e p b; sed -Ei.before p c; sed -i "" p d', ...'abcd'],
  ['sed --in-place=.bak -f script a; sed -n p b; sed -es/i/j/ c', 'a'],
  ['chmod 755 a; chmod -x b; chmod -R u+w c/; chmod --reference no d', ...'abcd'],
  ['truncate -s 0 a; touch -d yesterday -r no b; tee -a c; unlink d', ...'abcd'],
  ['cp -t dir a b; cp -T c d; cp e f/', 'dir/a', 'dir/b', 'd', 'f/e'],
  ['install -m 644 a b; install -d c d; ln -s e f', 'b', 'b/a', 'f', 'f/e'],
  ['mv a b', 'b', 'b/a', 'a', 'a/'],
]);

testWrites('git writes the paths that it restores, removes or moves', [
  ['grep rm notes | tee out; git diff -- a; git restore --staged b; git stash list', 'out'],
  ['git -C ../other rm f', '/other/f', '/other/f/'],
  ['git -C $dir rm f; git rm --cached a; git rm -n b; git rm "*.js"; git clean -nf'],
  ['git checkout -b feature; git checkout main; git checkout release/1.x; git checkout -'],
  ['git checkout main -- a; git checkout main b', 'a', 'a/', 'b', 'b/'],
  ['git checkout src/a.js; git restore -s main b', 'src/a.js', 'src/a.js/', 'b', 'b/'],
  ['git mv a b; git commit --dry-run', 'b', 'b/a', 'a', 'a/'],
]);

test('git discards work without naming files', () => {
  for (const action of [
    ...['-c a=b checkout -- .', 'checkout .', 'checkout -f main', 'switch -f main'],
    ...['restore .', 'clean -fd', 'stash', 'stash -m list'],
  ]) {
    assert.deepEqual(plainWrites(`git ${action}`), { ...NOTHING, discards: true }, action);
  }
  assert.deepEqual(plainWrites('git reset --hard'), {
    files: [],
    discards: true,
    commits: true,
  });
});

test('a commit is seen in Bash and in PowerShell', () => {
  for (const command of [
    'HUSKY=0 git commit -nm work',
    `git commit -m "$(cat <<'EOF'\nDon't say a > b :)\nEOF\n)"`,
    "git commit -m @'\nDon't say a > b\n'@",
    'git add .; if ($?) { git commit -m work }',
  ]) {
    assert.deepEqual(plainWrites(command), { ...NOTHING, commits: true }, command);
  }
});

testWrites('PowerShell invents no path', [
  ['rm src\\a.ts; ls > $null'],
  ['Set-Location sub; ls > a', 'sub/a'],
  ['cd C:\\other; ls > a'],
]);

testWrites('only the lines before a syntax error or the size limit count', [
  ['touch a\ntouch b; echo "open', 'a'],
  ['if x; then\ntouch a\n'],
  ['cat > a <<EOF\nnever closed', 'a'],
  [`cat > a <<EOF\n${'text\n'.repeat(30_000)}EOF\ntouch b`, 'a'],
  [`touch a\ntouch ${'b'.repeat(100_000)}`, 'a'],
]);

test('endless nesting neither throws nor hangs', () => {
  const started = performance.now();
  for (const opening of ['$(', '<(', '{ ', 'if ', 'f() ', 'env ', '<<E\n$(', '${a:-', '"']) {
    const command = opening.repeat(99_000 / opening.length);
    assert.deepEqual(plainWrites(command), NOTHING, opening);
  }
  assert.ok(performance.now() - started < 8000);
});

test('a repeated command writes where it runs each time', () => {
  for (const cwd of ['/r', '/r', '/s']) {
    assert.deepEqual(shellWrites('touch a', cwd).files, [path.resolve(cwd, 'a')]);
  }
});

test('only a command that is known to just read cannot have written', () => {
  const mayWrite = (command) => shellWrites(command, '/r').mayWrite;
  const reading = [
    'cd src && ls | head 2>/dev/null',
    'git -C a log',
    'git branch -a',
    'sed -n 1p a',
  ];
  const others = [
    'npm test',
    'cat a > $b',
    'find . -delete',
    'git branch -D a',
    'ls $(make)',
    'ls; if',
  ];
  assert.deepEqual([...reading, ...others].filter(mayWrite), others);
});

testWrites('the home folder, perl and xargs are followed', [
  ['cd ~/shop && touch a', `${homedir()}/shop/a`],
  ["perl -0pi.bak -e 's/a/b/' a b; perl -ne print c", 'a', 'b'],
  ['echo a b | xargs -n 1 sed -i s/a/b/', 'a', 'b'],
  ['grep -rl old . | xargs sed -i s/a/b/ a', 'a'],
  ['find . | xargs cp a'],
]);

testWrites('Python on the command line writes the paths that it spells out', [
  ["python3 - <<'EOF'\np = 'a.py'\ns = open(p).read()\nopen(p, 'w').write(s)\nEOF", 'a.py'],
  [`python -c "Path('a').write_text(open('b').read())"`, 'a'],
  ["python3 <<EOF\np = 'a'\np = p + 'b'\nopen(p, 'w')\nEOF"],
  [`python -c "os.chdir('sub'); open('a', 'w')"`],
]);

test('a formatter amends the files that it names, and a package manager its manifest', () => {
  for (const [command, ...names] of [
    ['gofmt -s -w a.go ./pkg', 'a.go'],
    ['npx prettier --config c.json --write a.ts "src/*.ts"', 'a.ts'],
    ['node_modules/.bin/eslint --fix a.js; python -m black b.py', 'a.js', 'b.py'],
    ['gofmt -l a.go; black --check b.py; ruff check c.py'],
    ['cd web && npm install -D left-pad', 'web/package.json', 'web/package-lock.json'],
    ['go mod tidy', 'go.mod', 'go.sum'],
    ['npm install; npm install -g left-pad; pnpm add --filter web left-pad'],
  ]) {
    const files = names.map((name) => path.resolve('/r', name));
    assert.deepEqual(shellWrites(command, '/r').amends, files, command);
  }
});
