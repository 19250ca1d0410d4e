import { existsSync } from 'node:fs';
import path from 'node:path';
import { textIfFile } from '../../system/files.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { JAVASCRIPT_ENDINGS } from './endings.ts';
import { LOCKFILES } from './manifest.ts';
import { lendNodeModules, nodePackages, updatedWithoutLock } from './packages.ts';
import { proposer } from './propose.ts';
import { bunTest } from './readers/bun.ts';
import { jest } from './readers/jest.ts';
import { mocha } from './readers/mocha.ts';
import { nodeSpec } from './readers/node-spec.ts';
import { playwright } from './readers/playwright.ts';
import { tap } from './readers/tap.ts';
import { vitest } from './readers/vitest.ts';
import { followScripts } from './scripts.ts';
import { workspaceSubset } from './subset.ts';
import { toRunEveryTask, withOwnCaches } from './task-caches.ts';
import { tests } from './tests.ts';
import { tools } from './tools.ts';
import { linksLeadElsewhere } from './workspaces.ts';

export const javascript: Ecosystem = {
  sources: [...JAVASCRIPT_ENDINGS, '.vue', '.svelte'],
  syntax: { kind: 'javascript', endings: [...JAVASCRIPT_ENDINGS, '.json', '.jsonc', '.json5'] },
  coverage: {
    // `interface A`, `type A =`, `import a from`, `export * from` and `'use client'`.
    declaration:
      /^(?:export (?:default )?)?(?:(?:declare|interface) \w|type \w+ *[=<])|^import [^(]|^export (?:type )?[*{]|^['"]use \w+['"];?$/,
    // Files of types, stories, and settings such as `.eslintrc.js` and `karma.conf.js`.
    unlisted:
      /\.d\.[cm]?ts$|\.stories\.\w+$|(?:^|\/)(?:\.[^/]+|[^/]+\.(?:conf|setup|workspace)\.\w+)$/,
    listsEveryLine: true,
  },
  // A comment such as `// @ts-ignore`, or a line such as `throw new Error('TODO')`.
  suppression:
    /\/[/*] *(@ts-(?:nocheck|ignore|expect-error)|(?:eslint|oxlint)-disable|biome-ignore|(?:istanbul|c8|v8) ignore)|\bthrow new (?:NotImplemented\w*|\w*Error\(['"`](?:TODO|[Nn]ot (?:yet )?implemented|[Uu]nimplemented))/,
  longString: /(?<!\\)`/g,
  output: {
    packages: ['node_modules', '.yarn/unplugged'],
    refilled: ['.next', '.output'],
    caches: [
      '.eslintcache',
      '.stylelintcache',
      'node_modules/.cache',
      'node_modules/.tmp',
      'node_modules/.vite',
      'node_modules/.vite-temp',
      'node_modules/.vitest',
    ],
    litter: ['node_modules', '.nyc_output'],
    otherFolders: [
      'bower_components',
      'jspm_packages',
      '.yarn',
      '.pnpm-store',
      'esm',
      'cjs',
      'es',
      'umd',
      'storybook-static',
      '.nuxt',
      '.svelte-kit',
      '.angular',
      '.astro',
      '.docusaurus',
      '.expo',
      '.vercel',
      '.netlify',
      '.serverless',
      '.turbo',
      '.nx',
      '.vite',
      'playwright-report',
    ],
    otherFiles: /\.(?:map|d\.ts|tsbuildinfo|tgz|min\.(?:js|css))$|^\.pnp\./,
    incremental: /\.tsbuildinfo$/,
    lockfiles: [...LOCKFILES, 'deno.lock'],
  },
  settings:
    /^(?:package\.json|[jt]sconfig.*\.json|deno\.jsonc?|(?:turbo|nx|lerna)\.json|pnpm-workspace\.yaml|bunfig\.toml|\.(?:npm|yarn|babel|swc)rc.*|.+\.config\.[cm]?[jt]s)$/,
  tools,
  wrappers: ['npx', 'bunx', 'cross-env', 'c8', 'nyc'],
  interpreter: { program: /^(?:node|tsx|ts-node|deno|bun)$/, scripts: JAVASCRIPT_ENDINGS },
  followTask: followScripts,
  readers: [tap, nodeSpec, jest, vitest, mocha, bunTest, playwright],
  tests,
  subset: workspaceSubset,
  proposer,
  listing: {
    // With one of these set, jest and vitest leave out the files that pass.
    silencers: ['CLAUDECODE', 'CLAUDE_CODE', 'AI_AGENT', 'CODEX_SANDBOX', 'CODEX_THREAD_ID'],
  },
  noReplay: ({ run, cwd }) => toRunEveryTask(run, cwd),
  environment: [
    ...['NODE', 'NODE_PATH', 'NODE_EXTRA_CA_CERTS', 'NODE_COMPILE_CACHE', 'NODE_V8_COVERAGE'],
    ...['npm_*', 'NPM_CONFIG_*', 'INIT_CWD', 'PROJECT_CWD', 'YARN_*', 'BERRY_*', 'PNPM_*'],
    ...['COREPACK_*', 'NVM_*', 'FNM_*', 'VOLTA_*', 'BUN_*', 'DENO_DIR', 'DENO_INSTALL*'],
    ...['TURBO_*', 'NX_*', 'ESBUILD_*', 'TSX_*', 'PLAYWRIGHT_BROWSERS_PATH', 'PUPPETEER_*'],
    ...['CYPRESS_CACHE_FOLDER', 'CHROME_BIN', 'CHROME_PATH'],
    // A bundler prints these into the pages that every visitor gets.
    ...['NEXT_PUBLIC_*', 'NUXT_PUBLIC_*', 'EXPO_PUBLIC_*', 'PUBLIC_*', 'VITE_*'],
    ...['REACT_APP_*', 'VUE_APP_*', 'GATSBY_*', 'STORYBOOK_*'],
  ],
  packages: nodePackages,
  unrecordedUpdates: updatedWithoutLock,

  async isolate(checkout) {
    if (!checkout.hasSetup) await lendNodeModules(checkout);
    return { env: withOwnCaches(checkout) };
  },

  ownCode: {
    async isLinkedElsewhere(root, git) {
      if (!existsSync(path.join(root, 'package.json'))) return false;
      return linksLeadElsewhere(root, await git.tracked(root, '**/package.json'));
    },
  },

  /** Node looks for a package in every folder above the tree too. */
  packagesOutside(root) {
    const folders: string[] = [];
    for (let folder = root; folder !== path.dirname(folder); folder = path.dirname(folder)) {
      folders.push(path.join(folder, '..', 'node_modules'));
    }
    return folders;
  },

  faultIn(command, folder) {
    const script = /^npm (?:run |(?=test\b))([\w:-]+)$/.exec(command)?.[1];
    const manifest = textIfFile(path.join(folder, 'package.json'));
    const isMissing = script && manifest && !manifest.includes(`"${script}"`);
    return isMissing ? `package.json has no script ${script}. Add it` : undefined;
  },
};
