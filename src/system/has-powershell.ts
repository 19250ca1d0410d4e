/** Only on Windows can PowerShell be counted on, so only there do hosts offer it to an agent. */
export function hasPowerShell(platform: NodeJS.Platform): boolean {
  return platform === 'win32';
}
