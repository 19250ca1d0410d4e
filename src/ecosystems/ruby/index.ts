import { posix } from 'node:path';
import type { Ecosystem } from '../ecosystem.ts';
import { proposer } from './propose.ts';
import { rspec } from './rspec.ts';

export const ruby: Ecosystem = {
  sources: ['.rb'],
  syntax: { kind: 'hashes' },
  suppression: /# *(rubocop:disable)|\braise NotImplementedError/,
  output: {
    packages: ['vendor'],
    otherFolders: ['.bundle'],
    otherFiles: /\.gem$/,
    lockfiles: ['Gemfile.lock'],
  },
  settings: /^(?:Gemfile|Rakefile)$/,
  tools: [
    { program: /^rspec$/, purpose: 'tests', files: /^\.rspec$/ },
    { program: /^rubocop$/, purpose: 'analysis', files: /^\.rubocop\w*\.yml$/ },
  ],
  wrappers: ['bundle'],
  interpreter: { program: /^ruby$/, scripts: ['.rb'] },
  followTask([program], folder, trail) {
    if (program === 'rake') trail.dependOnFile(posix.join(folder, 'Rakefile'));
  },
  tests: {
    files: /(?:_(?:spec|test)|(?:^|\/)test_[^/]*)\.rb$/,
    cannotLoad: /cannot load such file/,
    missingName:
      /(?:undefined (?:local variable or )?method [`']|uninitialized constant (?:\w+::)*)(\w+)/,
    // `def test_adds`, `it 'adds'`, `test "adds"` or `it { is_expected.to be_empty }`.
    test: /^\s*(?:def (test_\w+)|(?:[xf]?(?:it|specify|example|scenario)|test)[ (]+(?:(['"])(.*?)\2|(\{.*)))/,
    suite: /^\s*(?:RSpec\.)?[xf]?(?:describe|context|feature)\b/,
    fixture: /^\s*(?:before|setup|def setup)\b/,
    skip: /^\s*x(?:it|specify|example|scenario|describe|context)\b|, *(?::skip\b|skip:(?! *false))/,
    skipCall: /(?:^\s*|\{ *)(?:skip|pending)(?:$|\(| +(?:['"}]|if\b|unless\b))/,
    focus:
      /^\s*f(?:it|describe|context)[ (]|^\s*(?:it|describe|context)\b.*, *(?::focus\b|focus: *true)/,
  },
  readers: [rspec],
  proposer,
  environment: ['GEM_*', 'BUNDLE_*', 'RBENV_*', 'RUBYLIB', 'RUBY_ROOT', 'MY_RUBY_HOME', 'rvm_*'],
};
