// What `init` proposes for Maven, Gradle, CMake, Ruby and PHP, and how a Java check is narrowed.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { mayRunTests } from '../src/ecosystems/commands.ts';
import { subset } from '../src/ecosystems/jvm/subset.ts';
import { isInCache } from '../src/git/tool-output.ts';
import { proposeChecks } from '../src/setup/propose.ts';
import { folderWith } from './helpers/folder.ts';

async function proposedFor(files) {
  const root = folderWith(files);
  execFileSync('git', ['init', '-q'], { cwd: root });
  return (await proposeChecks(root)).map(({ run }) => run);
}
const plugin = (name, more = '') => `<plugin><artifactId>${name}</artifactId>${more}</plugin>`;

for (const [title, files, commands] of [
  [
    'a build of several Maven modules is tested once, by its wrapper',
    { mvnw: '', 'pom.xml': '<module>core</module>', 'core/pom.xml': '' },
    ['./mvnw -B test'],
  ],
  [
    'a formatter that Maven applies in every build only checks',
    { 'pom.xml': plugin('spotless-maven-plugin', '<goal>apply</goal>') },
    ['mvn -B -Dspotless.apply.skip test', 'mvn -B -q spotless:check'],
  ],
  [
    "a plugin that is only in one of Maven's profiles is not run",
    { 'pom.xml': `<profiles>${plugin('maven-checkstyle-plugin')}</profiles>` },
    ['mvn -B test'],
  ],
  [
    'Gradle runs the tests again, and leaves no daemon',
    { gradlew: '', 'build.gradle.kts': 'id("com.diffplug.spotless")', 'core/build.gradle.kts': '' },
    [
      './gradlew --no-daemon --no-build-cache cleanTest test',
      './gradlew --no-daemon spotlessCheck',
    ],
  ],
  [
    '.NET tests its solution, and writes TRX',
    { 'Shop.sln': '' },
    ['dotnet test "Shop.sln" --logger trx --results-directory obj/test-results'],
  ],
  ['a CMake project with no tests gets no check', { 'CMakeLists.txt': 'project(shop)' }, []],
  [
    'Ruby gets its lockfile checked first',
    {
      Gemfile: "gem 'rspec'\ngem 'rubocop'",
      'Gemfile.lock': '',
      'spec/a_spec.rb': '',
      '.rubocop.yml': '',
    },
    ['BUNDLE_FROZEN=true bundle exec ruby -e 0', 'bundle exec rspec', 'bundle exec rubocop'],
  ],
  [
    'RuboCop is left out where it would correct files',
    { Gemfile: '', Rakefile: 'Rake::TestTask.new', '.rubocop.yml': '', '.rubocop': '-A' },
    ['bundle exec rake test'],
  ],
  [
    'PHP gets the tools that it both requires and configures',
    {
      'composer.json':
        '{"require-dev": {"phpunit/phpunit": "*", "phpstan/phpstan": "*", "vimeo/psalm": "*"}}',
      'phpunit.xml.dist': '',
      'phpstan.neon.dist': '',
    },
    ['vendor/bin/phpunit --do-not-cache-result', 'vendor/bin/phpstan analyse --no-progress'],
  ],
]) {
  test(title, async () => assert.deepEqual(await proposedFor(files), commands));
}

test("CMake's tests are switched on, in a build folder that hides itself from git", async () => {
  const lists = 'project(shop)\noption(SHOP_BUILD_TESTS "" OFF)\nenable_testing()';
  const [run, ...more] = await proposedFor({
    'CMakeLists.txt': lists,
    'lib/CMakeLists.txt': lists,
  });
  assert.match(run, /build-checks\/\.gitignore && .* -DSHOP_BUILD_TESTS=ON && .* && ctest /);
  assert.deepEqual(more, []);
});

test("a linter's notes do not spoil the pass of another check, but a class file does", () => {
  const paths = [
    'core/target/checkstyle-result.xml',
    '.gradle/9.3/a.bin',
    'target/classes/A.class',
  ];
  assert.deepEqual(paths.map(isInCache), [true, true, false]);
});

test('a goal that only lints is not tried on old code', () => {
  const commands = ['mvn -q spotless:check', 'gradle checkstyleMain', 'mvn test spotless:check'];
  assert.deepEqual(commands.map(mayRunTests), [false, false, true]);
});

const CART = 'core/src/test/java/shop/CartTest.java';
const TAX = 'src/test/java/shop/TaxTest.java';
const SOURCES = {
  [CART]: 'package shop;\npublic class CartTest {\n  class Inner {}\n}\n',
  [TAX]: 'class TaxTest {}\n',
  'settings.gradle': "rootProject.name = 'shop'\ninclude ':core'\n",
};

function narrowed(run, more = {}, paths = [CART, TAX]) {
  const root = folderWith({ ...SOURCES, ...more });
  const found = subset(
    { run, root, cwd: root },
    paths.map((path) => ({ path, names: [] })),
  );
  return found?.run.replace('{files}', found.words.join(' '));
}

test('Maven and Gradle are narrowed to the changed classes', () => {
  assert.match(narrowed('./mvnw -B test'), /^\.\/mvnw -B test .* -Dtest=CartTest\*,TaxTest\*$/);
  assert.equal(
    narrowed('gradle --no-daemon cleanTest test'),
    'gradle --no-daemon cleanTest :core:test --tests CartTest* :test --tests TaxTest*',
  );
});

test('they are not narrowed where that might leave out a test', () => {
  const integration = 'src/test/java/CartIT.java';
  for (const [why, ...given] of [
    ['its own choice', 'mvn test -Dtest=Fast*'],
    ['a choice in its settings', 'mvn test', { '.mvn/maven.config': '-Dtest=Fast*' }],
    ['a choice in quotes', 'mvn test -D"test=Fast*"'],
    ['another step', 'mvn test && node --test'],
    ['an abstract class', 'mvn test', { [TAX]: 'abstract class TaxTest {}' }],
    ['a second class', 'mvn test', { [TAX]: 'class TaxTest {}\nclass VatTest {}' }],
    [
      'a subclass',
      'mvn test',
      { 'app/src/test/java/VatTest.java': 'class VatTest extends TaxTest {}' },
    ],
    ['a deleted class', 'mvn test', {}, [CART, 'src/test/java/GoneTest.java']],
    ["Failsafe's class", 'mvn verify', { [integration]: 'class CartIT {}' }, [integration]],
    ['other tasks', 'gradle check'],
    ['a project that is not listed', 'gradle test', { 'settings.gradle': "include 'app'" }],
  ]) {
    assert.equal(narrowed(...given), undefined, why);
  }
});
