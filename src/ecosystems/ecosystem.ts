// All that returnslip knows of one language and its tools.
import type { Tool } from './tool.ts';

export interface Ecosystem {
  /** The endings of its source files. */
  sources?: string[];
  /** The names of the files that may redefine a check, besides those that `tools` name. */
  settings?: RegExp;
  tools?: Tool[];
  /** The toolchain's own variables, as names with `*` for any text. None leads to a user's data. */
  environment?: string[];
  /** Keeps the toolchain in a fresh checkout from writing to the user's packages and builds. */
  isolate?(checkout: FreshCheckout): Promise<Isolation> | Isolation;
  /** Absent where the toolchain fetches the versions that a checkout names, as Go and cargo do. */
  packages?: InstalledPackages;
}

export interface FreshCheckout {
  root: string;
  /** Its files, by their paths from the root. */
  files: string[];
  /** The user's trees that may lend their installed packages, the best first. */
  lenders: string[];
  /** All the trees of the project, which nothing in the checkout may lead into. */
  trees: string[];
  /** A folder that goes with the checkout, and that git does not see. */
  toolsFolder: string;
  /** The config's `setup` and checks, each with the folder that it runs in. */
  commands: { run: string; cwd?: string }[];
  /** The config's `setup` will install the packages. */
  hasSetup: boolean;
  /** False for a run of other code than the user would run, such as the baseline. */
  isAsked: boolean;
  signal?: AbortSignal;
}

export interface Isolation {
  env?: NodeJS.ProcessEnv;
  /** By a folder of the user's, the copy that stands in for it. */
  copies?: Map<string, string>;
}

/** Packages that a checkout borrows as they are installed now, whatever its own manifests say. */
export interface InstalledPackages {
  /** The names of the manifests and lockfiles. */
  files: RegExp;
  /** What one of those files asks for, as one text for each package or line. */
  declaredIn(name: string, text: string): string[];
  /** False only if it can be seen that nothing was installed for a folder's project since then. */
  mayBeInstalledSince(root: string, folder: string, time: number): boolean;
}
