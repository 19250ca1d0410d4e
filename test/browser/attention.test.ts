// What the page says of problems as they are mended, and of work that is too large to show whole.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { describe, test } from 'node:test';
import { dispatched, dispatchedAfter, paste, Project, ROOT } from '../helpers/project.ts';
import { problem } from '../helpers/report.ts';
import { badges, openText, titles, useBrowser, WITH_CHROMIUM, writePage } from './browser.ts';

describe('what needs attention, in Chromium', WITH_CHROMIUM, () => {
  const open = useBrowser();
  const openDispatch = (project) => open(`${writePage(project)}#${project.id}`);
  const commands = (page) => page.locator('.command code:visible').allTextContents();

  test('a command covers what is still gone, warns of newer work, and goes once all is back', async () => {
    const project = await dispatchedAfter(
      'echo "An hour on plans" > a.md; echo "A day on prices" > b.md',
    );
    project.sh('rm a.md b.md');
    await project.grade({});
    paste(project, `returnslip restore ${project.id} a.md`);
    let page = await openDispatch(project);
    const restore = `returnslip restore ${project.id} :/b.md`;
    assert.deepEqual(await badges(page), ['lost work']);
    assert.deepEqual(await commands(page), [restore, `returnslip dismiss ${project.id}`]);
    assert.doesNotMatch(await openText(page), /newer work/);

    project.write('b.md', 'Something else altogether\n');
    assert.match(await openText(await openDispatch(project)), /would replace newer work.*\s+b\.md/);

    paste(project, restore);
    page = await openDispatch(project);
    assert.deepEqual(await badges(page), ['settled']);
    assert.match(await openText(page), /The work is back/);
    assert.doesNotMatch(await page.content(), /returnslip restore/);
  });

  test('the dismiss command closes a rejected report', async () => {
    const project = await dispatched();
    await project.grade({ created: ['ghost.js'] });
    const page = await openDispatch(project);
    assert.deepEqual(await badges(page), ['rejected']);
    paste(project, (await commands(page))[0]);
    assert.deepEqual(await badges(await openDispatch(project)), ['dismissed']);
  });

  test('a report shows its deviations and risks, and its verdict goes stale', async () => {
    const project = await dispatched();
    project.write('new.js');
    const problems = problem('deviation', 'used a map');
    await project.grade({ created: ['new.js'], problems, extra: 'risks: [slow on Sundays]' });
    const fresh = await openText(await openDispatch(project));
    assert.match(fresh, /1 deviation · 1 risk[^]*deviation: used a map[^]*slow on Sundays/);
    assert.doesNotMatch(fresh, /stale/);
    project.write('new.js', 'newer\n');
    assert.match(await openText(await openDispatch(project)), /verdict is stale.*\s+new\.js/);
  });

  test('search finds every changed file, a path keeps its name, and a cut list says so', async () => {
    const project = await dispatched();
    const deep = `${'a-rather-long-folder/'.repeat(12)}needle.js`;
    const created = [deep, ...Array.from({ length: 70 }, (_, n) => `many/f${n + 10}.js`)];
    for (const file of created) project.write(file);
    await project.grade({ created, questions: Array.from({ length: 34 }, (_, n) => `Why ${n}?`) });
    const page = await openDispatch(project);
    assert.match(await page.locator('.attempt table').innerText(), /….*\/needle\.js/);
    assert.match(await openText(page), /And 4 more lines/);
    await page.getByRole('searchbox').fill('many/f79.js');
    assert.equal(await page.locator('output').textContent(), '1 of 1');
  });

  test('--since with nothing in it says so', async () => {
    const page = await open(writePage(await dispatched(), '--since', '2999-01-01'));
    assert.match(await page.locator('main').innerText(), /^No dispatch was active in that time/);
  });

  test('a run of the real host: a loss and a false statement lead, and harmless turns are folded', async () => {
    execFileSync(process.execPath, ['scripts/ensure-installed.cjs', 'test/host'], { cwd: ROOT });
    const { bash, tool } = await import('../host/api.ts');
    const { dispatch, play } = await import('../host/claude.ts');
    const project = new Project({ 'app.js': 'one\n' });
    const write = (name) =>
      tool('Write', { file_path: `${project.root}/${name}`, content: 'new\n' });
    project.write('app.js', 'one\nhours of work\n');
    const ordinary = { type: 'general-purpose' };
    await play(project, {
      parent: [dispatch('tidy', ordinary), dispatch('boast', ordinary), 'Done.'],
      tidy: [bash('git checkout -- app.js'), 'All tidy.'],
      boast: [write('tax.js'), 'I added the tax. All tests pass.'],
    });
    await play(project, { parent: [write('notes.md'), 'Done.'] });

    const page = await open(writePage(project));
    assert.deepEqual(await titles(page), ['tidy', 'boast']);
    assert.deepEqual(await badges(page), ['lost work', 'false statement']);
    assert.match(
      await page.locator('.reason').last().innerText(),
      /"All tests pass\.", but nothing/,
    );
    await page.getByRole('searchbox').fill('notes.md');
    assert.deepEqual(await titles(page), ['Turn that changed notes.md']);

    await page.goto(writePage(project));
    await page.locator('.title', { hasText: 'tidy' }).click();
    paste(project, (await commands(page))[0]);
    assert.match(project.read('app.js'), /hours of work/);
    assert.deepEqual(await badges(await open(writePage(project))), ['false statement', 'settled']);
  });
});
