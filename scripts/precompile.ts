import { pathToFileURL } from 'node:url';
import standalone from 'ajv/dist/standalone/index.js';
import { Build } from 'typebox/schema';
import { createAjv } from '../src/contract/ajv.ts';

type Validators = [name: string, validator: { schema: object }][];

/** Generated code for a module of validators, with the same exports. */
export async function precompile(file: string): Promise<string> {
  const validators: Validators = Object.entries(
    (await import(pathToFileURL(file).href)) as Record<string, { schema: object }>,
  );
  return file.endsWith('record-validators.ts') ? withTypeBox(validators) : withAjv(validators);
}

function withAjv(validators: Validators): string {
  const ajv = createAjv();
  for (const [name, { schema }] of validators) ajv.addSchema(schema, name);
  const names = Object.fromEntries(validators.map(([name]) => [name, name]));
  // The schema also tells how typed text is to be read.
  const schemas = validators.map(
    ([name, { schema }]) => `${name}.schema = ${JSON.stringify(schema)};`,
  );
  return [standalone.default(ajv, names), ...schemas].join('\n');
}

function withTypeBox(validators: Validators): string {
  const exports = validators.map(([name, { schema }]) => {
    const built = Build(schema);
    const body = `${built.Functions().join(';\n')};\nreturn ${built.Entry()};`;
    if (/\b(?:Guard|Hashing|External)\b/.test(body)) {
      throw new Error(`${name} uses a keyword that needs TypeBox at run time.`);
    }
    return `export function ${name}(value) {\n${body}\n}`;
  });
  return exports.join('\n');
}
