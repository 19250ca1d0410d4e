// All that returnslip knows of one language and its tools.
import type { RunnerResults, TestResults } from '../contract/test-results.ts';
import type { Syntax } from '../text/tokens.ts';
import type { Proposer } from './proposer.ts';
import type { Reader } from './reader.ts';
import type { TestLanguage } from './test-language.ts';
import type { Tool } from './tool.ts';
import type { Trail } from './trail.ts';

export interface Ecosystem {
  /** The endings of its source files. */
  sources?: string[];
  /** How comments and strings are spelt in the files with these endings. Default: `sources`. */
  syntax?: { kind: Syntax; endings?: string[] };
  /**
   * Matches a line that silences a checker (`# noqa`), or stands for unwritten code (`todo!()`).
   * If a group matches, a finding quotes that in place of the whole match.
   */
  suppression?: RegExp;
  /** Opens or closes a string of several lines. */
  longString?: RegExp;
  coverage?: CoverageHabits;
  output?: Output;
  /** The names of the files that may redefine a check, besides those that `tools` name. */
  settings?: RegExp;
  tools?: Tool[];
  /** Programs that run the rest of their arguments as a command, as `npx` does. */
  wrappers?: string[];
  /** The programs that run a script, and the endings of such scripts. */
  interpreter?: { program: RegExp; scripts: string[] };
  /** Follows a command that runs a task of the project's, as `npm test` and `make test` do. */
  followTask?(words: string[], folder: string, trail: Trail): Promise<void> | void;
  tests?: TestLanguage;
  /** One for each of its test runners. */
  readers?: Reader[];
  /** The JUnit XML that a command may write with no setting. Nothing for another tool's command. */
  defaultXmlOf?(command: CheckCommand): DefaultXml | undefined;
  /** Narrows a check to some tests. Nothing unless the narrowed command is sure to run them all. */
  subset?(command: CheckCommand, files: TestsInFile[]): Subset | undefined;
  /** The variables that keep a tool from replaying an earlier result. Every check gets them. */
  noReplay?(launch: Launch): NodeJS.ProcessEnv;
  /** Makes a runner name the tests that pass, where it does not by default. */
  listing?: Listing;
  proposer?: Proposer;
  /** For `doctor`: why a command cannot work in a folder, and the fix, with no closing full stop. */
  faultIn?(command: string, folder: string): string | undefined;
  ownCode?: OwnCode;
  /** The folders outside a tree from which a check may load packages. */
  packagesOutside?(root: string): string[];
  /** The toolchain's own variables, as names with `*` for any text. None leads to a user's data. */
  environment?: string[];
  /** Keeps the toolchain in a fresh checkout from writing to the user's packages and builds. */
  isolate?(checkout: FreshCheckout): Promise<Isolation> | Isolation;
  /** Absent if the toolchain fetches the packages that a checkout names, as Go and cargo do. */
  packages?: InstalledPackages;
  /** Names the packages or lockfiles that were updated with no trace in git, as by `pip install -U`. */
  unrecordedUpdates?(tree: TreeSince): string[];
}

/** Where the language's reports of coverage differ from the lines that can really run. */
interface CoverageHabits {
  /** Starts a statement that only declares. It is tried on a line without its indentation. */
  declaration?: RegExp;
  /** Matches the paths of source files that no report has, however good the tests are. */
  unlisted?: RegExp;
  /** Some of its tools list types and imports too, as V8 does. */
  listsEveryLine?: boolean;
}

/** The files and folders that tools write into a project. A name counts at any depth. */
export interface Output {
  /** Folders of installed packages, which decide a check's result. */
  packages?: string[];
  /** Folders that only ever hold builds or installed tools. */
  builds?: string[];
  /** Builds that a tool fills with new copies of packages on each run. */
  refilled?: string[];
  /** Caches that their tool checks against the sources, so that they decide no result. */
  caches?: string[];
  /** Other by-products of a run, which nobody means to commit even if git does not ignore them. */
  litter?: string[];
  /** Folders that are a tool's only if git ignores them, as `lib` is. */
  otherFolders?: string[];
  /** Matches the names of other files that are a tool's if git ignores them. */
  otherFiles?: RegExp;
  /** A folder with one of these inside is a tool's, whatever it is called. */
  marks?: string[];
  /** Matches a compiler's own records, such as `.tsbuildinfo`. Rewriting them changes no result. */
  incremental?: RegExp;
  lockfiles?: string[];
}

/** How to have a runner print the name of every test. */
export interface Listing {
  /** Variables that make a runner print less. No check gets them. */
  silencers?: string[];
  /** The variables to add for a command that may run tests. */
  variablesFor?(launch: Launch): Promise<NodeJS.ProcessEnv> | NodeJS.ProcessEnv;
  /** If a failed run's log has this text, the tool refused the variables, and a retry omits them. */
  refusal?: string;
}

/** A check's command, with the tree and the folder that it runs in. Both paths are absolute. */
export interface CheckCommand {
  run: string;
  root: string;
  cwd: string;
}

/** A command that is about to run. */
export interface Launch extends CheckCommand {
  /** The variables that have been added so far to this process's environment. */
  env: NodeJS.ProcessEnv;
}

/** Where a build tool writes JUnit XML by itself, and how that completes the tool's output. */
export interface DefaultXml {
  /** The absolute folders that may each have XML of their own. */
  modules(): string[];
  /** From a module's folder. */
  globs: string[];
  writerOf(files: string[]): XmlWriter;
  /** `xml` is absent if the run wrote no file, or one that cannot be read. */
  join(
    printed: TestResults | undefined,
    xml: TestResults | undefined,
    files: ReportFiles,
  ): TestResults | undefined;
}

/** The runner that wrote some JUnit XML. */
export interface XmlWriter extends Pick<RunnerResults, 'runner' | 'endings'> {
  /** The source file of a test that is listed under a display name. Nothing for any other test. */
  sourceIfRetitled?(className: string, title: string): string | undefined;
}

/** The files of results that a run wrote, and those that it left as they were. */
export interface ReportFiles {
  written: string[];
  older: string[];
}

/** A changed test file, which the tree may no longer have. */
export interface TestsInFile {
  /** From the root. */
  path: string;
  /** The tests that it declared before the work, or declares now. None if its helpers changed. */
  names: string[];
}

/** A command with `{files}`, and the arguments to put there. They are never read as shell code. */
export interface Subset {
  run: string;
  /** None if the check runs no test of the files. */
  words: string[];
}

/**
 * A second tree of a project can import the first one's code: through an editable install, or the
 * links of a workspace in `node_modules`. Its tests then pass whatever it holds.
 */
export interface OwnCode {
  /** The variables that make a check import this tree's code. */
  variablesFor?(tree: TreeUnderTest, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** Why a command that may run tests imports another tree's code even with those variables. */
  whyForeign?(
    tree: TreeUnderTest,
    command: CheckCommand,
    git: GitFiles,
  ): Promise<string | undefined>;
  /** Whether the tree's packages lead into another tree, so that only a fresh checkout can test it. */
  isLinkedElsewhere?(root: string, git: GitFiles): Promise<boolean>;
}

export interface TreeUnderTest {
  root: string;
  /** The project's other trees. */
  others: string[];
  /** The files whose changes are being checked. */
  changed: string[];
}

/** Passed in, as this layer may not import `git/`. Paths start at the root. */
export interface GitFiles {
  tracked(root: string, glob: string): Promise<string[]>;
  /** A folder that is ignored whole is one entry. */
  ignored(root: string): Promise<string[]>;
}

export interface FreshCheckout {
  root: string;
  /** Its files, by their paths from the root. */
  files: string[];
  /** The user's trees that may lend their installed packages, the best first. */
  lenders: string[];
  /** All the trees of the project, which nothing in the checkout may lead into. */
  trees: string[];
  /** A folder for tools' own files. Git does not see it, and it is removed with the checkout. */
  toolsFolder: string;
  /** The config's `setup` and checks, each with the folder that it runs in. */
  commands: { run: string; cwd?: string }[];
  /** The config's `setup` will install the packages. */
  hasSetup: boolean;
  /** False for a run of other code than the user would run, such as the baseline. */
  isAsked: boolean;
  signal?: AbortSignal;
  /** Copies a folder of packages in. A file of more bytes than `linkAbove` gets a link instead. */
  mirror(from: string, to: string, linkAbove?: number): Promise<void>;
  /**
   * Keeps a build folder from one checkout to the next. `trim` is called before it is put away.
   * Gives a path to the folder that is the same in each checkout, as built files may contain it.
   */
  keepBuild(folder: string, trim: () => void): string;
}

export interface Isolation {
  env?: NodeJS.ProcessEnv;
  /** Maps each folder of the user's to the copy that the checkout uses in its place. */
  copies?: Map<string, string>;
}

/** The user's tree, and an earlier time to compare it with. */
export interface TreeSince {
  root: string;
  time: number;
  /** The entries that git ignored then. */
  ignored: string[];
}

/** Packages that a checkout borrows as they are installed now, whatever its own manifests say. */
export interface InstalledPackages {
  /** The names of the manifests and lockfiles. */
  files: RegExp;
  /** The packages that a manifest or lockfile asks for, as one text for each package or line. */
  declaredIn(name: string, text: string): string[];
  /** Whether a folder's project had packages installed after a time. True if that is not known. */
  mayBeInstalledSince(root: string, folder: string, time: number): boolean;
}
