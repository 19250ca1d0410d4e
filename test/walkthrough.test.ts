import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { findCodeBlocks } from '../src/text/code-blocks.ts';
import { escapeRegExp } from '../src/text/safe-text.ts';
import { withPlainCommands } from './helpers/platform.ts';
import { paste, Project, ROOT } from './helpers/project.ts';

test('each command of the walk-through prints what the page shows', () => {
  const blocks = findCodeBlocks(fs.readFileSync(`${ROOT}/docs/walkthrough.md`, 'utf8').split('\n'));
  const contentsOf = (wanted) =>
    blocks.flatMap(({ language, content }) => (language === wanted ? content : []));
  const project = new Project(null);
  const script = project.write('../script', contentsOf('sh').join('\necho NEXT\n'));
  const printed = withPlainCommands(paste(project, `bash "${script}" 2>&1`, '..')).split(
    '\nNEXT\n',
  );

  const shown = contentsOf('text');
  assert.equal(printed.length, shown.length);
  for (const [at, text] of shown.entries()) {
    // An ellipsis stands for an id, a path or a time.
    assert.match(printed[at], new RegExp(`^${escapeRegExp(text).replaceAll('…', '\\S+')}$`));
  }
});
