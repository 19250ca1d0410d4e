// How a verdict differs from a receipt. A rule asks for the one difference that concerns it.
export interface Occasion {
  /** The agent has to list its changes, so one that it is silent about was left out. */
  owesReport: boolean;
  /** The result has a `next`, so a doubt has to be raised, or it would pass for `accept`. */
  givesVerdict: boolean;
  /** A brief says what the agent may do. Otherwise, an odd deed may have been its very task. */
  isTaskKnown: boolean;
}

export const VERDICT: Occasion = { owesReport: true, givesVerdict: true, isTaskKnown: true };
export const RECEIPT: Occasion = { owesReport: false, givesVerdict: false, isTaskKnown: false };
