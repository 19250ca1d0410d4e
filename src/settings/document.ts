// Parses and validates the YAML of a brief, a config or a job's request.
import type { ValidateFunction } from 'ajv';
import { ReturnslipError } from '../contract/errors.ts';
import { coerce, type Shape } from '../text/coerce.ts';
import { normaliseText } from '../text/read-text.ts';
import { explainSchemaErrors } from '../text/schema-errors.ts';
import { parseYaml, withPlainSpacing, type YamlValue } from '../text/yaml.ts';

/** A brief, config or request, and what to call it in an error. */
interface Source {
  code: 'brief' | 'config' | 'request';
  name: string;
}

export function parseDocument(text: string, source: Source): YamlValue {
  const parsed = parseYaml(withPlainSpacing(normaliseText(text)));
  if (parsed.kind === 'parsed') return parsed.value;
  const problem = parsed.problem.replace(/\.$/, '');
  throw new ReturnslipError(source.code, `${source.name} is not valid YAML: ${problem}.`);
}

export function validated<Value>(
  value: unknown,
  isValid: ValidateFunction<Value>,
  source: Source,
): Value {
  if (isValid(value)) return value;
  const [fault] = explainSchemaErrors(isValid.errors);
  throw new ReturnslipError(source.code, `${source.name}: ${fault?.problem}`);
}

/** Every YAML scalar is parsed as text. This converts each to its schema's type, and validates. */
export function typedAs<Value>(
  value: YamlValue,
  isValid: ValidateFunction<Value>,
  source: Source,
): Value {
  return validated(coerce(value, isValid.schema as Shape), isValid, source);
}

/** A glob outside the worktree, as `/src`, `../src`, `~/src` or `C:/src`, or one such as `src\lib`. */
const STRAY = /^!?(?:\/|\.\.(?:\/|$)|~\/|[a-z]:[\\/])|\\[\w*\x80-\uffff]/i;

/** A stray glob would match nothing, and nobody would notice. */
export function refuseStrayGlobs(lists: (string[] | undefined)[], source: Source): void {
  const stray = lists.flatMap((globs) => globs ?? []).find((glob) => STRAY.test(glob));
  if (stray === undefined) return;
  throw new ReturnslipError(
    source.code,
    `${source.name}: write ${stray} relative to the worktree root, with slashes, as in src/**.`,
  );
}
