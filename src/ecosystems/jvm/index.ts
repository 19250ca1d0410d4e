import path from 'node:path';
import type { Ecosystem } from '../ecosystem.ts';
import { linesWith } from '../tool.ts';
import { proposer } from './propose.ts';
import { gradle, maven } from './readers.ts';
import { defaultXmlOf } from './reports.ts';
import { subset } from './subset.ts';

export const jvm: Ecosystem = {
  sources: ['.java', '.kt', '.kts', '.scala'],
  syntax: { kind: 'slashes', endings: ['.java', '.kt', '.kts'] },
  coverage: {
    declaration: /^(?:package|import|typealias) |^@(?!interface)|^(?:\w+ )*@?interface /,
    unlisted: /\.kts$|(?:^|\/)module-info\.java$/,
  },
  suppression:
    /@Suppress(?:Warnings)?\(|\bthrow new (?:NotImplemented\w*|\w*Error\("(?:TODO|[Nn]ot (?:yet )?implemented|[Uu]nimplemented))/,
  longString: /"""|'''/g,
  output: {
    builds: ['target'],
    otherFolders: ['.gradle', '.kotlin', 'apidocs'],
    otherFiles: /\.(?:class|jar|war)$/,
    incremental:
      /(?:^|\/)(?:target\/(?:checkstyle-|spotless-)|build\/(?:reports|tmp|spotless[\w-]*)\/|\.gradle\/)/,
    lockfiles: ['gradle.lockfile'],
  },
  settings: /^(?:settings\.gradle(?:\.kts)?|gradle\.properties|build\.sbt)$/,
  tools: [
    {
      program: /^(?:mvn|gradle)w?$/,
      sections: [
        [
          /^(?:pom\.xml|build\.gradle(?:\.kts)?)$/,
          linesWith(
            String.raw`skipTests|test\.skip|<exclude>|testFailureIgnore|ignoreFailures|excludeTests`,
          ),
        ],
      ],
      nests: true,
    },
    // These are goals and tasks, which stand among the arguments.
    {
      program: /^(?:(?:spotless|checkstyle):check|spotlessCheck|checkstyleMain|detekt)$/,
      purpose: 'analysis',
    },
  ],
  tests: {
    // `CartTest.java`, `CartIT.java`, `TestCart.java`, and any Java file under a folder `test`.
    files: /(?:(?:Tests?|IT|TestCase)|(?:^|\/)Tests?[A-Z_\d]\w*|(?:^|\/)test\/.*)\.java$/,
    cannotLoad: /COMPILATION ERROR|Compilation (?:failed|failure|error)|cannot find symbol/,
    test: /\bvoid (\w+)\(/,
    retitles: /@DisplayName|@RepeatedTest/,
    marker: /@(?:\w+\.)*(?:Parameterized|Repeated)?Test\b/,
    decorator: /^\s*@/,
    suite: /\bclass \w/,
    hook: /@(?:Before|After)/,
    skip: /@(?:\w+\.)*(?:Disabled|Ignore)\b|\benabled *= *false/,
    skipIf: /@(?:\w+\.)*(?:Dis|En)abled\w+/,
    skipCall: /\bassume(?:True|False|That)\(/,
  },
  readers: [maven, gradle],
  defaultXmlOf,
  subset,
  proposer,
  environment: [
    ...['JAVA_*', 'JDK_*', 'JRE_HOME', 'CLASSPATH', 'MAVEN_*', 'M2', 'M2_*', 'MVNW_*'],
    ...['GRADLE_*', 'KOTLIN_HOME', 'SDKMAN_*', 'ANDROID_*', 'GRAALVM_HOME'],
  ],

  /** `mvn install` would leave this checkout's jars in `~/.m2`, for the user's next build. */
  isolate({ files }) {
    if (!files.some((file) => path.basename(file) === 'pom.xml')) return {};
    return { env: { MAVEN_OPTS: `${process.env.MAVEN_OPTS ?? ''} -Dmaven.install.skip`.trim() } };
  },
};
