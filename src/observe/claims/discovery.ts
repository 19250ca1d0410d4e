// Reads a discovery agent's index and sidecars, and looks up what they cite.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { citationsIn, type Citation } from '../../artifact/citations.ts';
import { readArtifactFile } from '../../artifact/files.ts';
import { ownSidecars, readIndexText } from '../../artifact/index-text.ts';
import { LIMITS } from '../../contract/limits.ts';
import { projectFiles } from '../../git/list-files.ts';
import { lookAt } from '../../system/files.ts';
import { pathKeyIn, spellingOnDisk } from '../../system/letter-case.ts';
import { insideRoot } from '../../system/paths.ts';
import { groupBy } from '../../text/group.ts';
import { spellingsOf } from './spellings.ts';

interface ArtifactPart {
  path: string;
  state: 'present' | 'absent' | 'empty' | 'link-out';
}

export interface ArtifactFacts {
  index: ArtifactPart;
  sidecars: ArtifactPart[];
  inProgress: boolean;
  verification?: string;
  pointsAtIndex: boolean;
  /** Each cited `path:line` whose file or line does not exist. */
  deadCitations: string[];
}

export async function lookUpArtifact(
  root: string,
  index: string,
  pointer: string | undefined,
): Promise<ArtifactFacts> {
  const read = (name: string): ArtifactPart & { text: string } => {
    const file = readArtifactFile(path.join(root, name));
    const text = file.state === 'present' ? file.text : '';
    return {
      path: spellingOnDisk(root, name),
      text,
      state: file.state === 'present' && !text.trim() ? 'empty' : file.state,
    };
  };
  const keyOf = pathKeyIn(root);
  const isIndex = (name: string): boolean => keyOf(insideRoot(root, name) ?? '') === keyOf(index);
  const top = read(index);
  const sidecars = ownSidecars(top.text, index, root).map(read);
  const citations = [top, ...sidecars].flatMap(({ text }) => citationsIn(text));
  return {
    index: top,
    sidecars,
    ...readIndexText(top.text),
    pointsAtIndex: spellingsOf(pointer ?? '').some(isIndex),
    deadCitations: await findDead(root, path.posix.dirname(index), citations),
  };
}

async function findDead(root: string, folder: string, citations: Citation[]): Promise<string[]> {
  const lengths = new Map<string, number>();
  const lengthOf = (file: string | undefined): number => {
    if (file === undefined) return 0;
    if (!lengths.has(file)) lengths.set(file, countLines(path.join(root, file)));
    return lengths.get(file)!;
  };
  const doubted = citations.filter(({ path: cited, line }) => {
    const places = [insideRoot(root, cited), insideRoot(root, path.join(folder, cited))];
    return !places.some((file) => lengthOf(file) >= Math.max(line, 1));
  });
  if (!doubted.length) return [];

  // Once a file has been cited in full, writers shorten its path.
  const byName = groupBy(await projectFiles(root), (file) => path.posix.basename(file));
  const dead = doubted.filter(({ path: cited, line }) => {
    const files = byName.get(path.posix.basename(cited)) ?? [];
    return !files.some((file) => file.endsWith(`/${cited}`) && lengthOf(file) >= line);
  });
  return [...new Set(dead.map(({ typed }) => typed))];
}

/** Links and huge files are not read, so any line of theirs is taken to exist. */
function countLines(file: string): number {
  const stat = lookAt(file);
  if (stat?.isSymbolicLink() || (stat?.size ?? 0) > LIMITS.keptFileBytes) return Infinity;
  return stat?.isFile() ? readFileSync(file, 'latin1').replace(/\n$/, '').split('\n').length : 0;
}
