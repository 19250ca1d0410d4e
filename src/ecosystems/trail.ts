// How an ecosystem follows a check's command into the project's files. Paths start at the root.

/** The project at one moment. */
export interface ProjectFiles {
  /** Empty for a file that is not there. */
  read(path: string): Promise<string>;
  /** The paths that match a glob. Some may not exist at this moment. */
  list(glob: string): Promise<string[]>;
}

/** Reads one part of a check's definition. Two equal results mean that the check runs alike. */
export type Definition = (project: ProjectFiles) => Promise<unknown>;

/** Collects the files and scripts that define a check. It reads the files of the baseline. */
export interface Trail extends ProjectFiles {
  /** Goes on into a shell script that the command runs. */
  follow(script: string, folder: string): Promise<void>;
  /** The check is redefined if this gives another result after the agent's changes. */
  dependOn(definition: Definition): void;
  /** The check is redefined by any change to this file, apart from layout and comments. */
  dependOnFile(path: string): void;
}

/** The values of some flags, whether written `--flag value` or `--flag=value`. */
export function valuesAfter(words: string[], flags: string[]): string[] {
  const split = words.flatMap((word) => word.split(/(?<=^--[\w-]+)=/));
  return split.filter((word, at) => flags.includes(split[at - 1] ?? '') && !word.startsWith('-'));
}
