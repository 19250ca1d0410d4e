import type { HookAnswer } from '../contract/host.ts';

/** Claude Code's format for a hook's answer, which Codex reads too. */
export function answerAsJson(
  hookEventName: string,
  answer: Exclude<HookAnswer, { kind: 'rewrite' }>,
): string {
  const specific = (fields: object): object => ({
    hookSpecificOutput: { hookEventName, ...fields },
  });
  switch (answer.kind) {
    case 'deny':
      return JSON.stringify(
        specific({ permissionDecision: 'deny', permissionDecisionReason: answer.text }),
      );
    case 'send-back':
      return JSON.stringify({ decision: 'block', reason: answer.text });
    case 'instruct':
      return JSON.stringify(specific({ additionalContext: answer.text }));
    case 'notice': {
      const { forParent: additionalContext, forPerson: systemMessage } = answer;
      return JSON.stringify({
        ...(additionalContext && specific({ additionalContext })),
        systemMessage,
      });
    }
  }
}
