// The history page's filters, links and keys. The page can be read without this.
/* global document, location, navigator, addEventListener, setTimeout, Element, HTMLDetailsElement */

const filters = document.forms.namedItem('filters');
const search = document.querySelector('input');
const entries = [...document.querySelectorAll('details')].filter((each) => each.id);
const lists = [...document.querySelectorAll('details')].filter((each) => each.matches('.list'));
const bars = new Map(
  [...document.querySelectorAll('a')]
    .filter((a) => a.matches('.bar'))
    .map((a) => [a.hash.slice(1), a]),
);
/** @type {Map<Element, string>} */
const texts = new Map();

/** @param {Element} entry */
function textOf(entry) {
  // Another dispatch's title is no text of this one's.
  const own = () => [...entry.querySelectorAll(':scope > summary > *, .body > :not(.overlaps)')];
  const text =
    texts.get(entry) ??
    own()
      .map((part) => part.textContent)
      .join(' ')
      .toLowerCase();
  texts.set(entry, text);
  return text;
}

function applyFilters() {
  const words = search?.value.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const choices = [...document.querySelectorAll('select')].filter(({ value }) => value);
  for (const entry of entries) {
    const isChosen = choices.every(({ name, value }) => entry.dataset[name] === value);
    entry.hidden = !isChosen || !words.every((word) => textOf(entry).includes(word));
    bars.get(entry.id)?.classList.toggle('faded', entry.hidden);
  }
  const shown = entries.filter(({ hidden }) => !hidden).length;
  const isFiltered = words.length > 0 || choices.length > 0;
  const output = document.querySelector('output');
  if (output) output.value = isFiltered ? `${shown} of ${entries.length}` : '';
  if (isFiltered) for (const list of lists) list.open = true;
}

/**
 * Opens a dispatch and gives it the focus. Scrolling is left to the browser, so that Back undoes it.
 * @param {string} hash
 */
function reveal(hash) {
  const entry = entries.find(({ id }) => `#${id}` === hash);
  if (!entry) return;
  if (entry.hidden) {
    filters?.reset();
    applyFilters();
  }
  entry.open = true;
  if (entry.parentElement instanceof HTMLDetailsElement) entry.parentElement.open = true;
  // The browser clears the focus when it follows a link, which it does after this.
  setTimeout(() => entry.querySelector('summary')?.focus({ preventScroll: true }));
}

/** @param {number} step */
function moveFocus(step) {
  const shown = entries.filter((entry) => entry.matches('[open] > :not([hidden])'));
  const at = shown.findIndex((entry) => entry.contains(document.activeElement));
  shown[at + step]?.querySelector('summary')?.focus();
}

addEventListener('click', async ({ target }) => {
  if (!(target instanceof Element)) return;
  const link = target.closest('a');
  if (link) return reveal(link.hash);
  const button = target.closest('button');
  if (button?.dataset.search && search) {
    search.value = button.dataset.search;
    applyFilters();
    search.focus();
    document.querySelector('.entry:not([hidden])')?.scrollIntoView();
  } else if (button?.hasAttribute('data-copy')) {
    await navigator.clipboard.writeText(button.previousElementSibling?.textContent ?? '');
    button.textContent = 'Copied';
  }
});

addEventListener('keydown', (event) => {
  const isTyping = event.target instanceof Element && event.target.matches('input, select');
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === 'j') moveFocus(1);
  if (event.key === 'k') moveFocus(-1);
  if (event.key === '/') {
    event.preventDefault();
    search?.focus();
  }
});

addEventListener('hashchange', () => {
  // The browser could not scroll to a dispatch that a filter hid.
  const hidden = document.querySelector('.entry[hidden]:target');
  reveal(location.hash);
  hidden?.scrollIntoView();
});
addEventListener('load', () => reveal(location.hash));
// Back fills the form in again, after these events and with none of its own.
for (const name of ['pageshow', 'popstate']) addEventListener(name, () => setTimeout(applyFilters));
filters?.addEventListener('input', applyFilters);
filters?.addEventListener('submit', (event) => event.preventDefault());
filters?.removeAttribute('hidden');
reveal(location.hash);
