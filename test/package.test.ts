import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { linkPackages, Project, ROOT } from './helpers/project.ts';
import { report } from './helpers/report.ts';
import { mcp } from './helpers/servers.ts';

/** Everything that a program can import. A name may be added, but never taken away. */
const EXPORTS =
  'ReturnslipError applyJob begin cancelJob check formatGrade formatReceipt getJob init listJobs ' +
  'pruneJobs receipt run submitJob validate watchJob';

const CONSUMER = `import * as library from 'returnslip';
import { begin, check, type Grade } from 'returnslip';
const grade: Grade = await check('no report', { dispatch: (await begin()).id });
// @ts-expect-error The types are real, and not \`any\`.
void (grade.status === 'fine');
console.log(grade.status, ...Object.keys(library).filter((name) => /^(?!default)\\w+$/.test(name)));
`;

test('the packed package runs and has types, far from the sources and the packages that built it', async (context) => {
  const project = new Project();
  const product = project.checkOutProduct();
  linkPackages(product);
  const installed = `${project.dir}/node_modules/returnslip`;
  project.sh(`cd ../product; npm pack --silent; mkdir -p ../node_modules/returnslip
    tar -xzf *.tgz -C ../node_modules/returnslip --strip-components=1`);
  fs.rmSync(product, { recursive: true });
  assert.deepEqual(fs.readdirSync(installed).sort(), [
    ...['.claude-plugin', 'LICENSE', 'README.md', 'agents', 'assets', 'bin', 'dist', 'hooks'],
    ...['package.json', 'schemas', 'scripts', 'shims', 'skills'],
  ]);
  assert.match(project.read(`${installed}/dist/licences.txt`), /^yaml \S+ \(ISC\)\n\nCopyright/m);

  const id = project.sh(`${installed}/bin/returnslip begin`);
  project.write('new.js');
  const gate = `${installed}/bin/check-dispatch-artifact --dispatch ${id}`;
  assert.match(project.sh(gate, report({ created: ['new.js'] })), /^verdict status=usable/);
  const { tools } = await mcp(context, project, {}, `${installed}/bin/returnslip`);
  assert.equal(tools.length, 7);

  // The declarations need these two, and no other package.
  for (const name of ['typebox', '@types']) {
    fs.symlinkSync(
      `${ROOT}/node_modules/${name}`,
      `${project.dir}/node_modules/${name}`,
      'junction',
    );
  }
  project.write('../use.mts', CONSUMER);
  project.sh(`${ROOT}/node_modules/.bin/tsc --strict --module nodenext --types node ../use.mts`);
  assert.equal(project.sh('node ../use.mjs'), `unusable ${EXPORTS}`);
});
