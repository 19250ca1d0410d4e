// make and just, which run the tools of any language.
import type { Ecosystem } from '../ecosystem.ts';
import { followMake, MAKEFILES } from './makefile.ts';

export const make: Ecosystem = {
  settings: /^(?:(?:GNUm|[Mm])akefile(?:\..+)?|.+\.(?:mk|make?)|[Jj]ustfile)$/,
  followTask: followMake,
  proposer: {
    knows: ['make'],
    manifests: [],
    needsNoManifest: true,
    isLastResort: true,
    checksOf(project) {
      const makefile = project.textOfAll(MAKEFILES);
      const target = ['test', 'check'].find((name) =>
        new RegExp(`^${name} *:(?!=)`, 'm').test(makefile),
      );
      return target ? [{ name: target, run: `make ${target}` }] : [];
    },
  },
};
