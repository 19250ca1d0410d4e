// Words that make a sentence something other than the agent's own word on what is so now.
import type { Sentence } from './sentences.ts';

const CONDITION =
  /\b(?:should|shall|will|would|could|might|may|must|can|if|when(?:ever)?|once|until|unless|whether|ensure[sd]?|assum\w+|expect\w*|suppos\w+|hope\w*|probably|likely|presumably|let me|let's|make sure|going to|needs? to|wants? (?:me )?to|(?<!the |an? )plan(?:ning)? to|plan is to|requires?|(?:to|please) (?:verify|confirm|check|see))\b|'(?:ll|d)\b|^\W*(?:verify|confirm|check|run|ensure|keep|make|get|goal|next|then|todo)\b(?!:)|^\W*(?:goal|next|todo)\b/i;
const HEARSAY =
  /\b(?:says?|said|writes|claim(?:s|ed)?|report(?:s|ed)|according|states?|stated|mention(?:s|ed)|told|apparently|author|upstream|you(?:r)?|they|their)\b/i;
/** These have "you" in them, and are still the agent's own word. */
const COURTESY =
  /\b(?:as you (?:asked|requested|suggested|wanted)|(?:per|at) your request|your(?= (?:changes\b|$)))/gi;
const UNCONFIRMED =
  /(?:\bnot|n't|\bnever|\bcannot|\bunable to) (?:\w+ ){0,3}(?:verif|confirm|check|say|tell|know)\w*(?![^,;]*[,;])/i;
const EXAMPLE =
  /\b(?:e\.g\.|for (?:example|instance)|such as|imagine|hypothetical\w*|example)(?!\w)/i;
const NOT_DONE_YET =
  /\b(?:next steps?|to[- ]?do|propos\w+|suggest\w*|recommend\w*|remaining|follow-ups?|options?|criteria|requirements?|goals?|expected|scenarios?|examples?|draft|would|will|should|to (?:create|modify|add|change|update|delete|remove|be)|(?:test|implementation|my|the|a) plan(?= ?(?:is)?:|$)|definition of done|done when|checklist|before \w+ing|to (?:verify|check|test|reproduce)|how (?:to|[\w ]+ works))\b|^\W*plan(?: for\b|:|$)|'(?:ll|d)\b/i;
const OTHERS_WORK =
  /\b(?:PR|pull request|upstream|incoming|theirs?|author|says|reported|(?:this|that|the|other) (?:branch|commit|patch|diff))\b/i;

const DRAFT =
  /\bhere(?:'s| is| are)\b.*\b(?:commit message|description|release notes|entry|template|draft)\b.*:$|\bI(?:'d| would)\b.*:$/i;

/** All that follows is a text for later use, or a proposal, and may have headings of its own. */
export function startsDraft({ text }: Sentence): boolean {
  return DRAFT.test(text);
}

/** The sentence without what it quotes. Code keeps its backticks. */
export function ownWords({ text }: Sentence): string {
  return text.replace(
    /(`[^`]*`)|"[^"]*\s[^"]*"|“[^”]*”|(?<!\w)'[^']*\s[^']*'(?!\w)/g,
    (_, code?: string) => code ?? '""',
  );
}

/** `before` is the part of the sentence ahead of the statement. A hedge after it is about the rest. */
export function isHedged(sentence: Sentence, before: string): boolean {
  const words = before.replace(/`[^`]*`/g, '``').replace(COURTESY, '');
  return (
    sentence.text.endsWith('?') ||
    [CONDITION, HEARSAY, UNCONFIRMED, EXAMPLE].some((hedge) => hedge.test(words)) ||
    sentence.leads.some((lead) => NOT_DONE_YET.test(lead.replace(/`[^`]*`/g, '``')))
  );
}

export function isExample({ leads }: Sentence, before: string): boolean {
  return (
    EXAMPLE.test(before) ||
    /\b(?:like|format|form)\W*$/i.test(before) ||
    leads.some((lead) => EXAMPLE.test(lead) || /\bscenario/i.test(lead))
  );
}

/** It stands under a heading such as "Changes in this PR". */
export function tellsOfOthers({ leads }: Sentence): boolean {
  return leads.some((lead) => OTHERS_WORK.test(lead));
}
