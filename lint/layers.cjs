// The rules for imports inside src/. They cover subfolders, types and `import()` alike.

/** The folders, top first. A folder may import only from the rows below its own. */
const LAYERS = [
  ['cli'],
  ['mcp', 'http', 'setup', 'ci', 'page'],
  ['attention'],
  ['hooks', 'jobs', 'pre-commit'],
  ['api'],
  ['hosts', 'grade', 'dispatch', 'render'],
  ['rules'],
  ['owners', 'observe', 'checks'],
  ['store', 'settings', 'report', 'artifact'],
  ['git'],
  ['ecosystems'],
  ['system', 'text'],
  ['contract'],
];

const inside = (folders) => `^src/(${folders.join('|')})/`;

const downward = LAYERS.flatMap((row, depth) =>
  row.map((folder) => ({
    name: `${folder}-imports-downward`,
    from: { path: inside([folder]) },
    to: { path: '^src/', pathNot: inside([folder, ...LAYERS.slice(depth + 1).flat()]) },
  })),
);

const rules = [
  ...downward,
  { name: 'no-circle', from: {}, to: { circular: true } },
  {
    name: 'folder-has-a-layer',
    from: { pathNot: [inside(LAYERS.flat()), '^src/index\\.ts$'] },
    to: {},
  },
  {
    name: 'hosts-only-through-the-registry',
    // `returnslip lint` checks one host's files, and no other bundle should carry its rules.
    from: { pathNot: ['^src/hosts/(registry\\.ts$|[^/]+/)', '^src/cli/commands/lint\\.ts$'] },
    to: { path: '^src/hosts/[^/]+/' },
  },
  {
    name: 'rules-and-owners-are-pure',
    from: { path: inside(['rules', 'owners']) },
    to: { dependencyTypes: ['core'] },
  },
];

module.exports = {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
};
