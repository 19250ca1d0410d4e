import type { ErrorObject } from 'ajv';
import { clip } from './safe-text.ts';
import { suggest } from './suggest.ts';

export interface SchemaFault {
  /** A dotted path, as `results.gate`. Empty for the document itself. */
  field: string;
  /** A sentence that names the field. */
  problem: string;
}

const TYPE_NAMES: Record<string, string> = {
  array: 'a list',
  object: 'a map of keys and values',
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
};

/** Words ajv's errors for the person or model who typed the document. Unknown keys come first. */
export function explainSchemaErrors(errors: ErrorObject[] | null | undefined): SchemaFault[] {
  const all = errors ?? [];
  // Of a union's branches, only the one of the value's own type has something useful to say.
  const isOtherBranch = (error: ErrorObject): boolean =>
    /anyOf\/\d+\/type$/.test(error.schemaPath) &&
    all.some(
      (other) =>
        other.instancePath.startsWith(error.instancePath) &&
        other.keyword !== 'anyOf' &&
        !/anyOf\/\d+\/type$/.test(other.schemaPath),
    );
  const rank = (error: ErrorObject): number => (error.keyword === 'additionalProperties' ? 0 : 1);
  return all
    .filter((error) => error.keyword !== 'anyOf' && !isOtherBranch(error))
    .sort((a, b) => rank(a) - rank(b))
    .map((error) => explain(error, all));
}

function explain(error: ErrorObject, all: ErrorObject[]): SchemaFault {
  const path = error.instancePath.split('/').slice(1);
  const params = error.params as Record<string, string | string[] | undefined>;
  const fault = (problem: string, key?: string): SchemaFault => {
    const field = clip([...path, ...(key === undefined ? [] : [key])].join('.'), 80);
    return { field, problem: `${field || 'the document'} ${problem}` };
  };
  const keys = Object.keys((error.parentSchema?.properties ?? {}) as object);
  const typed = clip(JSON.stringify(error.data, toDepth(4)) ?? '', 60);

  switch (error.keyword) {
    case 'required':
      return fault('is missing.', String(params.missingProperty));
    case 'additionalProperties': {
      const key = String(params.additionalProperty);
      return fault(`is not a known key. ${suggest(key, keys)}`, key);
    }
    case 'enum':
      return fault(`is ${typed}, but must be ${[params.allowedValues].flat().join(' or ')}.`);
    case 'type':
      return fault(`is ${typed}, but must be ${typesWanted(error, all)}.`);
    case 'minLength':
      return fault('is empty.');
    case 'minProperties':
    case 'maxProperties':
      return fault(`takes exactly one of ${keys.slice(0, -1).join(', ')} and ${keys.at(-1)}.`);
    default:
      return fault(`is ${typed}, but ${error.message}.`);
  }
}

/** Several for a union, as in "true or false, or a list". */
function typesWanted({ instancePath }: ErrorObject, all: ErrorObject[]): string {
  const names = all
    .filter((error) => error.keyword === 'type' && error.instancePath === instancePath)
    .flatMap(({ params }) => TYPE_NAMES[String(params.type)] ?? []);
  return [...new Set(names)].join(', or ');
}

/** A replacer for `JSON.stringify`, which would overflow the stack on a deeply nested value. */
function toDepth(most: number): (this: unknown, key: string, value: unknown) => unknown {
  const depths = new Map<unknown, number>();
  return function (_, value) {
    const depth = (depths.get(this) ?? 0) + 1;
    if (typeof value !== 'object') return value;
    depths.set(value, depth);
    return depth > most ? '…' : value;
  };
}
