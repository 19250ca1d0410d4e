import { pathToFileURL } from 'node:url';
import type { ValidateFunction } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { createAjv } from '../src/contract/ajv.ts';

/** ajv's generated code for a module of validators, with the same exports. */
export async function precompile(file: string): Promise<string> {
  const module = (await import(pathToFileURL(file).href)) as Record<string, ValidateFunction>;
  const isTerse = file.endsWith('record-validators.ts');
  const ajv = createAjv(isTerse ? 'terse' : 'explaining');
  const entries = Object.entries(module);
  for (const [name, { schema }] of entries) ajv.addSchema(schema, name);
  const code = standalone.default(ajv, Object.fromEntries(entries.map(([name]) => [name, name])));
  // The schema also tells how typed text is to be read.
  const schemas = entries.map(
    ([name, { schema }]) => `${name}.schema = ${JSON.stringify(schema)};`,
  );
  return [code, ...(isTerse ? [] : schemas)].join('\n');
}
