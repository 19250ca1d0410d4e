// One Chromium for a file's tests.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { after, before } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { needs } from '../helpers/tools.ts';

export const WITH_CHROMIUM = needs('chromium --version');
export const PHONE = { viewport: { width: 360, height: 700 } };

/** Gives a function that opens a page, which must log nothing and load nothing. */
export function useBrowser() {
  let browser;
  before(async () => {
    const executablePath = execSync('command -v chromium', { encoding: 'utf8' }).trim();
    browser = await chromium.launch({ executablePath });
  });
  after(() => browser?.close());
  return async (url, options) => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => faults.push(message.text()));
    page.on('request', (request) => url.startsWith(request.url()) || faults.push(request.url()));
    await page.goto(url);
    assert.deepEqual(faults, []);
    return page;
  };
}

/** Writes the page, and gives its address. */
export function writePage(project, ...flags) {
  const run = project.run('returnslip', ['page', '--out', '../page.html', ...flags]);
  assert.equal(run.status, 0, run.stderr);
  return pathToFileURL(`${project.dir}/page.html`).href;
}

export const titles = (page) => page.locator('.entry:visible .title').allTextContents();
export const badges = (page) => page.locator('.entry:visible .badge').allTextContents();
export const openText = (page) => page.locator('.entry[open]').innerText();
