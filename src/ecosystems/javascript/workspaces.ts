// The links by which the packages of an npm, yarn or pnpm workspace import each other.
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { matcher } from '../../contract/fence.ts';
import { lookAt, textIfFile } from '../../system/files.ts';
import { realPath } from '../../system/paths.ts';
import { parseJsonObject } from '../../text/json.ts';
import { globsIn } from './manifest.ts';

/** As `core` or `@shop/app`. Another name, such as `../x`, could lead out of `node_modules`. */
const PACKAGE_NAME = /^(?:@\w[\w.-]*\/)?\w[\w.-]*$/;

/** Whether importing one of the tree's own packages by its name gives other files than the tree's. */
export function linksLeadElsewhere(root: string, manifests: string[]): boolean {
  const packages = path.join(root, 'node_modules');
  if (lookAt(path.join(root, 'pnpm-workspace.yaml')) && realPath(packages) !== packages) {
    return true;
  }
  return [...workspacesIn(root, manifests)].some(([name, folder]) => {
    const searched = createRequire(path.join(root, 'x')).resolve.paths('x') ?? [];
    const found = searched.map((each) => path.join(each, name)).find((each) => existsSync(each));
    return found !== undefined && realPath(found) !== path.join(root, folder);
  });
}

/** In a copy of `node_modules`, makes each workspace's name lead to this tree's folder. */
export function linkWorkspaces(root: string, manifests: string[]): void {
  if (!lookAt(path.join(root, 'node_modules'))?.isDirectory()) return;
  for (const [name, folder] of workspacesIn(root, manifests)) {
    const [link, target] = [path.join(root, 'node_modules', name), path.join(root, folder)];
    const staysInside = realPath(path.dirname(link)) === path.dirname(link);
    if (!staysInside || realPath(link) === target) continue;
    rmSync(link, { recursive: true, force: true });
    mkdirSync(path.dirname(link), { recursive: true });
    symlinkSync(target, link, 'junction');
  }
}

/** The folder of each member of the workspace, by the member's name. */
function workspacesIn(root: string, manifests: string[]): Map<string, string> {
  const globs = globsIn(readManifest(root, 'package.json').workspaces);
  if (!globs.length) return new Map();
  const isMember = matcher(globs.map((glob) => `${glob}/package.json`));
  const members = manifests.filter(isMember).flatMap((file) => {
    const { name } = readManifest(root, file);
    return typeof name === 'string' && PACKAGE_NAME.test(name)
      ? [[name, path.dirname(file)] as const]
      : [];
  });
  return new Map(members);
}

function readManifest(root: string, file: string): Record<string, unknown> {
  return parseJsonObject(textIfFile(path.join(root, file))) ?? {};
}
