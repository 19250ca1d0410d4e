import type { List, Nodes } from 'mdast';
import { isNestedTooDeep, parseBlocks } from './markdown.ts';

export interface Bullets {
  count: number;
  /** The first line that is no part of a bullet. */
  prose?: string;
}

const MOST_LINES = 200;

/** Reads the lines after the block, where the contract allows a short list and nothing else. */
export function readBullets(lines: readonly string[]): Bullets {
  const tooDeep = lines.find(isNestedTooDeep);
  if (tooDeep) return { count: 0, prose: tooDeep };
  if (lines.length > MOST_LINES) return { count: 0, prose: lines.find((line) => line.trim()) };

  const bullets: Bullets = { count: 0 };
  const noteProse = (node: Nodes): void => {
    bullets.prose ??= lines[(node.position?.start.line ?? 1) - 1];
  };
  const readList = (list: List): void => {
    for (const item of list.children) {
      bullets.count++;
      item.children.forEach((child, index) => {
        if (child.type === 'list') readList(child);
        else if (index > 0 || child.type === 'code') noteProse(child);
      });
    }
  };
  // Only the start of a line decides its role.
  const starts = lines.map((line) => line.slice(0, 80));
  for (const node of parseBlocks(starts)) {
    if (node.type === 'list') readList(node);
    else noteProse(node);
  }
  return bullets;
}
