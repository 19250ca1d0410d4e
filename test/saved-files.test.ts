import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseBrief } from '../src/settings/brief.ts';
import { parseConfig } from '../src/settings/config.ts';
import { INDEX, found, writeArtifact } from './helpers/artifact.ts';
import { Project } from './helpers/project.ts';
import { report } from './helpers/report.ts';
import { SAVINGS } from './properties/arbitraries.ts';

const BRIEF = 'brief:\n  role: Worker\n  allow:\n    - señal/**\n  allow_rewrite: True\n';
const CONFIG = 'checks:\n  test: echo é\n  long:\n    run: |-\n      true\nstructure: LENIENT\n';

test('a brief and a config read the same, however they were saved', () => {
  for (const save of SAVINGS) {
    const brief = { role: 'worker', allow: ['señal/**'], allow_rewrite: true };
    assert.deepEqual(parseBrief(save(BRIEF)), brief);
    assert.deepEqual(parseBrief(save(`Do it.\n\n\`\`\`yaml\n${BRIEF}\`\`\``)), brief);
    assert.deepEqual(parseConfig(save(CONFIG)), {
      checks: { test: 'echo é', long: { run: 'true' } },
      structure: 'lenient',
    });
  }
});

test('a tab for indentation is named, with its line', () => {
  assert.throws(() => parseBrief(BRIEF.replace('  role', '\trole')), /line 2: Tabs/);
  assert.throws(() => parseConfig(CONFIG.replace('  test', '\ttest')), /line 2: Tabs/);
});

test('an index and its return are graded the same, however they were saved', async () => {
  const brief = { role: 'discovery', artifact: INDEX, scope: '¿Cómo?' };
  const project = writeArtifact(await new Project().begin(brief));
  const text = report({ ...found({ scope_as_received: '¿Cómo?' }), after: '-\u00a0Pasted.' });
  const index = (verification, status) =>
    `---\nverification: ${verification}\n---\n# Señal\n${status}\nSee EXPLORE-flow.md\n`;
  for (const save of SAVINGS) {
    for (const [content, next] of [
      [index('pending', ''), 'accept'],
      [index('complete', ''), 'resume'],
      [index('pending', 'Run status: In Progress'), 'resume'],
    ]) {
      project.write(INDEX, save(content));
      assert.equal((await project.grade(save(text))).next, next, save(content));
    }
  }
});
