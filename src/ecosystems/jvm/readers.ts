// Maven and Gradle name their tests in XML. What they print adds totals, and where a build stopped.
import type { Collector, LineReader, Reader } from '../reader.ts';

export const JVM_ENDINGS = ['.java', '.kt', '.scala', '.groovy'];

/** One class's line goes on with its time, and a module's totals do not. */
const TESTS_RUN =
  /^(?:\[[A-Z]+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(, Time elapsed)?/;

const MAVEN_STOPPED = /^\[INFO\] .* SKIPPED$|^\[ERROR\] .*The forked VM terminated/;
/** Some versions give no reason where the tests threw errors and none failed an assertion. */
const ONLY_TESTS_FAILED =
  /There (?:are|was \d+|were \d+) test failure|surefire-plugin:.* on project \S+:$/;

export const maven: Reader = {
  runner: 'Maven',
  needsXml: true,
  endings: JVM_ENDINGS,
  opens: /^(?:\[INFO\] )?Running (?:[a-z]\w*\.)+[A-Z][\w$]*$/,
  read: readMaven,
  signs: {
    failedTest: /^\[ERROR\] (?!Tests run)(\S+) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$/,
    red: /^(?:\[ERROR\] )?Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])(?!.*Time elapsed)/,
    green:
      /^(?:\[[A-Z]+\] )?Tests run: \d+, Failures: 0, Errors: 0, Skipped: \d+(?:, Flakes: \d+)?$/,
    ofPart: /Tests run/,
  },
};

function readMaven(found: Collector): LineReader {
  let listsModules = false;
  return (line) => {
    const [isCount, run, failures, errors, skips, isOfClass] = TESTS_RUN.exec(line) ?? [];
    if (isCount && !isOfClass) {
      const [failed, skipped] = [Number(failures) + Number(errors), Number(skips)];
      found.summary({ passed: Number(run) - failed - skipped, failed, skipped });
    } else if (line.startsWith('[INFO] Reactor Summary')) listsModules = true;
    else if (MAVEN_STOPPED.test(line)) found.isCutShort = true;
    // With -q, the advice on how to resume is the only sign of other modules.
    else if (/^\[ERROR\] +mvn <\w+> -r/.test(line)) found.isCutShort ||= !listsModules;
    else if (line.startsWith('[ERROR] Failed to execute goal ')) {
      found.isRecognised = true;
      found.isCutShort ||= !ONLY_TESTS_FAILED.test(line);
    }
    return isCount !== undefined;
  };
}

const COMPLETED = /^\d+ tests? completed, \d+ failed/;

export const gradle: Reader = {
  runner: 'Gradle',
  needsXml: true,
  endings: JVM_ENDINGS,
  read: readGradle,
  signs: {
    failedTest: /^([A-Z][\w.$]* > .+) FAILED$/,
    // No `green`: Gradle prints no totals if every test passes.
    red: COMPLETED,
  },
};

function readGradle(found: Collector): LineReader {
  let hasProjects = false;
  return (line) => {
    hasProjects ||= /^> Task :(?!buildSrc:)[^: ]+:/.test(line);
    const task = /^Execution failed for task '(.+?)'/.exec(line)?.[1];
    if (task) {
      found.isRecognised = true;
      // The first failure ends the build, so other projects' tests may not have run.
      found.isCutShort ||= hasProjects || task !== ':test';
    }
    return COMPLETED.test(line);
  };
}
