// make and just, which run the tools of any language.
import type { Ecosystem } from '../ecosystem.ts';

export const make: Ecosystem = {
  settings: /^(?:(?:GNUm|[Mm])akefile(?:\..+)?|.+\.(?:mk|make?)|[Jj]ustfile)$/,
};
