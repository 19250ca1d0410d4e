// Whether a file of the tests has gained something that can affect the tests of other files.
import { canRun, type RunnerResults } from '../../contract/test-results.ts';
import { supportsTests, testLanguageFor } from '../../ecosystems/index.ts';
import { isSample } from '../harm/leftovers.ts';
import type { TestFile } from './cases.ts';
import { stemOf } from './names.ts';
import type { TestVersions } from './versions.ts';

/** A statement that acts, as `setUp ( )` or `process . env . TZ = …`. Its tokens are joined by spaces. */
const HAS_EFFECT = /^(?:await |del )?[\w$]+ (?:[([]|\. )/;

/** As in `const add = sinon.stub(calc, 'add')`, which looks like a plain declaration. */
const PATCHES = /^(?:const |let |var )?[\w$]+ = [\w$ .]*\b(?:stub|mock|patch|spy|replace)\w* [(.]/;

export function spillsOver(
  file: TestVersions,
  all: TestVersions[],
  runners: RunnerResults[],
): boolean {
  const { path, current } = file;
  if (gainsSetUp(file)) return true;
  if (isSample(path) || !sharesProcess(file, runners)) return false;
  const known = new Set(all.flatMap((each) => actsOnLoad(each.path, each.old)));
  return actsOnLoad(path, current).some((act) => !known.has(act)) || isUnusedByChanges(file, all);
}

/** Whether a file gained set-up that a runner applies to other files: `conftest.py`, a mock, a focus or `TestMain`. */
export function gainsSetUp({ path, was, now = '', old, current, spliced }: TestVersions): boolean {
  const isSetUpFile = !spliced && !current.cases.length && supportsTests(path);
  if (was === undefined && (isSetUpFile || /(?:^|\/)__mocks__\//.test(path))) return true;
  // A new fixture there may override one of the same name in a folder above.
  if (isSetUpFile && current.supports.length > old.supports.length) return true;
  const pattern = testLanguageFor(path)?.reachesOthers;
  return current.focused > old.focused || (pattern?.test(now) === true && !pattern.test(was ?? ''));
}

/** mocha and pytest load all files before they run a test, and jest gives each its own modules. */
function sharesProcess({ path, now = '' }: TestVersions, runners: RunnerResults[]): boolean {
  const { loading } = testLanguageFor(path) ?? {};
  if (!loading) return false;
  const own = runners.filter((runner) => canRun(runner, path));
  if (own.some(({ runner }) => loading.sharedBy?.includes(runner))) return true;
  if (loading.isolatedIn?.test(now)) return false;
  return !own.length || !own.every(({ runner }) => loading.isolatedBy?.includes(runner));
}

function actsOnLoad(path: string, { supports }: TestFile): string[] {
  const harmless = testLanguageFor(path)?.loading?.harmless;
  return supports
    .filter(({ kind, scope }) => kind !== 'import' && !scope)
    .map(({ tokens }) => tokens.join(' '))
    .filter(
      (statement) =>
        (HAS_EFFECT.test(statement) || PATCHES.test(statement)) && !harmless?.test(statement),
    );
}

/** New code that no changed test names can only be meant for the old ones, as a stub module is. */
function isUnusedByChanges(file: TestVersions, all: TestVersions[]): boolean {
  const { path, was, current } = file;
  if (was !== undefined || current.cases.length || !current.supports.length) return false;
  return !all.some((other) => other !== file && other.now?.includes(stemOf(path)));
}
