// The checks that a project's own files suggest.
import path from 'node:path';
import { isLockfileCheck } from '../ecosystems/commands.ts';
import { ECOSYSTEMS } from '../ecosystems/index.ts';
import { isInPackages } from '../ecosystems/output.ts';
import { Part } from '../ecosystems/part.ts';
import type { ProposedCheck, Proposer } from '../ecosystems/proposer.ts';
import { projectFiles } from '../git/list-files.ts';

/** A manifest in one of these belongs to a sample, or to someone else. */
const NOT_THE_PROJECTS =
  /(?:^|\/)(?:\.[^/]+|third[_-]party|(?:__)?(?:test|fixture)s?(?:__)?|testdata|(?:example|sample|template|doc)s?|bench(?:marks?)?|fuzz|venv)\//;

export async function proposeChecks(root: string): Promise<ProposedCheck[]> {
  const files = (await projectFiles(root)).filter(
    (file) => !NOT_THE_PROJECTS.test(file) && !isInPackages(file),
  );
  const proposedBy = (proposer: Proposer): ProposedCheck[] => {
    const { manifests, needsNoManifest } = proposer;
    const found = files.filter((file) => manifests.includes(path.basename(file)));
    const folders = new Set(['.', ...found.map((file) => path.posix.dirname(file))]);
    const parts = [...folders]
      .map((folder) => new Part(root, folder))
      .filter((part) => needsNoManifest === true || part.hasAny(manifests));
    return parts.flatMap((part) => checksIn(part, parts, proposer));
  };
  const proposers = ECOSYSTEMS.flatMap(({ proposer }) => proposer ?? []);
  const checks = proposers.filter(({ isLastResort }) => !isLastResort).flatMap(proposedBy);
  const others = checks.filter((check) => !isLockfileCheck(check));
  const lastResorts = others.length ? [] : proposers.filter(({ isLastResort }) => isLastResort);
  const lockfiles = checks.filter(isLockfileCheck);
  return withUniqueNames([...lockfiles, ...others, ...lastResorts.flatMap(proposedBy)]);
}

/** The folders `a/b` and `a-b` give the same names, and a config with a key twice cannot be read. */
function withUniqueNames(checks: ProposedCheck[]): ProposedCheck[] {
  const taken = new Set<string>();
  return checks.map((check) => {
    let { name } = check;
    // A lockfile's check is known by the end of its name, so the number goes before that.
    for (let n = 2; taken.has(name); n++) name = check.name.replace(/(?=-lockfile$|$)/, `-${n}`);
    taken.add(name);
    return { ...check, name };
  });
}

function checksIn(part: Part, parts: Part[], proposer: Proposer): ProposedCheck[] {
  const checks = proposer.checksOf(part, parts);
  if (part.folder === '.') return checks;
  const prefix = part.folder.replace(/[^\p{L}\p{N}_]+/gu, '-');
  const paths = pathsThatMatter(part, parts, proposer);
  return checks.map((check) => ({
    ...check,
    name: `${prefix}-${check.name}`,
    cwd: part.folder,
    paths: check.paths?.map((glob) => path.posix.join(part.folder, glob)) ?? paths,
  }));
}

/** A change to a library has to run the tests of what uses it. Nothing if any change may matter. */
function pathsThatMatter(part: Part, parts: Part[], proposer: Proposer): string[] | undefined {
  const folders = new Set([part.folder]);
  for (const folder of folders) {
    const each = parts.find((other) => other.folder === folder);
    if (!each) continue;
    const reached = proposer.manifests.flatMap((manifest) => each.reachedFrom(manifest));
    for (const needed of [...reached, ...(proposer.needs?.(each, parts) ?? [])]) {
      folders.add(needed);
    }
  }
  if (folders.has('.')) return undefined;
  const { sharedFiles } = proposer;
  const tops = parts.filter((above) => part.isInside(above));
  const shared = sharedFiles ? tops.map(({ folder }) => path.posix.join(folder, sharedFiles)) : [];
  return [...folders, ...shared];
}
