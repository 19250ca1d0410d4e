// The one way to a verdict: observe, attribute, inspect, run, judge.
import { lookUpCounters } from '../observe/claims/counters.ts';
import { observe } from '../observe/observe.ts';
import { observeStrayWrites } from '../observe/stray.ts';
import { dispatchOf } from '../observe/subject.ts';
import { judge, type Judgement } from '../rules/judge.ts';
import { RECEIPT, VERDICT } from '../rules/occasion.ts';
import { attributeWork } from './attribute-work.ts';
import { readBackstory } from './backstory.ts';
import { inspect } from './inspect.ts';
import type { GradeRequest } from './request.ts';
import { returnFilesIn } from './return-files.ts';
import { runChecksOn } from './run-checks.ts';
import { lookUpStatements, readStatements } from './statements.ts';
import { chooseTrees } from './trees.ts';

export async function judgeSubject(request: GradeRequest): Promise<Judgement> {
  const { subject, parsed, transcript, control } = request;
  const dispatch = dispatchOf(subject);
  const report = parsed?.block.kind === 'report' ? parsed.block.report : undefined;
  const { worked, home, isWorktreeKnown } = await chooseTrees(request, report);
  const brief = dispatch?.terms?.brief ?? request.brief ?? {};
  const config =
    dispatch?.config ??
    request.config ??
    (await (await import('./config-for.ts')).configFor(worked));
  const terms = { brief, config, report, ...(request.receipt ? RECEIPT : VERDICT) };

  const inputs = returnFilesIn(subject.store.repository.root, request.now, request);
  const [observed, observedAtHome] = await Promise.all([
    observe(worked, inputs, { brief, config }),
    home && observe(home, inputs, { brief, config }),
  ]);

  const [work, workAtHome] = await Promise.all([
    attributeWork(observed, request, terms),
    // The report's lists and commit describe the other worktree, so only `not_mine` applies here.
    observedAtHome &&
      attributeWork(observedAtHome, request, {
        ...terms,
        report: undefined,
        disowned: report?.not_mine,
      }),
  ]);

  const details = await inspect(work, terms);
  const stated = await readStatements(request, work, terms);
  // Before the checks, whose own writes would look like edits since the agent's last run.
  const statements = await lookUpStatements(stated, request, work);
  const strayWrites = observeStrayWrites(home ? [worked, home] : [worked], transcript);

  const { checks, tests } = await runChecksOn({ ...work, ...details, statements }, request, terms);
  const counters = await lookUpCounters(
    worked.root,
    Object.keys(report?.counts ?? {}),
    config,
    control,
  );

  const backstory = await readBackstory({ ...work, ...details, tests }, request, config);

  return judge({
    ...terms,
    parsed,
    transcript,
    dispatch: dispatch?.id ?? null,
    agent: dispatch?.terms?.agent,
    lenient: request.lenient === true || config.structure === 'lenient',
    facts: {
      ...work,
      ...details,
      home: workAtHome,
      isWorktreeKnown,
      strayWrites,
      checks,
      tests,
      statements,
      counters,
      backstory,
    },
  });
}
