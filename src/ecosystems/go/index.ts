import { existsSync } from 'node:fs';
import path from 'node:path';
import { runProcess } from '../../system/process.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { mayRun } from '../make/recipes.ts';
import { USUAL_CONFIG_FLAGS } from '../tool.ts';
import { proposer } from './propose.ts';
import { goTest } from './reader.ts';
import { subset } from './subset.ts';

export const go: Ecosystem = {
  sources: ['.go'],
  syntax: { kind: 'slashes' },
  coverage: { declaration: /^(?:package|import|type|const|var)\b/ },
  suppression:
    /\/\/ ?(nolint)\b|\bpanic\(["`](?:TODO|[Nn]ot (?:yet )?implemented|[Uu]nimplemented)/,
  longString: /(?<!\\)`/g,
  output: {
    packages: ['vendor'],
    otherFiles: /^[^.]+\.test$/,
    lockfiles: ['go.sum', 'go.work.sum'],
  },
  settings: /^go\.(?:mod|work)$/,
  tools: [
    { program: /^gotestsum$/, purpose: 'tests' },
    {
      program: /^golangci-lint$/,
      purpose: 'analysis',
      files: /^\.golangci\.\w+$/,
      configFlags: USUAL_CONFIG_FLAGS,
    },
  ],
  tests: {
    files: /_test\.go$/,
    test: /^func (?:\([^)]*\) )?(Test(?!Main\()\w*)\(/,
    hook: /\bTestMain\b|\binit\(/,
    skipCall: /(?:\b(?:t|tb)|\.T\(\))\.Skip(?:f|Now)?\(/,
    skipAll: /^\/\/go:build ignore/,
    reachesOthers: /^func (?:TestMain|init)\(/m,
    cannotLoad: /\[(?:build|setup) failed\]/,
  },
  readers: [goTest],
  subset,
  proposer,
  listing: {
    refusal: '$GOFLAGS',
    async variablesFor(launch) {
      const { root, cwd } = launch;
      const has = (name: string): boolean =>
        [cwd, root].some((folder) => existsSync(path.join(folder, name)));
      const isGo = has('go.mod') || has('go.work') || mayRun(launch, /\bgo test\b/);
      return isGo ? { GOFLAGS: `${await goFlags(cwd)} -v`.trim() } : {};
    },
  },
  environment: [
    ...['GOPATH', 'GOROOT', 'GOBIN', 'GOCACHE', 'GOMODCACHE', 'GOTMPDIR', 'GOENV', 'GOWORK'],
    ...['GOPROXY', 'GOSUMDB', 'GOCOVERDIR', 'GOROOT_*', 'CGO_*', 'GOLANGCI_LINT_CACHE'],
  ],

  /** Go's caches are keyed by content, but `go install` would replace the user's programs. */
  isolate({ files, toolsFolder }) {
    if (!files.some((file) => path.basename(file) === 'go.mod')) return {};
    const GOBIN = path.join(toolsFolder, 'go');
    return { env: { GOBIN, PATH: [GOBIN, process.env.PATH].join(path.delimiter) } };
  },
};

/** Setting `GOFLAGS` would hide the flags that `go env -w` has saved. */
async function goFlags(cwd: string): Promise<string> {
  let flags = '';
  const onOutput = (text: string, stream: string): void => {
    if (stream === 'stdout') flags += text;
  };
  await runProcess({ command: ['go', 'env', 'GOFLAGS'], cwd, seconds: 10, onOutput });
  return flags.trim() || (process.env.GOFLAGS ?? '');
}
