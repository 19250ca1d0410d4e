// Deno's sources and tests are JavaScript's. Only its runner, its settings and its tasks differ.
import type { Ecosystem } from '../ecosystem.ts';
import { proposer } from './propose.ts';
import { denoTest } from './reader.ts';

export const deno: Ecosystem = {
  readers: [denoTest],
  proposer,
};
