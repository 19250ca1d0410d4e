import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { overlapsOf } from '../src/page/overlaps.ts';

test('the one pass finds the overlaps that comparing every pair does', () => {
  const span = fc
    .tuple(fc.nat(30), fc.integer({ min: 1, max: 12 }))
    .map(([from, length]) => ({ from, to: from + length }));
  fc.assert(
    fc.property(fc.array(span, { maxLength: 25 }), (spans) => {
      const overlaps = overlapsOf(spans);
      for (const one of spans) {
        const others = spans.filter(
          (each) => each !== one && each.from < one.to && one.from < each.to,
        );
        const { lane, count, some } = overlaps.get(one);
        assert.equal(count, others.length);
        assert.equal(new Set(some).size, Math.min(count, 3));
        assert.ok(some.every((other) => others.includes(other)));
        assert.ok(others.every((other) => overlaps.get(other).lane !== lane));
      }
    }),
  );
});
