import type { Part } from '../part.ts';
import type { ProposedCheck, Proposer } from '../proposer.ts';
import { GRADLE_FILES } from './reports.ts';

/** Each plugin, with the goal that checks the sources and does not rewrite them. */
const MAVEN_GOALS = {
  'spotless-maven-plugin': 'spotless:check',
  'maven-checkstyle-plugin': 'checkstyle:check',
  'spring-javaformat-maven-plugin': 'spring-javaformat:validate',
};
const GRADLE_TASKS: [plugin: RegExp, name: string, tasks: string][] = [
  [/\bspotless\b/, 'spotless', 'spotlessCheck'],
  [/\bcheckstyle\b/, 'checkstyle', 'checkstyleMain checkstyleTest'],
  [/jlleitschuh\.gradle\.ktlint/, 'ktlint', 'ktlintCheck'],
  [/\bdetekt\b/, 'detekt', 'detekt'],
];
/** A comment in a Gradle script, or a plugin with `apply false`. */
const NOT_APPLIED = /^\s*\/\/.*|.*\bapply[ (]false.*/gm;

export const proposer: Proposer = {
  knows: ['Maven', 'Gradle'],
  manifests: ['pom.xml', ...GRADLE_FILES],
  checksOf(part, parts) {
    const above = parts.filter((each) => part.isInside(each));
    if (part.has('pom.xml')) return above.some(hasModules) ? [] : mavenChecks(part);
    return above.some((each) => each.hasAny(GRADLE_FILES)) ? [] : gradleChecks(part);
  },
};

function hasModules(part: Part): boolean {
  return /<(?:module|subproject)>/.test(part.text('pom.xml'));
}

function mavenChecks(part: Part): ProposedCheck[] {
  const mvn = `${part.has('mvnw') ? './mvnw' : 'mvn'} -B`;
  // A plugin in one of these sections is not in the ordinary build.
  const pom = part
    .text('pom.xml')
    .replace(/<!--[^]*?-->|<(profiles|reporting|pluginManagement)>[^]*?<\/\1>/g, '');
  const plugins = pom.split('<plugin>');
  const linters = Object.entries(MAVEN_GOALS).flatMap(([artifact, goal]) => {
    const plugin = plugins.find((each) => each.includes(`>${artifact}<`));
    // A goal on the command line lacks the settings of an execution, and would use other rules.
    if (!plugin || /<execution>[^]*<configuration>[^]*<\/execution>/.test(plugin)) return [];
    return { name: goal.split(':')[0]!, run: `${mvn} -q ${goal}` };
  });
  const rewritesSources = plugins.some((each) =>
    /spotless-maven-plugin[^]*<goal>apply</.test(each),
  );
  const run = `${mvn}${rewritesSources ? ' -Dspotless.apply.skip' : ''} test`;
  return [{ name: 'maven-test', run, ...withJacoco(run, part, plugins) }, ...linters];
}

/** Only where the build starts JaCoCo's agent already, and leaves its report in the usual place. */
function withJacoco(run: string, part: Part, plugins: string[]): Partial<ProposedCheck> {
  const plugin = plugins.find((each) => each.includes('>jacoco-maven-plugin<')) ?? '';
  const isUsual = !/<(?:destFile|dataFile|outputDirectory|formats|skip)>/.test(plugin);
  if (!plugin.includes('>prepare-agent<') || !isUsual || !part.ignores('target')) return {};
  // By default JaCoCo adds to the data of earlier runs. Only a run with several JVMs needs that.
  const hasForks = /<(?:forkCount|reuseForks)>/.test(plugins.join());
  return {
    run: `${run} jacoco:report${hasForks ? '' : ' -Djacoco.append=false'}`,
    coverage: `${hasModules(part) ? '**/' : ''}target/site/jacoco/jacoco.xml`,
  };
}

function gradleChecks(part: Part): ProposedCheck[] {
  const gradle = `${part.has('gradlew') ? './gradlew' : 'gradle'} --no-daemon`;
  const script = part.textOfAll(['build.gradle', 'build.gradle.kts']).replace(NOT_APPLIED, '');
  const linters = GRADLE_TASKS.filter(([plugin]) => plugin.test(script));
  return [
    // Otherwise Gradle takes the tests for up to date, or their results from its cache.
    { name: 'gradle-test', run: `${gradle} --no-build-cache cleanTest test` },
    ...linters.map(([, name, tasks]) => ({ name, run: `${gradle} ${tasks}` })),
  ];
}
