// Matches what a test runner prints with what is in the repository.

/** For `web/src/a.test.ts`, a runner may print `src/a.test.ts`, `unit a.test.ts` or `dist/a.test.js`. */
export function isSameFile(printed: string, path: string): boolean {
  const file = printed.replaceAll('\\', '/').replace(/^.* |^(?:\.\.?\/)+/g, '');
  const endsWith = (whole: string, end: string): boolean =>
    whole.endsWith(end) && /(?:^|[/ ])$/.test(whole.slice(0, -end.length));
  const stem = (name: string): string => name.replace(/^.*\/|\.\w+$/g, '');
  const isCompiled = /\.[cm]?tsx?$/.test(path) && /\.[cm]?js$/.test(file);
  return isCompiled ? stem(file) === stem(path) : endsWith(path, file) || endsWith(file, path);
}

/** Whether a title is one part of a test's full name: not a suite's prefix, nor a parameter. */
export function hasTitle(name: string, title: string): boolean {
  for (let at = name.indexOf(title); at >= 0 && title; at = name.indexOf(title, at + 1)) {
    const [before, after] = [name.slice(0, at), name.slice(at + title.length)];
    if (/(?:^|[ .:/])$/.test(before) && /^(?:$| [>›([]|::|[/[(])/.test(after)) return true;
  }
  return false;
}

/** Cuts wherever `hasTitle` lets a title start or end, so a name has each part of its title. */
export function partsOfName(name: string): string[] {
  return name.split(/[ .:/[(]/).filter(Boolean);
}
