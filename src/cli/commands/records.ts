// The commands that read and tidy the stored dispatches.
import { readStandingsSince } from '../../attention/history.ts';
import { pathsBack } from '../../attention/losses.ts';
import { gravestFirst, type Problem, withStandings } from '../../attention/standing.ts';
import { LIMITS } from '../../contract/limits.ts';
import { diffsOf, recordedChanges } from '../../dispatch/diff.ts';
import { mainCheckout, openRepository } from '../../git/repository.ts';
import { formatDiffs } from '../../render/diff.ts';
import { formatDetail, formatList, formatOpen, type Row } from '../../render/dispatches.ts';
import { formatStats } from '../../render/stats.ts';
import { detail, summarise } from '../../store/history.ts';
import { findLog } from '../../store/log.ts';
import { prune } from '../../store/prune.ts';
import { trimShelf } from '../../store/shelf.ts';
import { countedOf, statsOf } from '../../store/stats.ts';
import { defineCommand, print, printJson, requireId, warnSkipped } from '../command.ts';
import { daysOf, SINCE_HELP, sinceOf } from '../time-flags.ts';
import { wantsColour } from '../terminal.ts';

export const listCommand = defineCommand({
  help: `Lists this repository's dispatches, oldest first. Those of jobs are among them.

Usage: returnslip list [--open] [--all] [--since T] [--json]

  --open      Only those that still need attention, gravest first, and why.
  --all       Also the main agent's earlier turns that have nothing open. --json has them anyway.
  --since T   ${SINCE_HELP}

Example:
  returnslip list --open`,
  flags: { open: 'boolean', all: 'boolean', since: 'string', json: 'boolean' },
  operands: 0,
  async run({ open: onlyOpen, all = false, since, json }) {
    const repository = await openRepository(process.cwd());
    const { values, skipped } = await readStandingsSince(
      repository,
      sinceOf(since),
      (log, { open }) => ({
        open,
        row: { ...summarise(log), ...problemFields(open) },
      }),
    );
    const listed = onlyOpen
      ? values
          .filter(({ open }) => open)
          .reverse()
          .sort((a, b) => gravestFirst(a.open!, b.open!))
      : values;
    const dispatches = listed.map(({ row }) => row);
    warnSkipped(skipped);
    if (json) return printJson({ dispatches, skipped });
    if (!values.length) return print(`No dispatches ${since ? 'in that time' : 'yet'}.`);
    if (!onlyOpen) return print(formatList(dispatches, { showsAll: all }));
    return print(dispatches.length ? formatOpen(dispatches) : 'Nothing needs attention.');
  },
});

/** The part of a row's JSON that says whether, and why, the dispatch needs attention. */
function problemFields(open?: Problem): Pick<Row, 'open' | 'problem'> {
  if (!open) return { open: false, problem: null };
  const { kind, next, reason, finding, newer, also } = open;
  const undo = kind === 'loss' ? finding?.undo : undefined;
  return { open: true, problem: { kind, next, reason, undo, newer, also } };
}

export const statsCommand = defineCommand({
  help: `Counts the verdicts at the first attempt and in the end, and the findings, by agent and model.
The main agent's turns are counted apart.

Usage: returnslip stats [--since T] [--json]

  --since T   ${SINCE_HELP}

Example:
  returnslip stats --since 7d`,
  flags: { since: 'string', json: 'boolean' },
  operands: 0,
  async run({ since, json }) {
    const repository = await openRepository(process.cwd());
    const { values, skipped } = await readStandingsSince(
      repository,
      sinceOf(since),
      (log, { open }) => countedOf(log, open !== undefined),
    );
    const stats = statsOf(values);
    warnSkipped(skipped);
    if (json) return printJson({ ...stats, skipped });
    return print(formatStats(stats) || `No dispatches ${since ? 'in that time' : 'yet'}.`);
  },
});

/** Only a file's size limits the diff that `show` prints. */
const WHOLE_DIFF = {
  fileBytes: LIMITS.keptFileBytes,
  lineCharacters: Infinity,
  lines: Infinity,
  files: Infinity,
  characters: Infinity,
};

export const showCommand = defineCommand({
  help: `Shows a dispatch: its briefs and legs, and each attempt with claimed beside found.

Usage: returnslip show ID [--diff] [--json]

  --diff   Add the agent's changes, as they were last graded.

Example:
  returnslip show a81f    # an id, an agent's id, or a prefix of either`,
  flags: { diff: 'boolean', json: 'boolean' },
  operands: 1,
  async run(flags, [id]) {
    const repository = await openRepository(process.cwd());
    const log = findLog(repository, requireId(id));
    const { open, moved, losses } = await withStandings(repository, (standingOf) =>
      standingOf(log),
    );
    const newer = losses.flatMap((loss) => loss.newer);
    const dispatch = {
      ...detail(log),
      ...problemFields(open),
      moved,
      back: losses.flatMap(pathsBack),
      newer,
    };
    const [diffs] = flags.diff ? await diffsOf(repository, [recordedChanges(log)], WHOLE_DIFF) : [];
    const diff = diffs && formatDiffs(diffs);
    if (flags.json) return printJson({ ...dispatch, diff });
    print(formatDetail(dispatch, { color: wantsColour() }));
    return diff ? print(`\n${diff}`) : 0;
  },
});

export const dismissCommand = defineCommand({
  help: `Closes a dispatch: it needs no attention, stops no commit, and no longer shares the tree.
Its baseline stays, for restore.

Usage: returnslip dismiss ID [--json]

Example:
  returnslip dismiss a81f`,
  flags: { json: 'boolean' },
  operands: 1,
  async run({ json }, [id]) {
    const log = findLog(await openRepository(process.cwd()), requireId(id));
    log.append('dismissed', {});
    return json ? printJson({ dismissed: log.id }) : print(`Dismissed ${log.id}.`);
  },
});

export const pruneCommand = defineCommand({
  help: `Removes expired records, and the file content that only they kept. It also clears the
packages and builds that are kept warm for fresh checkouts, of all projects.

Usage: returnslip prune [--older-than DAYS] [--all] [--json]

  --older-than DAYS   Default: expire_days in the config, or ${LIMITS.expireDays}.
  --all               Not only the records that hooks made, but those of begin, restore and jobs too.

Example:
  returnslip prune --all --older-than 0    # everything`,
  flags: { 'older-than': 'string', all: 'boolean', json: 'boolean' },
  operands: 0,
  async run({ 'older-than': typed, all, json }) {
    const asked = daysOf(typed);
    const repository = await openRepository(process.cwd());
    const { loadConfig } = await import('../../settings/config.ts');
    const days = asked ?? loadConfig(mainCheckout(repository)).expire_days ?? LIMITS.expireDays;
    const warm_bytes = trimShelf({ bytes: 0, days: 0 });
    const result = { ...prune(repository, { days, all }), warm_bytes };
    warnSkipped(result.skipped);
    if (json) return printJson(result);
    const removed = `Removed dispatches: ${result.dispatches.length}, kept files: ${result.objects}`;
    const warm = warm_bytes ? `, warm packages and builds: ${Math.ceil(warm_bytes / 1e6)} MB` : '';
    return print(`${removed}${warm}.`);
  },
});
