// Follows `make` and `just` into their recipes.
import { posix } from 'node:path';
import { groupBy } from '../../text/group.ts';
import { tokensOf } from '../../text/tokens.ts';
import { type ProjectFiles, type Trail, valuesAfter } from '../trail.ts';

export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
const USUAL_FILES = new Map([
  ['make', MAKEFILES],
  ['just', ['justfile', 'Justfile']],
]);
/** `targets: prerequisites`, and the indented lines of the recipe below. */
const RULE = /^([\w$][^:=\n]*?) *:(?!=)(.*)((?:\r?\n(?:[ \t].*)?)*)/gm;
const ASSIGNMENT = /^(?:export |override )?(\w+) *[:?+!]*= *(.*)/gm;
/** make's `include` and `-include`, and just's `import`. */
const INCLUDE = /^ *(?:[-s]?include|import\??) +([^#=:]+)(?:#.*)?$/;

export async function followMake(words: string[], start: string, trail: Trail): Promise<void> {
  const [program = '', ...args] = words;
  const usual = USUAL_FILES.get(posix.basename(program));
  if (!usual) return;
  const [given = '.'] = valuesAfter(args, ['-C', '--directory']);
  const named = valuesAfter(args, ['-f', '--file', '--makefile', '--justfile']);
  const folder = posix.join(start, given);
  const targets = args.filter(
    (word) => !/^-|=|^\d+$/.test(word) && ![given, ...named].includes(word),
  );

  for (const name of named.length ? named : usual) {
    const recipesIn = async (project: ProjectFiles): Promise<string[]> =>
      recipesOf(await readWithIncludes(posix.join(folder, name), folder, project), targets);
    trail.dependOn(async (project) => tokensOf((await recipesIn(project)).join('\n'), 'hashes'));
    for (const recipe of await recipesIn(trail)) {
      // make itself takes off a line's `@` or `-`, and turns `$$` into `$`.
      await trail.follow(recipe.replace(/^[ \t]*[@+-]+|\$(\$)/gm, '$1'), folder);
    }
  }
}

/** A makefile's text, with the text of each included file in place of the line that names it. */
async function readWithIncludes(
  makefile: string,
  folder: string,
  project: ProjectFiles,
): Promise<string> {
  const lines: string[] = [];
  const seen = new Set<string>();
  const include = async (file: string): Promise<void> => {
    if (seen.has(file)) return;
    seen.add(file);
    for (const line of (await project.read(file)).replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
      lines.push(line);
      const names = INCLUDE.exec(line)?.[1];
      if (!names) continue;
      const expanded = expanderFor(lines.join('\n'))(names).replace(/\$\(wildcard (.*?)\)/g, '$1');
      for (const name of expanded.match(/[^\s'"]+/g) ?? []) {
        const path = posix.join(folder, name.replace(/^\$[({]CURDIR[)}]/, '.'));
        for (const each of path.includes('*') ? await project.list(path) : [path]) {
          await include(each);
        }
      }
    }
  };
  await include(makefile);
  return lines.join('\n');
}

/** Fills in a makefile's variables. One that is assigned twice gets both values. */
function expanderFor(makefile: string): (text: string) => string {
  const assignments = groupBy(makefile.matchAll(ASSIGNMENT), ([, name]) => name!);
  const expand = (text: string, depth = 0): string =>
    text.replace(/\$[({](\w+)[)}]/g, (reference, name: string) => {
      if (name === 'MAKE') return 'make';
      const assigned = assignments.get(name)?.map(([, , value]) => value);
      return assigned && depth <= 3 ? expand(assigned.join(' '), depth + 1) : reference;
    });
  return expand;
}

/** The recipes of some targets and their prerequisites. With no target named, the first is meant. */
function recipesOf(makefile: string, named: string[]): string[] {
  const expand = expanderFor(makefile);
  const rules = [...makefile.matchAll(RULE)].map(([, names = '', needs = '', recipe = '']) => ({
    names: expand(names).split(/\s+/),
    needs: expand(needs.replace(/#.*/, '')).match(/\S+/g) ?? [],
    recipe,
  }));
  const targets = new Set(named.length ? named : rules[0]?.names);
  // An exported variable affects every recipe.
  const recipes: string[] = makefile.match(/^export .*/gm) ?? [];
  for (const target of targets) {
    for (const { needs, recipe } of rules.filter(({ names }) => names.includes(target))) {
      for (const need of needs) targets.add(need);
      recipes.push(expand(recipe));
    }
  }
  return recipes;
}
