const PATCHED_FILE = /^[ \t]*\*\*\* (?:(Add|Update|Delete) File|Move to): (.+)$/gm;
const MOVED_FILE = /^[ \t]*\*\*\* Update File: (.+)\r?\n[ \t]*\*\*\* Move to: (.+)$/gm;

/** The files that a patch in Codex's format names, or only those that it adds or deletes whole. */
export function filesInPatch(patch: string, only?: 'whole'): string[] {
  return [...patch.matchAll(PATCHED_FILE)]
    .filter(([, action]) => !only || action === 'Add' || action === 'Delete')
    .map(([, , file]) => file!.trim());
}

export function movesInPatch(patch: string): [from: string, to: string][] {
  return [...patch.matchAll(MOVED_FILE)].map(([, from, to]) => [from!.trim(), to!.trim()]);
}
