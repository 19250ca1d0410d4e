// A variable that is misread here could lead old code to the user's data.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readDotenv, withoutVariables } from '../src/text/dotenv.ts';

const URL = 'postgres://db/shop';

test('a variable is read whatever stands before it, and however it is spelled', () => {
  for (const text of [
    `set -a\nDB=${URL}\n`,
    `A=1\n   \nDB=${URL}`,
    `A=\n\tDB = ${URL} # mine\r\n`,
    `\uFEFFexport  DB='${URL}'`,
    `A="never closed\nDB="${URL}"`,
    `DB=first\nDB="${URL}" # the last counts`,
    `DB: ${URL}`,
  ]) {
    assert.equal(new Map(readDotenv(text)).get('DB'), URL, text);
  }
});

test('a comment sets nothing, and neither does a line inside quotes', () => {
  const text = '# A=1\nKEY="one\nB=2"\nWORD=a#b\nNONE= # later\n';
  assert.deepEqual(Object.fromEntries(readDotenv(text)), {
    KEY: 'one\nB=2',
    WORD: 'a#b',
    NONE: '',
  });
});

test('a variable is taken out with all of its lines, and the others stay', () => {
  const text = 'export DB="one\ntwo"\nDB_POOL=5\n';
  assert.equal(withoutVariables(text, ['DB']), '\nDB_POOL=5\n');
});

test('references are filled in only on request, and never in single quotes', () => {
  const text = "A=$DATA/db\nB=${A}.bak\nC=${UNSET:-/srv}\nD='$A'\nE=pa$word\n";
  assert.deepEqual(
    readDotenv(text, { DATA: '/mnt' }).map(([, value]) => value),
    ['/mnt/db', '/mnt/db.bak', '/srv', '$A', 'pa$word'],
  );
  assert.deepEqual(readDotenv(text)[0], ['A', '$DATA/db']);
});
