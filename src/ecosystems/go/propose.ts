import { isOnPath } from '../../system/executables.ts';
import { automationOf } from '../automation.ts';
import type { Part } from '../part.ts';
import { lockfileCheck, type ProposedCheck, type Proposer } from '../proposer.ts';

/** gofmt exits 0 when it lists a file. */
const GOFMT = 'unformatted=$(gofmt -l {files}) && echo "$unformatted" && test -z "$unformatted"';
const GOLANGCI_SETTINGS = ['yml', 'yaml', 'toml', 'json'].map((ending) => `.golangci.${ending}`);
const PROFILES = ['cover.out', 'coverage.out', 'coverage.txt', 'profile.cov', 'c.out'];

export const proposer: Proposer = {
  knows: ['go'],
  manifests: ['go.mod'],
  checksOf: (part) => [...lockfileOf(part), testOf(part), ...analysesOf(part)],
};

/** Without `-coverpkg`, the tests of one package would not count for another that they call. */
function testOf(part: Part): ProposedCheck {
  const coverage = PROFILES.find((file) => part.ignores(file));
  const flags = coverage ? ` -coverpkg=./... -coverprofile=${coverage}` : '';
  return { name: 'go-test', run: `go test${flags} ./...`, ...(coverage && { coverage }) };
}

/** `go mod tidy -diff` would fetch the tests of every dependency, and object to a spare line. */
function lockfileOf(part: Part): ProposedCheck[] {
  if (!part.has('go.sum')) return [];
  const mode = part.has('vendor/modules.txt') ? 'vendor' : 'readonly';
  return [lockfileCheck('go', `go list -mod=${mode} -test ./...`, ['go.mod', 'go.sum'])];
}

function* analysesOf(part: Part): Iterable<ProposedCheck> {
  const automation = automationOf(part);
  const isConfigured = part.upwards.some((each) => each.hasAny(GOLANGCI_SETTINGS));
  if (/(?:\bgo|\(GO\))[ -]vet\b/.test(automation)) yield { name: 'go-vet', run: 'go vet ./...' };
  if ((isConfigured || automation.includes('golangci-lint')) && isOnPath('golangci-lint')) {
    yield { name: 'golangci-lint', run: 'golangci-lint run --fix=false' };
  }
  if (/\bgo[ -]?fmt\b/.test(automation)) {
    yield { name: 'gofmt', run: GOFMT, paths: ['**/*.go'] };
  }
}
