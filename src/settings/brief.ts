// Reads a brief from a prompt or a file, and checks it against the config.
import type { Brief } from '../contract/brief.ts';
import type { Config } from '../contract/config.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { CONFIG_PATH, globsOf } from '../contract/fence.ts';
import { isBriefFile } from '../contract/settings-validators.ts';
import { spellingOnDisk } from '../system/letter-case.ts';
import { insideRoot } from '../system/paths.ts';
import { findCodeBlocks, type CodeBlock } from '../text/code-blocks.ts';
import { normaliseText } from '../text/read-text.ts';
import { clip } from '../text/safe-text.ts';
import { explainSchemaErrors } from '../text/schema-errors.ts';
import { suggest } from '../text/suggest.ts';
import { isYamlMap, type YamlValue } from '../text/yaml.ts';
import { parseDocument, refuseStrayGlobs, typedAs, validated } from './document.ts';

const SOURCE = { code: 'brief', name: 'the brief' } as const;

/** `brief:` must be the first key and hold a map, as a prompt may quote `brief: A short summary`. */
const IS_BRIEF = /^(?:(?:#.*|---| *)\n)*brief:[ \t]*(?:[{[#\n]|$)/;

/** `passes: fixes issue #12` would ask only for a test with "fixes issue" in its name. */
const CUT_BY_COMMENT = /^[ \t-]*((?:passes|text): +[^\s"'#][^#\n]* #\S.*)/m;

/** The brief in a dispatch prompt: a fenced block that starts with `brief:`. */
export function findBrief(prompt: string): Brief | undefined {
  const blocks = briefBlocks(prompt);
  if (blocks.length > 1) {
    throw new ReturnslipError('brief', 'the prompt holds more than one brief. Keep one.');
  }
  return blocks[0] && fromYaml(blocks[0].content);
}

function briefBlocks(text: string): CodeBlock[] {
  return findCodeBlocks(normaliseText(text).split('\n')).filter(
    ({ language, content }) => /^(?:ya?ml)?$/.test(language) && IS_BRIEF.test(content),
  );
}

/** For the briefs that a skill shows. Their values may be placeholders, so only the keys count. */
export function unknownBriefKeys(text: string): string[] {
  return briefBlocks(text).flatMap(({ content }) => {
    const brief = readableBrief(content);
    return Object.keys(isYamlMap(brief) ? brief : {}).flatMap((key) => {
      // Called for the errors that it leaves in `isBriefFile.errors`.
      isBriefFile({ brief: { [key]: null } });
      const unknown = isBriefFile.errors?.filter(
        ({ keyword }) => keyword === 'additionalProperties',
      );
      return explainSchemaErrors(unknown).map(({ problem }) => `in a brief: ${problem}`);
    });
  });
}

function readableBrief(content: string): YamlValue | undefined {
  try {
    const document = parseDocument(content, SOURCE);
    return isYamlMap(document) ? document.brief : undefined;
  } catch {
    // A placeholder need not be YAML.
    return undefined;
  }
}

/** Reads a brief file, which may also be a whole prompt with the brief in it. */
export function parseBrief(text: string): Brief {
  return findBrief(text) ?? fromYaml(text);
}

/**
 * Throws unless a brief is valid and fits the config. Returns it with its artifact's path in the form
 * that git uses. `config` is `null` if it could not be read.
 */
export function settleBrief(brief: Brief, root: string, config: Config | null): Brief {
  validated({ brief }, isBriefFile, SOURCE);
  refuseStrayGlobs(globsOf(brief), SOURCE);

  const names = Object.keys(config?.checks ?? {});
  const unknown = config && brief.checks?.find((name) => !names.includes(name));
  if (unknown) {
    const fix = names.length ? suggest(unknown, names) : `Define it in ${CONFIG_PATH}.`;
    throw fault(`names the check ${unknown}, which the config lacks. ${fix}`);
  }
  checkRole(brief);
  if (brief.artifact === undefined) return brief;
  const artifact = insideRoot(root, brief.artifact);
  if (artifact === undefined) {
    throw fault(`has the artifact ${brief.artifact}, outside the worktree. Choose a path in it.`);
  }
  // `artifact: .` names no file, and the whole tree is compared anyway.
  return { ...brief, artifact: artifact ? spellingOnDisk(root, artifact) : undefined };
}

function checkRole({ role = 'worker', artifact, scope, topic, criteria }: Brief): void {
  if (scope !== undefined && topic !== undefined) {
    throw fault('has both scope and topic. Keep one.');
  }
  if (role === 'discovery' && !artifact?.endsWith('.md')) {
    throw fault(
      'of a discovery agent needs the index to write, as in artifact: .work/login/EXPLORE.md.',
    );
  }
  if (role === 'verifier' && !Object.keys(criteria ?? {}).length) {
    throw fault('of a verifier needs criteria, as in criteria: {C1: "Logout clears the cookie"}.');
  }
  if (role === 'worker' && (artifact ?? criteria)) {
    throw fault(
      `has keys that a worker does not use. Add role: ${criteria ? 'verifier' : 'discovery'}.`,
    );
  }
}

function fault(problem: string): ReturnslipError {
  return new ReturnslipError('brief', `the brief ${problem}`);
}

function fromYaml(text: string): Brief {
  const cut = CUT_BY_COMMENT.exec(text)?.[1];
  if (cut) {
    throw fault(
      `has ${clip(cut, 80)}, where YAML takes all from the # for a comment. Put it in quotes.`,
    );
  }
  const typed = parseDocument(text, SOURCE);
  const keys = isYamlMap(typed) ? Object.keys(typed) : [];
  // A file may leave out the `brief:` line. A key such as `breif` is a typo for it, and is reported.
  const isBare = keys.length > 0 && !keys.some((key) => /^br[ie]{1,2}f/i.test(key));
  return typedAs(isBare ? { brief: typed } : typed, isBriefFile, SOURCE).brief;
}
