// Compares an agent's statements with the disk and, where that speaks against one, with the whole
// transcript. Most statements are settled by the disk, or by a test run of the same turn.
import type { AgentRef, AgentSource, Step } from '../../contract/agent.ts';
import type { CheckedStatement, Statement } from '../../contract/statement.ts';
import { testRunIn } from '../test-runs.ts';
import { suspectFile } from './files.ts';
import { suspectCitation, suspectCommit } from './references.ts';
import type { Scene } from './scene.ts';
import type { Suspicion } from './suspicion.ts';
import { suspectTests } from './test-runs.ts';

interface Speaker {
  agents: AgentSource;
  /** Absent where there is no transcript. With an `offset`, the last turn begins there. */
  agent?: AgentRef;
}

export async function checkStatements(
  statements: Statement[],
  scene: Scene,
  speaker: Speaker,
): Promise<CheckedStatement[]> {
  const open = new Map<Statement, Suspicion>();
  for (const statement of statements) {
    const suspicion = await suspect(statement, scene, speaker);
    if (suspicion) open.set(statement, suspicion);
  }
  const began = open.size ? await clearByTranscripts(open, speaker) : 0;
  return Promise.all(
    statements.map(async (statement) => ({
      statement,
      disproof: await open.get(statement)?.disproof(began),
    })),
  );
}

async function suspect(
  statement: Statement,
  scene: Scene,
  speaker: Speaker,
): Promise<Suspicion | undefined> {
  switch (statement.kind) {
    case 'tests-pass':
      return (await endsOnGreenRun(speaker)) ? undefined : suspectTests(statement, scene);
    case 'file':
      return suspectFile(statement, scene);
    case 'citation':
      return suspectCitation(statement, scene);
    case 'commit':
      return suspectCommit(statement, scene);
  }
}

/** Reads only the last turn. That usually settles the statement, and spares reading the earlier turns. */
async function endsOnGreenRun({ agents, agent }: Speaker): Promise<boolean> {
  if (!agent?.offset) return false;
  let isGreen = false;
  await agents.readSteps(agent, (step) => {
    const run = testRunIn(step);
    if (run) isGreen = run.result !== 'fail';
  });
  return isGreen;
}

/** Takes the cleared statements out of `open`, and gives the time of the first step. */
async function clearByTranscripts(
  open: Map<Statement, Suspicion>,
  { agents, agent }: Speaker,
): Promise<number> {
  if (!agent) return 0;
  const whole = { ...agent, offset: undefined };
  const helpers = agents.helpersOf(whole);
  let began = Infinity;
  for (const each of [whole, ...helpers]) {
    if (!open.size) break;
    const isRead = await agents.readSteps(each, (read: Step) => {
      began = Math.min(began, read.from);
      // A helper on another machine leaves no transcript here, so it counts as a tool that may do anything.
      const isUnseen = !helpers.length && startsWorker(read, agents);
      const step: Step = isUnseen ? { ...read, kind: 'other' } : read;
      for (const [statement, suspicion] of open) {
        if (suspicion.isClearedBy(step, each !== whole)) open.delete(statement);
      }
    });
    // The part that could not be read may bear any statement out.
    if (!isRead) open.clear();
  }
  return began;
}

function startsWorker({ kind, input, hasFailed }: Step, agents: AgentSource): boolean {
  return (
    kind === 'helper' && !hasFailed && !input.split('\n').some((value) => agents.isReadOnly(value))
  );
}
