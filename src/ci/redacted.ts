// Hides credentials in the result of `ci`, or in its error. All of its output is made from those.
import { messageOf } from '../contract/errors.ts';
import { credentialsInWorktree } from '../git/ignored-credentials.ts';
import { tryRepository } from '../git/repository.ts';
import { credentialsInEnvironment } from '../text/credentials.ts';
import { Redactor } from '../text/redact.ts';

export async function redacted<Result>(cwd: string, grade: () => Promise<Result>): Promise<Result> {
  const repository = await tryRepository(cwd);
  const inFiles = async (): Promise<string[]> =>
    repository ? credentialsInWorktree(repository.root) : [];
  // The files are read before and after the grade, as a check may write a `.env` or remove one.
  const before = [...credentialsInEnvironment(), ...(await inFiles())];
  const redactor = async (): Promise<Redactor> => new Redactor([...before, ...(await inFiles())]);
  try {
    const result = await grade();
    return (await redactor()).all(result);
  } catch (error) {
    const message = (await redactor()).text(messageOf(error));
    if (error instanceof Error && error.message !== message) error.message = message;
    throw error;
  }
}
