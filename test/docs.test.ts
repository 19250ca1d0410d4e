import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { publishedSchemas } from '../src/contract/published.ts';
import { catalog } from '../src/render/findings/catalog.ts';
import { readBlock } from '../src/report/block.ts';
import { parseBrief } from '../src/settings/brief.ts';
import { parseConfig } from '../src/settings/config.ts';
import { REMEDIES } from '../src/render/findings/remedies.ts';
import { findCodeBlocks } from '../src/text/code-blocks.ts';
import { Project, ROOT } from './helpers/project.ts';

const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const pages = ['docs', 'examples', 'skills', 'agents']
  .flatMap((folder) =>
    fs.readdirSync(path.join(ROOT, folder), { recursive: true }).map((name) => `${folder}/${name}`),
  )
  .filter((file) => file.endsWith('.md'))
  .concat('README.md');

test('the docs have an entry for each finding code, and for no other', () => {
  const documented = [...read('docs/findings.md').matchAll(/^\| `([a-z-]+)` \|/gm)].map(
    (match) => match[1],
  );
  assert.deepEqual(documented.sort(), Object.keys(catalog).sort());
});

test('the docs give each code its remedy, and explain each remedy', () => {
  const page = read('docs/findings.md');
  const rows = [...page.matchAll(/^\| `([a-z-]+)` \|.* `(\w+)` \|$/gm)];
  assert.deepEqual(Object.fromEntries(rows.map(([, code, remedy]) => [code, remedy])), REMEDIES);
  const explained = [...page.matchAll(/^\| [A-Z][^|]* \| `(\w+)` \|$/gm)].map(([, word]) => word);
  assert.deepEqual(new Set(explained), new Set(Object.values(REMEDIES)));
});

test('every report, brief and config that is shown goes through the real parser', () => {
  const blocks = pages
    .flatMap((page) => findCodeBlocks(read(page).split('\n')))
    .filter(({ language }) => language === 'yaml');
  assert.ok(blocks.length >= 5);
  for (const { content } of blocks) {
    if (content.startsWith('problems:')) {
      assert.deepEqual(readBlock(content).extensions, [], content);
    } else if (content.startsWith('brief:')) parseBrief(content);
    else parseConfig(content);
  }
});

const anchorsIn = (file) =>
  [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('links between pages lead somewhere', () => {
  for (const page of pages) {
    for (const [link, target, anchor] of read(page).matchAll(
      /\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g,
    )) {
      const file = target ? path.join(path.dirname(page), target) : page;
      assert.ok(fs.existsSync(path.join(ROOT, file)), `${page}: ${link}`);
      if (anchor) assert.ok(anchorsIn(file).includes(anchor), `${page}: ${link}`);
    }
  }
});

test('schemas/ is what `npm run schemas` writes', () => {
  for (const [name, schema] of Object.entries(publishedSchemas)) {
    assert.equal(read(`schemas/${name}.schema.json`), `${JSON.stringify(schema, null, 2)}\n`);
  }
});

test("the README's verdict is what the demo prints", () => {
  const withoutId = (text) => text.replace(/dispatch=\w+/g, '');
  const shown = findCodeBlocks(read('README.md').split('\n')).find(
    ({ language }) => language === 'text',
  );
  const printed = new Project(null).sh(
    `cd "${ROOT}" && "${process.execPath}" --import tsx scripts/demo.ts`,
  );
  assert.ok(withoutId(printed).includes(withoutId(shown.content)), printed);
});
