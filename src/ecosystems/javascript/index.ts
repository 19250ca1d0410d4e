import type { Ecosystem } from '../ecosystem.ts';
import { lendNodeModules, nodePackages } from './packages.ts';
import { tools } from './tools.ts';

export const javascript: Ecosystem = {
  sources: [...['.js', '.cjs', '.mjs', '.jsx', '.ts', '.cts', '.mts', '.tsx'], '.vue', '.svelte'],
  settings:
    /^(?:package\.json|[jt]sconfig.*\.json|deno\.jsonc?|(?:turbo|nx|lerna)\.json|pnpm-workspace\.yaml|bunfig\.toml|\.(?:npm|yarn|babel|swc)rc.*|.+\.config\.[cm]?[jt]s)$/,
  tools,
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

  async isolate(checkout) {
    if (!checkout.hasSetup) await lendNodeModules(checkout);
    return {};
  },
};
