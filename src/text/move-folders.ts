import { escapeRegExp } from './safe-text.ts';

/** A text in which each mention of some folders, or of a path in them, names another folder. */
export function withFoldersMoved(text: string, moves: Map<string, string>): string {
  if (!moves.size) return text;
  const longestFirst = [...moves.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp);
  const mentions = new RegExp(`(?<![\\w./-])(?:${longestFirst.join('|')})(?![\\w.-])`, 'g');
  return text.replace(mentions, (folder) => moves.get(folder)!);
}
