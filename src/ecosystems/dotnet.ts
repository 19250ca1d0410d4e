import type { Ecosystem } from './ecosystem.ts';

export const dotnet: Ecosystem = {
  sources: ['.cs'],
  suppression: /#pragma warning disable|\bthrow new NotImplemented\w*/,
  longString: /"""|'''/g,
  output: {
    otherFolders: ['bin', 'obj'],
    lockfiles: ['packages.lock.json'],
  },
  settings: /\.(?:csproj|sln|runsettings)$/,
};
