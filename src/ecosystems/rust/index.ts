import path from 'node:path';
import { lookAt } from '../../system/files.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { isolate } from './isolate.ts';
import { nextest } from './nextest.ts';
import { proposer } from './propose.ts';
import { cargoTest } from './reader.ts';
import { subset } from './subset.ts';

export const rust: Ecosystem = {
  sources: ['.rs'],
  syntax: { kind: 'rust' },
  coverage: {
    declaration:
      /^(?:pub(?:\(\w+\))? )?(?:(?:use|struct|enum|type|trait|static|extern crate) |const (?!fn)|mod (?:\w+;|tests\b))|^#!?\[/,
    unlisted: /(?:^|\/)(?:build\.rs$|benches\/)/,
  },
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
  readers: [cargoTest, nextest],
  subset,
  proposer,
  environment: ['CARGO', 'CARGO_*', 'RUSTUP_*', 'RUSTC', 'RUSTC_*', 'RUST_SRC_PATH', 'SCCACHE_*'],

  /** A checkout lacks an ignored lockfile, and so gets the newest crates, as `cargo update` did. */
  unrecordedUpdates: ({ root, time, ignored }) =>
    ignored
      .filter((name) => path.basename(name) === 'Cargo.lock')
      .filter((name) => (lookAt(path.join(root, name))?.mtimeMs ?? 0) > time),

  isolate,
};
