import { Ajv } from 'ajv';

/** For what people and models type, where every error needs explaining. */
export function createAjv(): Ajv {
  return new Ajv({
    allErrors: true,
    // Puts the schema into each error, where the key suggestions come from.
    verbose: true,
    code: { source: true, esm: true },
  });
}
