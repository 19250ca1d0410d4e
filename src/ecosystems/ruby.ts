import type { Ecosystem } from './ecosystem.ts';

export const ruby: Ecosystem = {
  sources: ['.rb'],
  settings: /^(?:Gemfile|Rakefile)$/,
  tools: [
    { program: /^rspec$/, files: /^\.rspec$/ },
    { program: /^rubocop$/, files: /^\.rubocop\w*\.yml$/ },
  ],
  environment: ['GEM_*', 'BUNDLE_*', 'RBENV_*', 'RUBYLIB', 'RUBY_ROOT', 'MY_RUBY_HOME', 'rvm_*'],
};
