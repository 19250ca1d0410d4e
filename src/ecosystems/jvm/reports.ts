// Where Maven and Gradle write their XML when nothing says otherwise.
import path from 'node:path';
import { lookAt, namesIn } from '../../system/files.ts';
import type { CheckCommand, DefaultXml, ReportFiles } from '../ecosystem.ts';
import { foldersUnder } from './folders.ts';
import { withoutTotals, withXml } from './join-results.ts';
import { gradle, maven } from './readers.ts';

export const GRADLE_FILES = ['settings', 'build'].flatMap((name) => [
  `${name}.gradle`,
  `${name}.gradle.kts`,
]);

const MAVEN = /\bmvn[wd]?\b/;
const GRADLE = /\bgradlew?\b/;
/** A task runner or a script, which may call either. */
const WRAPPER = /(?:^|[\s;&|(])(?:g?make|just|task|mise|(?:ba|z)?sh|\.?[\w.-]*\/[\w./-]+)(?:\s|$)/;
/** Large folders that need no search for modules. */
const HOLDS_NO_MODULE = /\/(?:target|src\/(?:main|test)|build\/(?:classes|intermediates|tmp))$/;

/** As in `adds`, `adds()` and `counts(int)[1]`. Gradle writes a test's display name instead. */
const NAMES_METHOD = /^[\w$]+(?:$|[([{])/;

export function defaultXmlOf({ run, cwd }: CheckCommand): DefaultXml | undefined {
  const mayCall = (program: RegExp, manifests: string[]): boolean =>
    program.test(run) || (WRAPPER.test(run) && hasNearby(cwd, manifests));
  // Results of other tasks, from the user's own runs, would look like tests that were left out.
  const task = isPlainGradleTest(run) ? 'test*' : '*';
  const folders = [
    ...(mayCall(MAVEN, ['pom.xml']) ? ['target/{surefire,failsafe}-reports'] : []),
    ...(mayCall(GRADLE, GRADLE_FILES) ? [`build/test-results/${task}`] : []),
  ];
  if (!folders.length) return undefined;
  return {
    modules: () => foldersUnder(cwd, HOLDS_NO_MODULE),
    globs: folders.map((folder) => `${folder}/TEST-*.xml`),
    writerOf(files) {
      const { runner, endings } = files.every(isGradleReport) ? gradle : maven;
      return { runner, endings, sourceIfRetitled };
    },
    join(printed, xml, files) {
      const results = xml ? withXml(printed, xml) : printed;
      const isUnreadable = !xml && files.written.length > 0 && results !== undefined;
      return isUnreadable || hasLeftTaskOut(run, files) ? withoutTotals(results) : results;
    },
  };
}

/** Whether a folder, or one directly below it, has one of the manifests. */
function hasNearby(folder: string, manifests: string[]): boolean {
  return ['.', ...namesIn(folder)].some((name) =>
    manifests.some((manifest) => lookAt(path.join(folder, name, manifest))),
  );
}

/** Whether a command is one call of Gradle for `test`, with no option that takes a value. */
export function isPlainGradleTest(run: string): boolean {
  return /^\S*gradlew?(?:\.bat)?(?: +(?:-[\w.=-]+|clean|cleanTest|test))+$/.test(run.trim());
}

function isGradleReport(file: string): boolean {
  return path.basename(path.resolve(file, '../..')) === 'test-results';
}

function sourceIfRetitled(className: string, title: string): string | undefined {
  if (NAMES_METHOD.test(title)) return undefined;
  return `${className.replace(/\$.*/, '').replaceAll('.', '/')}.java`;
}

/** Gradle does not run a test task that is up to date. Its older XML may be the only sign of that. */
function hasLeftTaskOut(run: string, { written, older }: ReportFiles): boolean {
  const foldersWritten = new Set(written.map((file) => path.dirname(file)));
  const hasIdleTask = older.some(
    (file) => isGradleReport(file) && !foldersWritten.has(path.dirname(file)),
  );
  if (!hasIdleTask) return false;
  // A command for some tests only is meant to leave the other tasks idle.
  if (written.some(isGradleReport)) return !/\{files\}|--tests\b/.test(run);
  return GRADLE.test(run) && /test|check|build/i.test(run);
}
