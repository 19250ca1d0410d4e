// The XML of Maven, Gradle and .NET, and how it joins what a check printed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { watchReports } from '../src/checks/readers/reports.ts';
import { OutputReader } from '../src/ecosystems/output-reader.ts';
import { presenceOf, isOfTest } from '../src/observe/tests/presence.ts';
import { folderWith, writeAll } from './helpers/folder.ts';
import { fixture } from './helpers/project.ts';

const SUREFIRE = 'target/surefire-reports';
const GRADLE = 'build/test-results/test';
const NODE = 'TAP version 13\nok 1 - a\n1..1\n# tests 1\n# pass 1\n';
const ONE_PASS = '[INFO] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0';

const capturedIn = (folder, runner) =>
  Object.fromEntries(
    ['TEST-shop.CartTest.xml', 'TEST-shop.CartTest$WhenEmpty.xml'].map((name) => [
      `${folder}/${name}`,
      fixture(`runners/${runner}/${name}`),
    ]),
  );
const onePassIn = (folder, inside = '') => ({
  [`${folder}/TEST-shop.TaxTest.xml`]: `<testsuite><testcase classname="shop.TaxTest" name="taxes">${inside}</testcase></testsuite>`,
});

async function resultsOf(run, { before = {}, writes = {}, prints = '', junit = undefined }) {
  const root = folderWith(before);
  const join = await watchReports({ run, root, cwd: root }, junit);
  writeAll(root, writes);
  const reader = new OutputReader();
  for (const line of prints.split('\n')) reader.add(line.trimEnd(), 'stdout');
  return join(reader.results);
}
const totalsOf = (results) => Object.values(results?.totals[0] ?? {});

test('a test that Surefire ran again counts once, and a skipped module cuts the run short', async () => {
  const writes = capturedIn(`core/${SUREFIRE}`, 'maven');
  const results = await resultsOf('mvn test', {
    writes,
    prints: fixture('runners/maven/reruns.txt'),
  });
  assert.deepEqual(totalsOf(results), [6, 1, 1]);
  assert.deepEqual(
    results.failures.map(({ name }) => name),
    ['shop.CartTest > discounts'],
  );
  assert.deepEqual([results.isCutShort, results.hasUnread], [true, false]);
});

test('a flaky failure is a pass', async () => {
  const writes = onePassIn(SUREFIRE, '<flakyFailure message="no"><stackTrace/></flakyFailure>');
  assert.deepEqual(totalsOf(await resultsOf('./mvnw test', { writes })), [1, 0, 0]);
});

test("every module's XML is read behind a wrapper, but no package's, worktree's or old run's", async () => {
  const results = await resultsOf('make test', {
    before: {
      'pom.xml': '',
      'task/.git': 'gitdir: /project/.git/worktrees/task\n',
      ...capturedIn(SUREFIRE, 'maven'),
    },
    writes: {
      ...onePassIn(`libs/core/${SUREFIRE}`),
      ...onePassIn('app/target/failsafe-reports'),
      ...onePassIn(`node_modules/a/${SUREFIRE}`),
      ...onePassIn(`task/${SUREFIRE}`),
    },
  });
  assert.deepEqual(totalsOf(results), [2, 0, 0]);
});

test("another runner's command does not get XML that was written meanwhile", async () => {
  const given = { before: { 'pom.xml': '' }, writes: onePassIn(SUREFIRE), prints: NODE };
  assert.deepEqual(totalsOf(await resultsOf('node --test', given)), [1, 0, 0]);
});

test('XML and the output of another runner add up, whether or not Maven prints totals', async () => {
  for (const prints of [NODE, NODE + ONE_PASS]) {
    const results = await resultsOf('node --test && mvn test', {
      writes: onePassIn(SUREFIRE),
      prints,
    });
    assert.deepEqual([totalsOf(results), results.hasUnread], [[2, 0, 0], false]);
  }
});

test("with no XML, Maven's tests are unread", async () => {
  assert.equal(await resultsOf('mvn test', { prints: ONE_PASS }), undefined);
  assert.ok((await resultsOf('npm test', { prints: NODE + ONE_PASS })).hasUnread);
});

test('a module that does not compile cuts short the tests of those before it', async () => {
  const prints =
    '[ERROR] Failed to execute goal a:maven-compiler-plugin:compile: Compilation failure';
  assert.ok((await resultsOf('mvn -q test', { writes: onePassIn(SUREFIRE), prints })).isCutShort);
});

test('a crashed JVM, or a failure in a Gradle build of several projects, cuts the run short', async () => {
  const crash = `${ONE_PASS}\n[ERROR] The forked VM terminated without properly saying goodbye.`;
  const several = `> Task :core:cleanTest\n${fixture('runners/gradle/mixed.txt')}`;
  for (const [run, writes, prints] of [
    ['mvn test', onePassIn(SUREFIRE), crash],
    ['gradle cleanTest test', capturedIn(GRADLE, 'gradle'), several],
  ]) {
    assert.ok((await resultsOf(run, { writes, prints })).isCutShort, run);
  }
});

const sourceTest = (name) => ({
  path: 'src/test/java/shop/CartTest.java',
  name,
  skip: 0,
  isLiteral: true,
});

test("Gradle's display names, nested classes and rows lead back to their sources", async () => {
  const writes = capturedIn(GRADLE, 'gradle');
  const results = await resultsOf('gradle test', {
    writes,
    prints: fixture('runners/gradle/mixed.txt'),
  });
  assert.deepEqual(
    [totalsOf(results), results.isCutShort, results.hasUnread],
    [[4, 2, 1], false, false],
  );
  for (const each of ['counts', 'titled', 'isFree'].map(sourceTest)) {
    assert.equal(presenceOf({ path: each.path, cases: [each] }, { results }), 'ran', each.name);
  }
  const hasFailed = (name) => results.failures.some((each) => isOfTest(each, sourceTest(name)));
  assert.deepEqual(['titled', 'discounts', 'adds'].map(hasFailed), [true, true, false]);
  const other = { path: 'src/test/java/shop/NewTest.java', cases: [sourceTest('ships')] };
  assert.equal(presenceOf(other, { results }), 'left-out');
});

test('where a task of Gradle is up to date, nothing is counted and no test is left out', async () => {
  const before = capturedIn(`core/${GRADLE}`, 'gradle');
  for (const writes of [{}, onePassIn(`app/${GRADLE}`)]) {
    const results = await resultsOf('./gradlew test', { before, writes });
    assert.deepEqual([results.totals, results.hasUnread], [[], true]);
    const adds = sourceTest('adds');
    assert.equal(presenceOf({ path: adds.path, cases: [adds] }, { results }), 'unknown');
  }
});

test('old results of a task that the command does not run hide no count', async () => {
  const before = onePassIn('build/test-results/integrationTest');
  const results = await resultsOf('./gradlew test', { before, writes: onePassIn(GRADLE) });
  assert.deepEqual(totalsOf(results), [1, 0, 0]);
});

test('TRX is read under junit, with one test for each row of data', async () => {
  const writes = { 'tests/TestResults/a.trx': `\uFEFF${fixture('runners/trx/from-schema.trx')}` };
  const results = await resultsOf('dotnet test', { writes, junit: '**/*.trx' });
  assert.deepEqual(totalsOf(results), [2, 1, 1]);
  assert.deepEqual(
    results.failures.map(({ name, message }) => [name, message]),
    [['Shop.CartTests.Discounts', ['Expected: 90']]],
  );
  assert.ok(results.runners[0].names.includes('Shop.CartTests > Adds (1)'));
});

test('a file in place of the folder that `junit` names leaves the printed results', async () => {
  const results = await resultsOf('./run', {
    before: { out: '' },
    prints: NODE,
    junit: 'out/*.xml',
  });
  assert.deepEqual(totalsOf(results), [1, 0, 0]);
});
