import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  hasEnded,
  identify,
  isAlive,
  mayLeadGroup,
  pidNamespace,
} from '../src/system/process-identity.ts';

const failing = (code) => () => {
  throw Object.assign(new Error(code), { code });
};
const system = (platform, probes = {}) => ({
  platform,
  procStat: failing('ENOENT'),
  ps: failing('EPERM'),
  signal: failing('EPERM'),
  ...probes,
});
const STARTED = 'Mon Jan  5 10:00:00 2026';
const RECORDED = { pid: 4242, started: STARTED, seenAt: Date.now() };
const judged = (identity, probes) => ({
  isAlive: isAlive(identity, probes),
  isSwept: hasEnded(identity.pid, pidNamespace(), probes),
  mayBeKilled: mayLeadGroup(identity, probes),
});
const LEFT_ALONE = { isAlive: true, isSwept: false, mayBeKilled: false };

test('a process that cannot be looked at is alive, and is left alone', () => {
  for (const platform of ['darwin', 'linux', 'win32']) {
    for (const probes of [{}, { signal() {} }, { ps: () => '', procStat: failing('EACCES') }]) {
      assert.deepEqual(judged(RECORDED, system(platform, probes)), LEFT_ALONE, platform);
    }
  }
});

test('a process is dead where the system says that there is none', () => {
  for (const platform of ['darwin', 'linux', 'win32']) {
    const { isAlive, isSwept } = judged(RECORDED, system(platform, { signal: failing('ESRCH') }));
    assert.deepEqual([isAlive, isSwept], [false, true], platform);
  }
  assert.equal(isAlive(RECORDED, system('darwin', { ps: () => `Z+ ${STARTED}\n` })), false);
});

test('a start time tells a reused pid', () => {
  const showing = (time) => system('darwin', { ps: () => `Ss   ${time}\n` });
  assert.deepEqual(judged(RECORDED, showing(STARTED)), { ...LEFT_ALONE, mayBeKilled: true });
  assert.deepEqual(judged(RECORDED, showing('Tue Jan  6')), { ...LEFT_ALONE, isAlive: false });
});

test('an identity that was recorded in a sandbox lives as long as its pid', () => {
  const identity = identify(4242, system('darwin'));
  assert.equal(identity.started, undefined);
  assert.deepEqual(judged(identity, system('darwin', { ps: () => `S ${STARTED}` })), LEFT_ALONE);
  assert.equal(isAlive(identity, system('darwin', { signal: failing('ESRCH') })), false);
  assert.equal(isAlive({ pid: process.pid, seenAt: 0 }), true);
});

test('a process in another container is alive while it keeps saying so, and is never killed', () => {
  const noSuchPid = system('linux', { signal: failing('ESRCH') });
  const elsewhere = { ...RECORDED, namespace: 'another' };
  assert.deepEqual(
    [isAlive(elsewhere, noSuchPid), mayLeadGroup(elsewhere, noSuchPid)],
    [true, false],
  );
  assert.equal(isAlive({ ...elsewhere, seenAt: Date.now() - 3_600_000 }, noSuchPid), false);
  assert.equal(isAlive({ ...elsewhere, namespace: pidNamespace() }, noSuchPid), false);
});
