import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { after, before, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { SampleHistory } from '../../scripts/sample-history.ts';
import { dispatched } from '../helpers/project.ts';
import { needs } from '../helpers/tools.ts';

describe('the page in Chromium', needs('chromium --version'), () => {
  let browser, history, sample;
  before(async () => {
    history = new SampleHistory();
    sample = pathToFileURL(history.writePage()).href;
    const executablePath = execSync('command -v chromium', { encoding: 'utf8' }).trim();
    browser = await chromium.launch({ executablePath });
  });
  after(async () => {
    await browser?.close();
    history?.remove();
  });

  async function open(url, options) {
    const page = await browser.newPage(options);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => faults.push(message.text()));
    page.on('request', (request) => url.startsWith(request.url()) || faults.push(request.url()));
    await page.goto(url);
    assert.deepEqual(faults, []);
    return page;
  }
  const titles = (page) => page.locator('.entry:visible .title').allTextContents();

  test('what needs attention comes first, and the filters narrow the list', async () => {
    const page = await open(sample);
    assert.deepEqual((await titles(page)).slice(0, 2), [
      'Speed up the cart total',
      'Tidy the docs',
    ]);
    await page.getByLabel('Filter by verdict').selectOption('accept');
    assert.deepEqual(await titles(page), ['Add sales tax', 'Add discount codes']);
    await page.getByRole('searchbox').fill('COUPON.js');
    assert.deepEqual(await titles(page), ['Add discount codes']);
    await page.getByLabel('Filter by agent').selectOption('Explore');
    assert.equal(await page.locator('output').textContent(), '0 of 6');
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

  test('it can be worked by keyboard', async () => {
    const page = await open(sample);
    for (const key of ['j', 'j', 'Enter']) await page.keyboard.press(key);
    assert.equal(await page.locator('.entry[open] .title').textContent(), 'Tidy the docs');
    await page.keyboard.type('/changelog');
    assert.deepEqual(await titles(page), ['Write the changelog']);
  });

  test('it is dark where the system is, and fits a phone', async () => {
    const page = await open(`${sample}#a5c94e0`, {
      colorScheme: 'dark',
      viewport: { width: 360, height: 700 },
    });
    assert.equal(
      await page.evaluate('getComputedStyle(document.body).backgroundColor'),
      'rgb(16, 19, 24)',
    );
    assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 360);
  });

  test("an agent's text stays text", async () => {
    const markup = '"><img src=x><script>x()</script>';
    const project = await dispatched();
    await project.begin({}, { task: markup });
    project.write('<img src=y>.js', markup);
    await project.grade({ created: ['<img src=y>.js', '<img src=z>'], questions: [markup] });
    project.run('returnslip', ['page', '--out', '../page.html']);
    const page = await open(pathToFileURL(`${project.dir}/page.html`).href);
    assert.equal(await page.locator('img').count(), 0);
    assert.equal((await titles(page))[0], markup);
  });
});
