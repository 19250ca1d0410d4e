import type { Ecosystem } from './ecosystem.ts';

export const ruby: Ecosystem = {
  environment: ['GEM_*', 'BUNDLE_*', 'RBENV_*', 'RUBYLIB', 'RUBY_ROOT', 'MY_RUBY_HOME', 'rvm_*'],
};
