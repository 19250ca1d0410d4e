import { Ajv } from 'ajv';
import { Snapshot } from './snapshot.ts';

/** What people type needs every error explained. A stored record is only whole or not. */
export type Detail = 'explaining' | 'terse';

export function createAjv(detail: Detail): Ajv {
  const explaining = detail === 'explaining';
  return new Ajv({
    allErrors: explaining,
    // Puts the schema into each error, where the key suggestions come from.
    verbose: explaining,
    messages: explaining,
    schemas: { snapshot: Snapshot },
    // These two keep the generated code small, which is what it costs at start-up.
    inlineRefs: false,
    loopRequired: explaining ? Infinity : 2,
    code: { source: true, esm: true },
  });
}
