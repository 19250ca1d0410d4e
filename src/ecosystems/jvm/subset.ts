// Narrows one plain call of Maven or Gradle to some test classes.
import path from 'node:path';
import { namesIn, textIfFile } from '../../system/files.ts';
import type { CheckCommand, Subset, TestsInFile } from '../ecosystem.ts';
import { plainWords } from '../plain-command.ts';
import { foldersUnder } from './folders.ts';
import { JVM_ENDINGS } from './readers.ts';
import { GRADLE_FILES, isPlainGradleTest } from './reports.ts';

interface TestClass {
  /** From the check's folder. Empty for that folder itself. */
  module: string;
  name: string;
  file: string;
}

const MAVEN = /^[\w./\\]*mvn[wd]?(?:\.cmd)?$/;
/** The project picks its own tests, as with `-Dtest=…`, which a second `-Dtest` would overrule. */
const CHOOSES_TESTS =
  /(?:-D|--define[ =])[ "']*(?:test|surefire\.(?:in|ex)cludes\w*)=|suiteXmlFile/;
/** Surefire's own patterns. Another class is Failsafe's, or runs by a setting that -Dtest overrules. */
const SUREFIRE_RUNS = /^Test|(?:Tests?|TestCase)$/;
/** An unindented declaration, as `public final class CartTest`. */
const TOP_LEVEL_TYPE = /^(?:@\w+ +)*((?:[a-z]+ +)*(?:class|interface|enum|record) +\w+)/gm;
/** The main sources, and builds. Under `src`, a folder called `target` is a Java package. */
const HOLDS_NO_TEST = /\/src\/main$|(?<!\/src\/.*)\/(?:target|build\/classes)$/;

export function subset(command: CheckCommand, files: TestsInFile[]): Subset | undefined {
  const { root, cwd } = command;
  const run = command.run.trim();
  const isMaven = MAVEN.test(plainWords(run)?.[0] ?? '');
  if (!isMaven && !isPlainGradleTest(run)) return undefined;
  const classes = files.flatMap((each) => classIn(path.join(root, each.path), cwd) ?? []);
  if (!classes.length || classes.length < files.length || areUsedByOthers(classes, root)) {
    return undefined;
  }
  return isMaven ? forMaven(run, classes, cwd) : forGradle(run, classes, cwd);
}

/** Nothing unless the file is there, and is one class that runs under its own name. */
function classIn(file: string, cwd: string): TestClass | undefined {
  const relative = path.relative(cwd, file).replaceAll(path.sep, '/');
  const [, module = '', name] =
    /^(?:(\w.*)\/)?src\/test\/java\/(?:\w+\/)*([A-Z]\w*)\.java$/.exec(relative) ?? [];
  const types = [...textIfFile(file).matchAll(TOP_LEVEL_TYPE)].map(([, type]) => type);
  const isPlain = new RegExp(`^(?:public +)?(?:final +)?class +${name}$`).test(types.join('\n'));
  return name && isPlain ? { module, name, file } : undefined;
}

/** If another class extends, calls or lists one of these, a subset would have to run that class too. */
function areUsedByOthers(classes: TestClass[], root: string): boolean {
  const own = new Set(classes.map(({ file }) => file));
  const mention = new RegExp(`\\b(?:${classes.map(({ name }) => name).join('|')})\\b`);
  return foldersUnder(root, HOLDS_NO_TEST)
    .flatMap((folder) => namesIn(folder).map((name) => path.join(folder, name)))
    .filter((file) => JVM_ENDINGS.includes(path.extname(file)) && !own.has(file))
    .some((file) => mention.test(textIfFile(file)));
}

/** The star takes in nested classes. A module with none of the classes must not fail. */
function forMaven(run: string, classes: TestClass[], cwd: string): Subset | undefined {
  const settings = [
    '.mvn/maven.config',
    'pom.xml',
    ...classes.map((each) => `./${each.module}/pom.xml`),
  ];
  const texts = [run, ...settings.map((file) => textIfFile(path.join(cwd, file)))];
  if (texts.some((text) => CHOOSES_TESTS.test(text))) return undefined;
  if (!classes.every(({ name }) => SUREFIRE_RUNS.test(name))) return undefined;
  return {
    run: `${run} -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false {files}`,
    words: [`-Dtest=${classes.map(({ name }) => `${name}*`).join(',')}`],
  };
}

/** Each project gets its own filter, as one that matches no test fails. */
function forGradle(run: string, classes: TestClass[], cwd: string): Subset | undefined {
  const settings = GRADLE_FILES.filter((file) => file.startsWith('settings'))
    .map((file) => textIfFile(path.join(cwd, file)))
    .join('');
  const words = run.split(/ +/);
  const renamesProjects = /projectDir|(?<!rootProject)\.name\b|includeBuild/.test(settings);
  if (!words.includes('test') || renamesProjects || / (?:-[xp] |--fail-fast)/.test(run)) {
    return undefined;
  }

  const filters: string[] = [];
  for (const module of new Set(classes.map((each) => each.module))) {
    const project = module.replaceAll('/', ':');
    const isIncluded = settings.split(/['"]:?/).includes(project);
    if (module && !isIncluded) return undefined;
    filters.push(module ? `:${project}:test` : settings ? ':test' : 'test');
    for (const { name } of classes.filter((each) => each.module === module)) {
      filters.push('--tests', `${name}*`);
    }
    // This option belongs to the task before it.
    if (words.includes('--rerun')) filters.push('--rerun');
  }
  const rest = words.filter((word) => word !== 'test' && word !== '--rerun');
  return { run: `${rest.join(' ')} {files}`, words: filters };
}
