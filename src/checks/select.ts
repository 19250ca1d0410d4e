// Picks the checks to run from the config, and fills in what each needs.
import path from 'node:path';
import type { Brief } from '../contract/brief.ts';
import type { Check, Config } from '../contract/config.ts';
import { matcher } from '../contract/fence.ts';
import { takesFiles } from '../contract/placeholder.ts';
import type { Launch } from '../ecosystems/ecosystem.ts';
import { type Change, pathsOf } from '../git/changes.ts';
import { MODE } from '../git/entry.ts';

export interface NamedCheck extends Check {
  name: string;
  /** The files that `{files}` stands for, by their paths from the root. */
  files?: string[];
  /** Other arguments in place of `{files}`, such as packages or the names of tests. */
  words?: string[];
}

export function configuredChecks(config: Config): NamedCheck[] {
  return Object.entries(config.checks ?? {}).map(([name, check]) =>
    typeof check === 'string' ? { name, run: check } : { name, ...check },
  );
}

/** The checks that the brief asks for, except those whose `paths` match no change. */
export function selectChecks(config: Config, brief: Brief, changes: Change[]): NamedCheck[] {
  return configuredChecks(config)
    .filter(({ name }) => brief.checks?.includes(name) ?? true)
    .filter(({ paths }) => !paths || pathsOf(changes).some(matcher(paths)))
    .flatMap((check) => withFiles(check, changes));
}

/** Fills in `{files}`. For `flatMap`: a check that takes files is left out if there are none. */
export function withFiles(check: NamedCheck, changes: Change[]): NamedCheck | [] {
  if (!takesFiles(check.run)) return check;
  const present = changes.filter(({ after }) => after && after.mode !== MODE.gitlink);
  const files = pathsOf(present).filter(matcher(check.paths ?? ['.']));
  return files.length ? { ...check, files } : [];
}

export function withoutRetries(check: NamedCheck): NamedCheck {
  return { ...check, retries: 0 };
}

/** A check's command, and the absolute folder that it runs in. */
export function launchOf({ run, cwd = '.' }: NamedCheck, root: string): Omit<Launch, 'env'> {
  return { run, root, cwd: path.resolve(root, cwd) };
}
