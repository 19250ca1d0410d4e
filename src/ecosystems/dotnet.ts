import type { Ecosystem } from './ecosystem.ts';
import type { Part } from './part.ts';
import type { ProposedCheck } from './proposer.ts';

export const dotnet: Ecosystem = {
  sources: ['.cs'],
  syntax: { kind: 'slashes' },
  coverage: {
    declaration: /^(?:global )?using [\w. =]+;|^namespace \S+;|^(?:\w+ )*(?:interface|enum) |^\[/,
  },
  suppression: /#pragma warning disable|\bthrow new NotImplemented\w*/,
  longString: /"""|'''/g,
  output: {
    otherFolders: ['bin', 'obj'],
    lockfiles: ['packages.lock.json'],
  },
  settings: /\.(?:csproj|sln|runsettings)$/,
  proposer: { knows: ['dotnet'], manifests: [], needsNoManifest: true, checksOf },
};

/** Tests the solution at the root, or else a project there that has tests. */
function checksOf(part: Part): ProposedCheck[] {
  const names = part.filesIn('.').filter((name) => /^\w[\w .-]*$/.test(name));
  const isTestProject = (name: string): boolean =>
    /\.(?:cs|fs|vb)proj$/.test(name) && /Test\.Sdk|MSTest/.test(part.text(name));
  const target = names.find((name) => /\.slnx?$/.test(name)) ?? names.find(isTestProject);
  if (!target) return [];
  // Every project ignores `obj`, which cannot be said of `TestResults`.
  const results = 'obj/test-results';
  const run = `dotnet test "${target}" --logger trx --results-directory ${results}`;
  const test = { name: 'dotnet-test', run, junit: `${results}/*.trx` };
  const format = { name: 'dotnet-format', run: `dotnet format "${target}" --verify-no-changes` };
  const hasStyleRules = /^(?:csharp|dotnet)_/m.test(part.text('.editorconfig'));
  return hasStyleRules ? [test, format] : [test];
}
