// The links by which the packages of an npm, yarn or pnpm workspace import each other.
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { matcher } from '../../contract/fence.ts';
import { lookAt, textIfFile } from '../../system/files.ts';
import { realPath } from '../../system/paths.ts';
import { parseJsonObject } from '../../text/json.ts';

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
  const { workspaces } = readManifest(root, 'package.json');
  const globs = Array.isArray(workspaces) ? workspaces : workspaces?.packages;
  if (!Array.isArray(globs) || !globs.length) return new Map();
  const isMember = matcher(globs.map((glob) => `${glob.replace(/\/$/, '')}/package.json`));
  const members = manifests.filter(isMember).flatMap((file) => {
    const { name = '' } = readManifest(root, file);
    return /^(?:@\w[\w.-]*\/)?\w[\w.-]*$/.test(name) ? [[name, path.dirname(file)] as const] : [];
  });
  return new Map(members);
}

interface WorkspaceManifest {
  name?: string;
  workspaces?: string[] | { packages?: string[] };
}

function readManifest(root: string, file: string): WorkspaceManifest {
  return parseJsonObject(textIfFile(path.join(root, file))) ?? {};
}
