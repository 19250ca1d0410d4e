// Gives a fresh checkout a build folder of its own.
import { homedir } from 'node:os';
import path from 'node:path';
import { textIfFile } from '../../system/files.ts';
import { insideRoot } from '../../system/paths.ts';
import type { FreshCheckout, Isolation } from '../ecosystem.ts';
import { keepOnlyDependencies } from './built-dependencies.ts';

/** `--target-dir FOLDER` or `CARGO_TARGET_DIR=FOLDER`, in either kind of quotes or in none. */
const TARGET_SETTING =
  /(?:--target-dir[= ]+|CARGO_(?:BUILD_)?TARGET_DIR=)(?:"([^"]+)"|'([^']+)'|([^\s;&|]+))/g;

/** Cargo goes by file times. In a shared folder, it would take the checkout's build for the user's. */
export function isolate(checkout: FreshCheckout): Isolation {
  const own = ownTargetFolder(checkout);
  if (!own) return {};
  const target = checkout.keepBuild(own, () => keepOnlyDependencies(own, checkout.root));
  // These outrank `build.target-dir` and `build.build-dir` in any config file.
  const folders = { CARGO_TARGET_DIR: target, CARGO_BUILD_BUILD_DIR: target };
  return {
    env: { ...folders, CARGO_INSTALL_ROOT: path.join(checkout.toolsFolder, 'cargo') },
    copies: new Map(targetsInCommands(checkout).map((folder) => [folder, target])),
  };
}

/** A flag, or a variable that the command sets itself, outranks our variables. */
function targetsInCommands({ commands }: FreshCheckout): string[] {
  return commands
    .flatMap(({ run }) => [...run.matchAll(TARGET_SETTING)])
    .map(([, double, single, bare]) => double ?? single ?? bare!)
    .map((folder) => folder.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, () => homedir()))
    .filter((folder) => path.isAbsolute(folder));
}

/** Where the project's own scripts would look for what cargo built. */
function ownTargetFolder({ root, files }: FreshCheckout): string | undefined {
  const [topmost] = files
    .filter((file) => path.basename(file) === 'Cargo.toml')
    .sort((a, b) => a.length - b.length);
  if (!topmost) return undefined;
  const crate = path.join(root, path.dirname(topmost));
  const config = textIfFile(path.join(crate, '.cargo', 'config.toml'));
  const chosen = path.resolve(crate, /target-dir *= *["'](.+?)["']/.exec(config)?.[1] ?? 'target');
  return insideRoot(root, chosen) === undefined ? path.join(crate, 'target') : chosen;
}
