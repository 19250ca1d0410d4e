import { homedir } from 'node:os';
import path from 'node:path';
import { lookAt, textIfFile } from '../../system/files.ts';
import { insideRoot } from '../../system/paths.ts';
import type { Ecosystem, FreshCheckout } from '../ecosystem.ts';
import type { Part } from '../proposer.ts';
import { cargoTest } from './reader.ts';

export const rust: Ecosystem = {
  sources: ['.rs'],
  suppression: /#!?\[allow\b|\b(?:todo|unimplemented)!/,
  longString: /r#+"|"#+/g,
  output: {
    builds: ['target'],
    incremental:
      /(?:^|\/)target\/(?:\.rustc_info\.json$|(?:[^/]+\/){1,2}(?:\.fingerprint|incremental|deps|build)\/)/,
    lockfiles: ['Cargo.lock'],
  },
  settings: /^(?:build\.rs|rust-toolchain(?:\.toml)?)$/,
  tools: [
    { program: /^nextest$/, purpose: 'tests' },
    {
      program: /^cargo$/,
      files: /^nextest\.toml$/,
      sections: [[/^Cargo\.toml$/, /^(?:test|doctest|autotests) *=.*$/gm]],
      nests: true,
    },
    {
      program: /^clippy$/,
      purpose: 'analysis',
      files: /^\.?clippy\.toml$/,
      sections: [[/^Cargo\.toml$/, /^\[(?:workspace\.)?lints\b.*(?:\n(?!\[).*)*/gm]],
      nests: true,
    },
  ],
  tests: {
    files: /\.rs$/,
    supports: /(?:^|\/)(?:\w+_)?tests?\.rs$/,
    inlineItem: /^\s*#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*(?:test|rstest|test_case)\b)/,
    test: /\bfn (\w+)/,
    marker: /#\[(?:\w+::)*(?:test|rstest|test_case)\b/,
    decorator: /^\s*#\[/,
    skip: /#\[ignore\b/,
    skipIf: /#\[cfg_attr\(.*\bignore\b/,
    doctest: /^[ \t]*\/\/[/!] *```.*(?:\n[ \t]*\/\/[/!].*)*?```$/gm,
    cannotLoad: /^error(?:\[E\d+\]|: could not compile)/m,
  },
  readers: [cargoTest],
  proposer: {
    knows: ['cargo'],
    manifests: ['Cargo.toml'],
    checksOf(part, parts) {
      const isWorkspace = (each: Part): boolean => /^\[workspace\b/m.test(each.text('Cargo.toml'));
      if (parts.some((above) => part.isInside(above) && isWorkspace(above))) return [];
      return [{ name: 'cargo-test', run: `cargo test${isWorkspace(part) ? ' --workspace' : ''}` }];
    },
  },
  environment: ['CARGO', 'CARGO_*', 'RUSTUP_*', 'RUSTC', 'RUSTC_*', 'RUST_SRC_PATH', 'SCCACHE_*'],

  /** A checkout lacks an ignored lockfile, and so gets the newest crates, as `cargo update` did. */
  unrecordedUpdates: ({ root, time, ignored }) =>
    ignored
      .filter((name) => path.basename(name) === 'Cargo.lock')
      .filter((name) => (lookAt(path.join(root, name))?.mtimeMs ?? 0) > time),

  /** Cargo goes by file times, so it takes what a checkout built in a shared folder for current. */
  isolate(checkout) {
    const target = ownTargetFolder(checkout);
    if (!target) return {};
    // These outrank `build.target-dir` and `build.build-dir` in any config file.
    const folders = { CARGO_TARGET_DIR: target, CARGO_BUILD_BUILD_DIR: target };
    return {
      env: { ...folders, CARGO_INSTALL_ROOT: path.join(checkout.toolsFolder, 'cargo') },
      copies: new Map(targetsInCommands(checkout).map((folder) => [folder, target])),
    };
  },
};

/** A flag, or a variable that the command sets itself, outranks our variables. */
function targetsInCommands({ commands }: FreshCheckout): string[] {
  const named =
    /(?:--target-dir[= ]+|CARGO_(?:BUILD_)?TARGET_DIR=)(?:"([^"]+)"|'([^']+)'|([^\s;&|]+))/g;
  return commands
    .flatMap(({ run }) => [...run.matchAll(named)])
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
