import type { TestLanguage } from '../test-language.ts';

export const tests: TestLanguage = {
  // `cart.test.js`, `cart-spec.ts`, `test.js`, and any script under a folder such as `__tests__`.
  files:
    /(?:[._-](?:test|spec|cy)|(?:^|\/)test(?:-[^/]+)?|(?:^|\/)(?:tests?|specs?|__tests__|e2e)\/.*)\.[cm]?[jt]sx?$/,
  supports: /(?:^|\/)(?:(?:jest|vitest)\.setup|setupTests)\.\w+$/,
  // `it('adds'`, `test.each(rows)(`, `t.test(name,` or `Deno.test(`, but not `pattern.test(`
  // or Playwright's `test.describe(`. The title may be on the next line.
  test: /(?:^\s*|[{;)] |=> |\b(?:t|Deno)\.|await )[xf]?(?:it|test|specify)(?:\.(?!describe|step|use|before|after|set|extend)\w+(?:\([^()]*\))?)*(?:`|\(\s*(?:(['"`])(.*?)\1|([\w.]+),|$|(?=\[)))/,
  bodyStart: /=>|\bfunction\b|\);?$/,
  suite: /\b[xf]?(?:describe|suite|context)(?:\.\w+)*\(/,
  fixture: /\bbefore(?:Each|All)?\(/,
  hook: /\b(?:vi|jest)\.(?:mock|doMock|spyOn|stub|use)|\b(?:sinon|sandbox|mock)\.(?:stub|replace|method|use)|process\.exit/,
  // `it.skip`, `describe.todo`, `xit(` or the option `skip: true`.
  skip: /\b(?:it|test|specify|describe|suite|context)(?:\.\w+)?\.(?:skip|todo|fixme|failing|fails)\b|\bx(?:it|test|describe|context)\(|\b(?:skip|todo): *(?:true|['"`])/,
  skipIf: /\.(?:skipIf|runIf)\(|\bskip:(?! *false)/,
  skipCall: /\b(?:t|this|ctx|context|test)\.(?:skip|todo|fixme)\(/,
  // `it.only`, `fit('adds'` or the option `only: true`.
  focus:
    /\b(?:it|test|specify|describe|suite|context)(?:\.\w+)?\.only\b|(?:^|[^\w.])f(?:it|describe)\(\s*['"`]|\b(?:it|test|describe)\(.*\{ *only: *true/,
  loading: {
    harmless: /^(?:module \. )?exports /,
    isolatedBy: ['jest', 'vitest', 'node:test'],
    sharedBy: ['mocha', 'bun test'],
    isolatedIn: /['"]node:test['"]/,
  },
  offersCode: /^export |^(?:module\.)?exports\b/m,
  cannotLoad:
    /Cannot find (?:module|package)|MODULE_NOT_FOUND|does not provide an export|Failed to (?:load url|resolve import)|\berror TS\d+/,
  missingName:
    /([\w$]+)\)? is not (?:a function|a constructor|defined|iterable)|of undefined \(reading '([\w$]+)'\)/,
};
