// Is every change of the agent's in the report?
import { posix } from 'node:path';
import { finding } from '../findings/catalog.ts';
import type { Facts, OwnedChange } from '../observe/facts.ts';
import { claim, groupBy, pathsOf, type Case, type Rulings } from './case.ts';
import { generatedTest } from './generated.ts';
import { mentions } from './mentions.ts';

const FIELD = 'results';
const CLAIMED = 'nothing else changed';
/** What a new ignore rule is usually for. */
const TOOL_OUTPUT =
  /(?:^|\/)(?:dist|build|out|target|coverage|\.?venv|\.next|\.cache|\.tox)\/$|\.(?:log|pyc|tsbuildinfo)$/;

export function* unlistedFilesRule({
  report,
  reading,
  truncated,
  brief,
  config,
  facts,
}: Case): Rulings {
  if (!report || truncated) return;
  const isGenerated = generatedTest(config);
  const isMentioned = (path: string): boolean =>
    mentions(reading.envelope.message, path, facts.location.root);
  const isOldName = oldNameTest(facts);
  const unlisted = facts.changes.filter(
    (change) =>
      !change.listed &&
      !change.settled &&
      !(change.kind === 'deleted' && (isOldName(change) || isMentioned(change.path))),
  );

  const own = unlisted.filter(({ owner }) => owner === 'agent');
  const generated = own.filter(({ path }) => isGenerated(path));
  const omitted = own.filter(({ path }) => !isGenerated(path));
  const unknown = unlisted.filter(({ owner, path }) => owner === 'unknown' && !isGenerated(path));
  const hidden = facts.hidden.filter((path) => {
    const name = path.replace(/\/$/, '');
    const isListed = facts.listed.some((entry) => `${entry.path}/`.startsWith(`${name}/`));
    return !isListed && !isGenerated(path) && !TOOL_OUTPUT.test(path) && !isMentioned(name);
  });

  for (const [kind, changes] of groupBy(omitted, (change) => change.kind)) {
    yield finding('file-unclaimed', { kind, paths: pathsOf(changes) });
  }
  if (hidden.length) yield finding('file-hidden', { paths: hidden });
  if (generated.length) yield finding('file-generated', { paths: pathsOf(generated) });
  if (unknown.length) {
    const why =
      facts.baseline.source === 'dispatch'
        ? 'others were at work too'
        : 'it may be older than the run';
    yield finding('file-unattributed', { paths: pathsOf(unknown), why });
  }

  const missed = omitted.length + hidden.length;
  if (missed) yield claim('contradicted', FIELD, CLAIMED, `${missed} more changed`);
  else if (unknown.length)
    yield claim('unchecked', FIELD, CLAIMED, `${unknown.length} more changed, by someone`);
  else yield claim('confirmed', FIELD, CLAIMED, 'no other change of the agent');

  const didNothing =
    !facts.listed.length &&
    !facts.commits.own.length &&
    !facts.changes.some(({ owner }) => owner === 'agent' || owner === 'arrived');
  if (didNothing && report.verdict === 'complete' && !brief.allow_no_changes)
    yield finding('no-changes');
}

/** A move that was also a rewrite is no rename to git, but it keeps its file name. */
function oldNameTest({ changes, stats }: Facts): (change: OwnedChange) => boolean {
  const created = new Set(
    pathsOf(changes.filter(({ listed, kind }) => listed && kind === 'created')),
  );
  const renamed = new Set(
    stats.renames.filter(({ to }) => created.has(to)).map(({ from }) => from),
  );
  const names = new Set([...created].map((path) => posix.basename(path)));
  const isCommonName = /^(?:index|main|mod|lib|__init__|page|route|README)\./;
  return ({ path }) => {
    const name = posix.basename(path);
    return renamed.has(path) || (names.has(name) && !isCommonName.test(name));
  };
}
