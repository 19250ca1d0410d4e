import type { Ecosystem } from './ecosystem.ts';

export const dotnet: Ecosystem = {
  sources: ['.cs'],
  settings: /\.(?:csproj|sln|runsettings)$/,
};
