import { isOnPath } from '../../system/executables.ts';
import { automationOf } from '../automation.ts';
import type { Part } from '../part.ts';
import { lockfileCheck, type ProposedCheck, type Proposer } from '../proposer.ts';

export const proposer: Proposer = {
  knows: ['cargo'],
  manifests: ['Cargo.toml'],
  checksOf(part, parts) {
    if (parts.some((above) => part.isInside(above) && isWorkspace(above))) return [];
    const automation = automationOf(part);
    const members = parts.filter(
      (each) => each === part || (isWorkspace(part) && each.isInside(part)),
    );
    return [
      ...lockfileOf(part),
      ...testsOf(part, members, automation),
      ...analysesOf(part, automation),
    ];
  },
};

function isWorkspace(part: Part): boolean {
  return /^\[workspace\b/m.test(part.text('Cargo.toml'));
}

function scopeOf(part: Part): string {
  return isWorkspace(part) ? ' --workspace' : '';
}

/** With `--workspace` it updates no dependency, and with `--locked` it writes nothing. */
function lockfileOf(part: Part): ProposedCheck[] {
  if (!part.has('Cargo.lock') || part.ignores('Cargo.lock')) return [];
  const paths = ['**/Cargo.toml', 'Cargo.lock'];
  return [lockfileCheck('cargo', 'cargo update --workspace --locked', paths)];
}

function* testsOf(part: Part, members: Part[], automation: string): Iterable<ProposedCheck> {
  const usesNextest = part.has('.config/nextest.toml') || /\bnextest run\b/.test(automation);
  if (!usesNextest || !isOnPath('cargo-nextest')) {
    yield { name: 'cargo-test', run: `cargo test${scopeOf(part)}` };
    return;
  }
  yield { name: 'nextest', run: `cargo nextest run${scopeOf(part)}` };
  // nextest runs no doctest, and cargo refuses `--doc` where there is no library.
  if (members.some((each) => each.has('src/lib.rs'))) {
    yield { name: 'cargo-doctest', run: `cargo test --doc${scopeOf(part)}` };
  }
}

function* analysesOf(part: Part, automation: string): Iterable<ProposedCheck> {
  const hasSettings = (tool: string): boolean => part.hasAny([`${tool}.toml`, `.${tool}.toml`]);
  const hasLints = /^\[(?:workspace\.)?lints\.clippy\]/m.test(part.text('Cargo.toml'));
  const clippy = /\bcargo (?:\+\S+ )?clippy\b.*/.exec(automation)?.[0];
  if ((clippy !== undefined || hasLints || hasSettings('clippy')) && isOnPath('cargo-clippy')) {
    const targets = clippy?.includes('--all-targets') ? ' --all-targets' : '';
    const strictness = /(?:-D ?|--deny[ =])warnings/.test(clippy ?? '') ? ' -- -D warnings' : '';
    yield { name: 'clippy', run: `cargo clippy${scopeOf(part)}${targets}${strictness}` };
  }
  // Settings for a nightly rustfmt give another layout on a stable one.
  const [format, toolchain] = /\bcargo (\+\S+ )?fmt\b/.exec(automation) ?? [];
  const isNightly = toolchain?.includes('nightly');
  if ((format !== undefined || hasSettings('rustfmt')) && !isNightly && isOnPath('cargo-fmt')) {
    yield { name: 'cargo-fmt', run: 'cargo fmt --all --check' };
  }
}
