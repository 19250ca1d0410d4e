// How a verdict differs from a receipt. A rule asks for the one difference that concerns it.
export interface Occasion {
  /** The agent has to list its changes, so an unlisted one is a fault. */
  owesReport: boolean;
  /** The result has a `next`, so each doubt needs a finding. Without one, `next` would be `accept`. */
  givesVerdict: boolean;
  /** A brief says what the agent may do. Without one, an unusual action may have been the task. */
  isTaskKnown: boolean;
}

export const VERDICT: Occasion = { owesReport: true, givesVerdict: true, isTaskKnown: true };
export const RECEIPT: Occasion = { owesReport: false, givesVerdict: false, isTaskKnown: false };
