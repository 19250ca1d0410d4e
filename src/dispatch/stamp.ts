import { readFileSync } from 'node:fs';
import path from 'node:path';
import { withVerification } from '../artifact/stamp-text.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { changesBetween } from '../git/changes.ts';
import { openRepository } from '../git/repository.ts';
import { openWorktree, readDispatch, snapshotFor } from '../store/dispatch.ts';
import { findLog } from '../store/log.ts';
import { lookAt } from '../system/files.ts';
import { replaceContent } from '../system/replace-content.ts';

/** Copies a usable verifier's verdict into the `verification` field of what it audited. */
export async function stamp(
  id: string,
  cwd: string,
): Promise<{ artifact: string; verification: string }> {
  const here = await openRepository(cwd);
  const dispatch = readDispatch(findLog(here, id));
  const { log, root, legs } = dispatch;
  const { role, artifact } = dispatch.terms?.brief ?? {};
  const refusal = (reason: string): ReturnslipError =>
    new ReturnslipError('dispatch', `cannot stamp from ${log.id}: ${reason}.`);

  if (role !== 'verifier' || !artifact) {
    throw refusal("it is no verifier's dispatch with an artifact. Give the verifier's id");
  }
  const standing = log.standingAttempt();
  const grade = standing?.receipt ? undefined : standing?.grade;
  if (!grade) throw refusal('its return is not graded. Grade it first');
  if (grade.status !== 'usable') throw refusal('its return is unusable. Act on that verdict first');
  const file = path.join(root, artifact);
  if (!/\.(?:md|markdown)$/i.test(artifact) || !lookAt(file)?.isFile()) {
    throw refusal(`${artifact} is not a Markdown file. Record the verdict another way`);
  }

  const content = readFileSync(file);
  const stamped = withVerification(content, grade.outcome);
  if (!stamped) {
    throw refusal(`the front matter of ${artifact} is not YAML. Mend it, and verify again`);
  }

  const audited =
    log.latest('stamped', ['attempt'])?.snapshot ?? legs.at(-1)?.snapshot ?? dispatch.snapshot;
  const store = await openWorktree(dispatch, here);
  const isPart = (name: string): boolean =>
    name === artifact || name.startsWith(artifact.replace(/\.\w+$/, '-'));
  const changed = (await changesBetween(root, audited, await snapshotFor(store, dispatch))).find(
    (change) => isPart(change.path),
  );
  if (changed) throw refusal(`${changed.path} has changed since it was audited. Verify it again`);

  replaceContent(file, stamped);
  log.append('stamped', { snapshot: await snapshotFor(store, dispatch), paths: [artifact] });
  return { artifact, verification: grade.outcome };
}
