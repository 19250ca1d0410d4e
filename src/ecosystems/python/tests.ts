import type { TestLanguage } from '../test-language.ts';

export const tests: TestLanguage = {
  // unittest also takes `testimonials.py`, so such a name counts only in a folder of tests.
  files: /(?:^|\/)(?:tests?(?:[-_\dA-Z][^/]*)?|[^/]*_test|tests?\/(?:.*\/)?test[^/]*)\.py$/,
  supports: /(?:^|\/)conftest\.py$|\.ambr$/,
  test: /^\s*(?:async )?def (test\w*)/,
  decorator: /^\s*@/,
  suite: /^\s*class \w/,
  fixture: /\bdef (?:setUp|setup_)/,
  hook: /autouse|\bdef (?:set[uU]p|tear[dD]own|pytest_)|collect_ignore|pytestmark/,
  skip: /[@.](?:skip|xfail|expectedFailure)\b/,
  skipIf: /[@.]skip(?:if|If|Unless)\b/,
  skipCall: /\bpytest\.(?:skip|xfail|importorskip)\(|\bskipTest\(|\braise (?:unittest\.)?SkipTest/,
  skipAll:
    /^(?:pytestmark\b.*|\s+pytest\.mark)\.(?:skip|xfail)|^(?:\w+ = )?pytest\.(?:importor)?skip\(|^__test__ *= *False/,
  loading: { harmless: /^(?:pytest|sys \. path) \. / },
  doctest: /^[ \t]*>>> .*(?:\n[ \t]*(?!>>>|"""|''')\S.*)*/gm,
  cannotLoad: /No module named|ImportError|fixture '\w+' not found/,
  missingName:
    /(?:has no attribute|does not have the attribute|unexpected keyword argument|NameError: name) '(\w+)'/,
};
