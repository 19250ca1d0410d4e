// Runs a script in Windows' Node under Wine, whose drive C: ignores letter case.
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buildSync } from 'esbuild';

const { WINDOWS_NODE = '', WINEPREFIX } = process.env;

function whatIsMissing(): string | false {
  if (!existsSync(WINDOWS_NODE)) return "WINDOWS_NODE does not name Windows' node.exe";
  return spawnSync('wine', ['--version']).status !== 0 && 'Wine is not installed';
}

/** A test's options. No package brings Windows' Node, so REQUIRE_TOOLS does not insist on it. */
export const needsWine = { skip: whatIsMissing() };

/** What a script prints, as JSON. Without WINEPREFIX, Wine first sets up a drive, which is slow. */
export function runOnWindows(script: string): unknown {
  const folder = mkdtempSync(path.join(tmpdir(), 'returnslip-wine-'));
  const [bundle, output, errors] = ['script.cjs', 'output', 'errors'].map((name) =>
    path.join(folder, name),
  ) as [string, string, string];
  // Node under Wine cannot write to a Unix pipe.
  const descriptors = [output, errors].map((file) => openSync(file, 'w'));
  try {
    buildSync({
      entryPoints: [script],
      outfile: bundle,
      bundle: true,
      platform: 'node',
      define: { 'import.meta.dirname': '__dirname' },
      logLevel: 'error',
    });
    const { status } = spawnSync('wine', [WINDOWS_NODE, `Z:${bundle}`], {
      stdio: ['ignore', ...descriptors],
      env: {
        ...process.env,
        WINEPREFIX: WINEPREFIX ?? path.join(folder, 'prefix'),
        WINEDEBUG: '-all',
        // Wine may call itself Windows 7.
        NODE_SKIP_PLATFORM_CHECK: '1',
      },
    });
    if (status !== 0) throw new Error(readFileSync(errors, 'utf8'));
    return JSON.parse(readFileSync(output, 'utf8'));
  } finally {
    descriptors.forEach((descriptor) => closeSync(descriptor));
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
