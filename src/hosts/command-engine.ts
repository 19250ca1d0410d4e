import type { Engine } from '../contract/engine.ts';
import { LIMITS } from '../contract/limits.ts';
import { launch } from './launch.ts';

/** Any program: it gets the prompt on standard input, and prints its return. */
export function commandEngine(command: string[]): Engine {
  return {
    async run(request) {
      const { prompt, mend } = request;
      const input = mend
        ? `${prompt}\n\nYour work so far is in the workspace.\n\n${mend.findings}`
        : prompt;
      let text = '';
      const { failure, output } = await launch(request, command, input, (more) => {
        // Grading refuses a return that is over the limit, so the rest need not be kept.
        if (text.length <= LIMITS.inputBytes) text += more;
      });
      return failure ? { ...failure, output } : { kind: 'answered', text };
    },
  };
}
