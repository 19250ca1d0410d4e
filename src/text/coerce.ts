import { isYamlMap, type YamlValue } from './yaml.ts';

/** The parts of a JSON Schema that decide how text is read. */
export interface Shape {
  type?: string;
  enum?: unknown[];
  anyOf?: Shape[];
  items?: Shape;
  properties?: Record<string, Shape>;
  required?: string[];
  patternProperties?: Record<string, Shape>;
}

/** Lets a caller read more spellings of a value before the common ones are tried. */
export type Respell = (value: YamlValue, shape: Shape) => YamlValue;

const BOOLEANS = new Map([
  ['true', true],
  ['yes', true],
  ['false', false],
  ['no', false],
]);

/**
 * Gives YAML text the types that a schema asks for. What does not fit is left as typed, for the
 * validator to name.
 */
export function coerce(typed: YamlValue, shape: Shape, respell?: Respell): unknown {
  const value = respell ? respell(typed, shape) : typed;
  if (Array.isArray(value)) return value.map((item) => coerce(item, shape.items ?? {}, respell));
  if (isYamlMap(value)) {
    const map = shape.anyOf?.find((branch) => branch.type === 'object') ?? shape;
    const [anyKey = {}] = Object.values(map.patternProperties ?? {});
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        key,
        coerce(item, map.properties?.[key] ?? anyKey, respell),
      ]),
    );
  }
  const takesBoolean = [shape, ...(shape.anyOf ?? [])].some(({ type }) => type === 'boolean');
  if (takesBoolean) return BOOLEANS.get(value.toLowerCase()) ?? value;
  if (shape.type === 'object' && value === '') return {};
  if (shape.type === 'integer' || shape.type === 'number') {
    return /^-?\d{1,15}(?:\.\d+)?$/.test(value) ? Number(value) : value;
  }
  const spelling = value.trim().toLowerCase().replace(/[_ ]/g, '-');
  return shape.enum?.find((name) => String(name).toLowerCase() === spelling) ?? value;
}
