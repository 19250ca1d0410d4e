export const INDEX = '.work/app/EXPLORE.md';
export const SIDECAR = '.work/app/EXPLORE-flow.md';
export const INDEX_TEXT =
  '---\nverification: pending\n---\n# App\n\nSee [the flow](EXPLORE-flow.md).\n';
export const DISCOVERY = { role: 'discovery', artifact: INDEX, scope: 'How: does it #start?' };
export const AUDIT = { role: 'verifier', artifact: INDEX, criteria: { C1: 'Cites', C2: 'Covers' } };

export function writeArtifact(project, sidecar = 'It starts at `src/app.js:1`.\n') {
  project.write(INDEX, INDEX_TEXT);
  project.write(SIDECAR, sidecar);
  return project;
}

/** The fields of a discovery agent's report. */
export function found(changes = {}, created = [INDEX, SIDECAR]) {
  const usual = {
    scope_as_received: DISCOVERY.scope,
    persistence: 'written',
    artifact: INDEX,
    sidecars: 1,
    verification: 'pending',
  };
  const fields = Object.entries({ ...usual, ...changes }).filter(
    ([, value]) => value !== undefined,
  );
  return {
    created,
    gate: 'not-run',
    extra: fields.map(([key, value]) => `${key}: ${value}`).join('\n'),
  };
}

/** The fields of a verifier's report. */
export function decided(verdict, results, evidence = 'EXPLORE-flow.md:1') {
  const criteria = Object.entries(results).map(([id, result]) => ({ id, result, evidence }));
  return { verdict, gate: 'not-run', extra: `criteria: ${JSON.stringify(criteria)}` };
}
