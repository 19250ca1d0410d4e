import { lockfileCheck, type ProposedCheck, type Proposer } from '../proposer.ts';

/** `bundle check` passes a stale lockfile, and rewrites it unless it is frozen. */
const LOCKFILE_AGREES = 'BUNDLE_FROZEN=true bundle exec ruby -e 0';

export const proposer: Proposer = {
  knows: ['RSpec', 'rake', 'RuboCop'],
  manifests: ['Gemfile', '.rspec'],
  checksOf(part) {
    const gems = part.textOfAll(['Gemfile', 'Gemfile.lock']);
    // Matches `gem 'rspec-rails'` in the Gemfile, or an indented name in the lockfile.
    const uses = (gem: string): boolean =>
      new RegExp(`^(?:\\s*gem\\W+|  )${gem}(?![a-z])`, 'm').test(gems);
    const exec = part.has('Gemfile') ? 'bundle exec ' : '';
    const checks: ProposedCheck[] = [];

    if (part.has('Gemfile.lock')) {
      const paths = ['Gemfile', 'Gemfile.lock', '*.gemspec'];
      checks.push(lockfileCheck('bundler', LOCKFILE_AGREES, paths));
    }
    if (part.has('.rspec') || (uses('rspec') && part.has('spec'))) {
      checks.push({ name: 'rspec', run: `${exec}rspec`, subset: `${exec}rspec {files}` });
    } else if (part.has('bin/rails') && part.has('test')) {
      checks.push({ name: 'rails-test', run: 'bin/rails test', subset: 'bin/rails test {files}' });
    } else if (/TestTask|\btask\W+test\b/.test(part.text('Rakefile'))) {
      checks.push({ name: 'rake-test', run: `${exec}rake test` });
    }
    // RuboCop takes further options from `.rubocop`, which may tell it to correct files.
    const corrects = /(?:^|\s)(?:-[aAx]\b|--(?:auto|safe-auto|fix))/.test(part.text('.rubocop'));
    if (uses('standard')) checks.push({ name: 'standard', run: `${exec}standardrb --no-fix` });
    else if (part.has('.rubocop.yml') && !corrects) {
      checks.push({ name: 'rubocop', run: `${uses('rubocop') ? exec : ''}rubocop` });
    }
    return checks;
  },
};
