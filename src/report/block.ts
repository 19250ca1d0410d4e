// From the text of the fenced block to a validated report.
import { ReturnslipError } from '../contract/errors.ts';
import { isReport } from '../contract/report-validators.ts';
import type { Report } from '../contract/report.ts';
import { withoutBackticks } from '../text/backticks.ts';
import { coerce, type Shape } from '../text/coerce.ts';
import { explainSchemaErrors, type SchemaFault } from '../text/schema-errors.ts';
import { mendYaml } from '../text/yaml-mending/mend.ts';
import { isYamlMap, parseYaml, type YamlMap, type YamlValue } from '../text/yaml.ts';

export type Block =
  | { kind: 'absent' }
  | { kind: 'unparsable'; problem: string }
  | { kind: 'invalid'; faults: SchemaFault[] }
  | {
      kind: 'report';
      report: Report;
      /** Top-level keys, as typed and in order. */
      keys: string[];
      /** Keys that the schema does not know, such as `ticket` or `results.tests`. */
      extensions: string[];
      /** Names under `counts` that report cost, which an agent cannot observe. They are dropped. */
      costs: string[];
      /** Required lists that were left out, such as `results.files_edited`. They are read as empty. */
      omitted: string[];
    };

const SCHEMA = isReport.schema as Shape;
const NOTHING = /^(?:|none|null|~|n\/a)$/i;
const PAST_TENSES = new Map([
  ['passed', 'pass'],
  ['failed', 'fail'],
]);
/** Names such as `total_tokens`, `tool_uses`, `cost_usd` and `duration_ms`. */
const COST =
  /^(?:(?:subagent|total|input|output|estimated)_)?(?:tokens(?:_used|_spent)?|tool_(?:uses|calls)|cost(?:_usd)?|(?:duration|elapsed)(?:_[a-z]+)?)$/i;

export function readBlock(content: string): Block {
  const parsed = parseYaml(mendYaml(content));
  if (parsed.kind === 'over-limit') {
    throw new ReturnslipError('limit', `cannot read the report: ${parsed.problem}. Shorten it.`);
  }
  if (parsed.kind === 'invalid') return { kind: 'unparsable', problem: parsed.problem };
  const typed = parsed.value;
  if (!isYamlMap(typed)) {
    return { kind: 'unparsable', problem: 'it is not a map of keys and values' };
  }

  const counts = isYamlMap(typed.counts) ? typed.counts : {};
  const costs = Object.keys(counts).filter((name) => COST.test(name));
  for (const name of costs) delete counts[name];

  const { next, ...rest } = withoutEmptyExtensions(typed);
  const given = coerce(rest, SCHEMA, respell);
  const faults = isReport(given) ? [] : explainSchemaErrors(isReport.errors);
  const report = withEmptyLists(given, SCHEMA);
  if (!isReport(report)) return { kind: 'invalid', faults };
  // A brief may define its own `next`. So a `next` of another shape is an extension, and no fault.
  const suggested = next === undefined ? {} : (coerce({ next }, SCHEMA, respell) as object);
  const isOwnNext = !isReport({ ...report, ...suggested });
  Object.assign(report, isOwnNext ? { next } : suggested);

  const commit = withoutBackticks(report.results.commit);
  report.results.commit = NOTHING.test(commit) ? 'none' : commit;
  const extensions = [
    ...unknownKeys(report, SCHEMA),
    ...(isOwnNext ? ['next'] : []),
    ...unknownKeys(report.results, SCHEMA.properties?.results).map((key) => `results.${key}`),
  ];
  // The report became valid with empty lists filled in, so each earlier fault was an omitted list.
  const omitted = faults.map(({ field }) => field);
  return { kind: 'report', report, keys: Object.keys(typed), extensions, costs, omitted };
}

/** A copy in which each required list that is absent is empty, and so is an absent `counts`. */
function withEmptyLists(value: unknown, { properties = {}, required = [] }: Shape): unknown {
  if (typeof value !== 'object' || !required.length || Array.isArray(value)) return value;
  const filled: Record<string, unknown> = { ...value };
  for (const key of required) {
    const shape = properties[key] ?? {};
    if (key in filled) filled[key] = withEmptyLists(filled[key], shape);
    else if (shape.type === 'array') filled[key] = [];
    else if (shape.patternProperties) filled[key] = {};
  }
  return filled;
}

/** Reads `passed` as `pass`, `none` as an empty list or map, and a lone item as a list of one. */
function respell(value: YamlValue, shape: Shape): YamlValue {
  if (shape.enum && typeof value === 'string') {
    const word = PAST_TENSES.get(value.trim().toLowerCase());
    const fits = shape.enum.some((name) => String(name).toLowerCase() === word);
    return word && fits ? word : value;
  }
  const isNothing = typeof value === 'string' ? NOTHING.test(value) : value.length === 0;
  if (shape.type === 'object') return isNothing ? {} : value;
  if (shape.type !== 'array') return value;
  const [only, ...more] = [value].flat();
  if (isNothing || (typeof only === 'string' && !more.length && NOTHING.test(only))) return [];
  return typeof value === 'string' && shape.items?.type === 'string' ? [value] : value;
}

/** An optional key with nothing after it says nothing. */
function withoutEmptyExtensions(typed: YamlMap): YamlMap {
  const { required = [] } = SCHEMA;
  return Object.fromEntries(
    Object.entries(typed).filter(([key, value]) => value !== '' || required.includes(key)),
  );
}

function unknownKeys(value: object, shape: Shape | undefined): string[] {
  return Object.keys(value).filter((key) => !Object.hasOwn(shape?.properties ?? {}, key));
}
