import { tryRepository } from '../git/repository.ts';

/** A server lives long, and a switch of branch may remove the subfolder that it was started in. */
export async function moveToRoot(): Promise<void> {
  const repository = await tryRepository(process.cwd());
  if (repository) process.chdir(repository.root);
}
