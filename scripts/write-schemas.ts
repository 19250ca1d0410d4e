// Writes schemas/ from the definitions in src/contract/. A test fails when the two differ.
import { writeFileSync } from 'node:fs';
import { publishedSchemas } from '../src/contract/published.ts';

for (const [name, schema] of Object.entries(publishedSchemas)) {
  const file = new URL(`../schemas/${name}.schema.json`, import.meta.url);
  writeFileSync(file, `${JSON.stringify(schema, null, 2)}\n`);
}
