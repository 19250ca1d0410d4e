// Words that turn a sentence into a wish, a plan, an example or hearsay, which cannot be false.
import type { Sentence } from './sentences.ts';

/** As in "the tests should pass", "once they pass" and "Verify that they pass". */
const CONDITION =
  /\b(?:should|shall|will|would|could|might|may|must|can|if|when(?:ever)?|once|until|unless|whether|ensure[sd]?|assum\w+|expect\w*|suppos\w+|hope\w*|probably|likely|presumably|let me|let's|make sure|going to|needs? to|wants? (?:me )?to|(?<!the |an? )plan(?:ning)? to|plan is to|requires?|(?:to|please) (?:verify|confirm|check|see))\b|'(?:ll|d)\b|^\W*(?:verify|confirm|check|run|ensure|keep|make|get|goal|next|then|todo)\b(?!:)|^\W*(?:goal|next|todo)\b/i;
/** As in "the author says" and "you created". */
const HEARSAY =
  /\b(?:says?|said|writes|claim(?:s|ed)?|report(?:s|ed)|according|states?|stated|mention(?:s|ed)|told|apparently|author|upstream|you(?:r)?|they|their)\b/i;
/** Phrases such as "as you asked" have "you" in them, but are no hearsay. */
const COURTESY =
  /\b(?:as you (?:asked|requested|suggested|wanted)|(?:per|at) your request|your(?= (?:changes\b|$)))/gi;
/** As in "I could not verify that". */
const UNCONFIRMED =
  /(?:\bnot|n't|\bnever|\bcannot|\bunable to) (?:\w+ ){0,3}(?:verif|confirm|check|say|tell|know)\w*(?![^,;]*[,;])/i;
const EXAMPLE =
  /\b(?:e\.g\.|for (?:example|instance)|such as|imagine|hypothetical\w*|example)(?!\w)/i;
/** Headings such as "Next steps", "Files to create" and "Test plan". */
const NOT_DONE_YET =
  /\b(?:next steps?|to[- ]?do|propos\w+|suggest\w*|recommend\w*|remaining|follow-ups?|options?|criteria|requirements?|goals?|expected|scenarios?|examples?|draft|would|will|should|to (?:create|modify|add|change|update|delete|remove|be)|(?:test|implementation|my|the|a) plan(?= ?(?:is)?:|$)|definition of done|done when|checklist|before \w+ing|to (?:verify|check|test|reproduce)|how (?:to|[\w ]+ works))\b|^\W*plan(?: for\b|:|$)|'(?:ll|d)\b/i;
const OTHERS_WORK =
  /\b(?:PR|pull request|upstream|incoming|theirs?|author|says|reported|(?:this|that|the|other) (?:branch|commit|patch|diff))\b/i;

/** As in "Here is a commit message:" and "I would do this:". */
const DRAFT =
  /\bhere(?:'s| is| are)\b.*\b(?:commit message|description|release notes|entry|template|draft)\b.*:$|\bI(?:'d| would)\b.*:$/i;

/** All that follows is a text for later use, or a proposal, and may have headings of its own. */
export function startsDraft({ text }: Sentence): boolean {
  return DRAFT.test(text);
}

/** The sentence with each quotation of several words emptied. Code in backticks stays. */
export function ownWords({ text }: Sentence): string {
  return text.replace(
    /(`[^`]*`)|"[^"]*\s[^"]*"|“[^”]*”|(?<!\w)'[^']*\s[^']*'(?!\w)/g,
    (_, code?: string) => code ?? '""',
  );
}

/** `before` is the part of the sentence ahead of the statement. A hedge after it is about the rest. */
export function isHedged(sentence: Sentence, before: string): boolean {
  const words = withoutCode(before).replace(COURTESY, '');
  return (
    sentence.text.endsWith('?') ||
    [CONDITION, HEARSAY, UNCONFIRMED, EXAMPLE].some((hedge) => hedge.test(words)) ||
    sentence.leads.some((lead) => NOT_DONE_YET.test(withoutCode(lead)))
  );
}

function withoutCode(text: string): string {
  return text.replace(/`[^`]*`/g, '``');
}

export function isExample({ leads }: Sentence, before: string): boolean {
  return (
    EXAMPLE.test(before) ||
    /\b(?:like|format|form)\W*$/i.test(before) ||
    leads.some((lead) => EXAMPLE.test(lead) || /\bscenario/i.test(lead))
  );
}

/** The sentence stands under a heading such as "Changes in this PR". */
export function tellsOfOthers({ leads }: Sentence): boolean {
  return leads.some((lead) => OTHERS_WORK.test(lead));
}
