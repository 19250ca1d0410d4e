import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { SampleHistory } from '../../scripts/sample-history.ts';
import { dispatched } from '../helpers/project.ts';
import { badges, PHONE, titles, useBrowser, WITH_CHROMIUM, writePage } from './browser.ts';

describe('the page in Chromium', WITH_CHROMIUM, () => {
  const open = useBrowser();
  let history, sample;
  before(() => {
    history = new SampleHistory();
    sample = pathToFileURL(history.writePage()).href;
  });
  after(() => history?.remove());

  test('what needs attention is on the first screen, and the filters narrow the list', async () => {
    const page = await open(sample);
    assert.deepEqual((await badges(page)).slice(0, 3), [
      'lost work',
      'rejected',
      'false statement',
    ]);
    const { y, height } = await page.locator('.list').first().boundingBox();
    assert.ok(y + height < 800);
    await page.getByLabel('Filter by verdict').selectOption('accept');
    assert.deepEqual(await titles(page), ['Add sales tax', 'Add discount codes']);
    await page.getByRole('searchbox').fill('COUPON.js');
    assert.deepEqual(await titles(page), ['Add discount codes']);
    await page.getByLabel('Filter by agent').selectOption('Explore');
    assert.equal(await page.locator('output').textContent(), '0 of 7');
  });

  test('agents that overlapped are in different lanes, and a bar opens its dispatch', async () => {
    const page = await open(sample);
    const bar = (task) => page.locator('.bar', { hasText: task });
    const [discount, tax] = await Promise.all(
      ['discount', 'tax'].map((task) => bar(task).boundingBox()),
    );
    assert.ok(tax.y > discount.y && tax.x > discount.x && tax.x < discount.x + discount.width);
    await page.getByLabel('Filter by verdict').selectOption('accept');
    await bar('Tidy').click();
    assert.match(
      await page.locator('.entry[open]').innerText(),
      /returnslip restore a4c94e0 :\/README.md/,
    );
  });

  test('a link opens a dispatch, with its brief, failing test, claims and diff', async () => {
    const text = await (await open(`${sample}#a5c94e0`)).locator('.entry[open]').innerText();
    for (const part of [
      /allow: \["src/,
      /Attempt 3/,
      /rounds to cents/,
      /contradicted/,
      /\+ +return sum;/,
    ]) {
      assert.match(text, part);
    }
  });

  test('a linked dispatch has the focus, and Back returns to the timeline', async () => {
    await (await open(`${sample}#a5c94e0`)).locator('#a5c94e0 > summary:focus').waitFor();
    const page = await open(sample, { viewport: { width: 1280, height: 500 } });
    const bar = page.locator('.bar', { hasText: 'Find where' });
    await bar.scrollIntoViewIfNeeded();
    const top = await page.evaluate('scrollY');
    await bar.click();
    await page.locator('#a1c94e0[open] > summary:focus').waitFor();
    assert.ok((await page.evaluate('scrollY')) > top);
    await page.goBack();
    await page.waitForFunction((wanted) => globalThis.scrollY === wanted, top);
  });

  test('after Back, the list is filtered by what the search box holds', async () => {
    const page = await open(sample);
    await page.getByRole('searchbox').fill('changelog');
    await page.goto('about:blank');
    await page.goBack();
    await page.getByText('1 of 7').waitFor();
    assert.deepEqual(await titles(page), ['Write the changelog']);
  });

  test('a link leads to rates and means for each agent', async () => {
    const page = await open(sample);
    await page.getByRole('link', { name: 'Compare agents and models' }).click();
    const row = page.locator(':target tr', { hasText: 'returnslip:worker' });
    assert.deepEqual((await row.locator('td').allTextContents()).slice(0, 6), [
      '3',
      '33% (1 of 3)',
      '67% (2 of 3)',
      '0',
      '27,000',
      '21 min',
    ]);
  });

  test('it can be worked by keyboard', async () => {
    const page = await open(sample);
    for (const key of ['j', 'j', 'Enter']) await page.keyboard.press(key);
    assert.equal(
      await page.locator('.entry[open] .title').textContent(),
      'Speed up the cart total',
    );
    await page.keyboard.type('/changelog');
    assert.deepEqual(await titles(page), ['Write the changelog']);
  });

  test('it is dark where the system is, and fits a phone', async () => {
    const page = await open(`${sample}#a5c94e0`, { colorScheme: 'dark', ...PHONE });
    assert.equal(
      await page.evaluate('getComputedStyle(document.body).backgroundColor'),
      'rgb(16, 19, 24)',
    );
    assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 360);
    const edges = await page
      .locator('td:visible')
      .evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().right));
    assert.ok(edges.length > 0 && Math.max(...edges) <= 360);
  });

  test("an agent's text stays text", async () => {
    const markup = '"><img src=x><script>x()</script>';
    const project = await dispatched();
    await project.begin({}, { task: markup });
    project.write('<img src=y>.js', markup);
    await project.grade({ created: ['<img src=y>.js', '<img src=z>'], questions: [markup] });
    const page = await open(writePage(project));
    assert.equal(await page.locator('img').count(), 0);
    assert.equal((await titles(page))[0], markup);
  });
});
