import path from 'node:path';
import type { Ecosystem } from './ecosystem.ts';
import { SHORT_TOO } from './tool.ts';

export const go: Ecosystem = {
  sources: ['.go'],
  settings: /^go\.(?:mod|work)$/,
  tools: [{ program: /^golangci-lint$/, files: /^\.golangci\.\w+$/, configFlags: SHORT_TOO }],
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
