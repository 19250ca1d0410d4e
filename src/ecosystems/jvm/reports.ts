// Where Maven and Gradle write their XML when nothing says otherwise.
import path from 'node:path';
import { lookAt, namesIn } from '../../system/files.ts';
import type { Launch } from '../ecosystem.ts';
import { foldersUnder } from './folders.ts';

export const GRADLE_FILES = ['settings', 'build'].flatMap((name) => [
  `${name}.gradle`,
  `${name}.gradle.kts`,
]);

const MAVEN = /\bmvn[wd]?\b/;
const GRADLE = /\bgradlew?\b/;
/** A task runner or a script, which may call either. */
const WRAPPER = /(?:^|[\s;&|(])(?:g?make|just|task|mise|(?:ba|z)?sh|\.?[\w.-]*\/[\w./-]+)(?:\s|$)/;
const HOLDS_NO_MODULE = /\/(?:target|src\/(?:main|test)|build\/(?:classes|intermediates|tmp))$/;

export function reportsOf({ run, cwd }: Omit<Launch, 'env'>): string[] {
  const mayCall = (program: RegExp, manifests: string[]): boolean =>
    program.test(run) || (WRAPPER.test(run) && hasNearby(cwd, manifests));
  // Results of other tasks, from the user's own runs, would look like tests that were left out.
  const task = onlyTests(run) ? 'test*' : '*';
  return [
    ...(mayCall(MAVEN, ['pom.xml']) ? ['target/{surefire,failsafe}-reports'] : []),
    ...(mayCall(GRADLE, GRADLE_FILES) ? [`build/test-results/${task}`] : []),
  ].map((folder) => `**/${folder}/TEST-*.xml`);
}

function hasNearby(folder: string, manifests: string[]): boolean {
  return ['.', ...namesIn(folder)].some((name) =>
    manifests.some((manifest) => lookAt(path.join(folder, name, manifest))),
  );
}

/** Whether a command is one call of Gradle for `test`, with no option that takes a value. */
export function onlyTests(run: string): boolean {
  return /^\S*gradlew?(?:\.bat)?(?: +(?:-[\w.=-]+|clean|cleanTest|test))+$/.test(run.trim());
}

/** The folders that may be a module, with a `target` or `build` of its own. */
export function modulesUnder(folder: string): string[] {
  return foldersUnder(folder, HOLDS_NO_MODULE);
}

export function isGradles(report: string): boolean {
  return path.basename(path.resolve(report, '../..')) === 'test-results';
}

/** Gradle does not run a test task that is up to date, and may say nothing about it. */
export function mayLeaveTasksOut(run: string, hasWritten: boolean): boolean {
  const isNarrowed = /\{files\}|--tests\b/.test(run);
  return hasWritten ? !isNarrowed : GRADLE.test(run) && /test|check|build/i.test(run);
}
