import type { Brief } from '../contract/brief.ts';
import type { Config } from '../contract/config.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { CONFIG_PATH } from '../contract/fence.ts';
import { isBriefFile } from '../contract/validators.ts';
import { findCodeBlocks } from '../text/code-blocks.ts';
import { normaliseText } from '../text/read-text.ts';
import { suggest } from '../text/suggest.ts';
import { isYamlMap } from '../text/yaml.ts';
import { parseDocument, refuseStrayGlobs, typedAs, validated } from './document.ts';

const SOURCE = { code: 'brief', name: 'the brief' } as const;

/** The brief in a dispatch prompt: a fenced block whose top-level key is `brief`. */
export function findBrief(prompt: string): Brief | undefined {
  const blocks = findCodeBlocks(normaliseText(prompt).split('\n')).filter(
    ({ language, content }) => /^(?:ya?ml)?$/.test(language) && /^brief:/m.test(content),
  );
  if (blocks.length > 1) {
    throw new ReturnslipError('brief', 'the prompt holds more than one brief. Keep one.');
  }
  return blocks[0] && fromYaml(blocks[0].content);
}

/** Reads a brief file, which may also be a whole prompt with the brief in it. */
export function parseBrief(text: string): Brief {
  return findBrief(text) ?? fromYaml(text);
}

/** Checks a brief's shape, and that it fits the config and the repository. */
export function checkBrief(brief: Brief, config: Config): void {
  validated({ brief }, isBriefFile, SOURCE);

  const names = Object.keys(config.checks ?? {});
  const unknown = brief.checks?.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const fix = names.length ? suggest(unknown, names) : `Define it in ${CONFIG_PATH}.`;
    throw new ReturnslipError(
      'brief',
      `the brief names the check ${unknown}, which the config lacks. ${fix}`,
    );
  }
  refuseStrayGlobs([brief.allow, brief.forbid], SOURCE);
}

function fromYaml(text: string): Brief {
  const typed = parseDocument(text, SOURCE);
  const keys = isYamlMap(typed) ? Object.keys(typed) : [];
  // The `brief:` line may be left out of a file that holds nothing else.
  const isBare = keys.length > 0 && !keys.some((key) => /^br[ie]{1,2}f/i.test(key));
  return typedAs(isBare ? { brief: typed } : typed, isBriefFile, SOURCE).brief;
}
