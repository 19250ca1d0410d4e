// The variables that may lead to the user's data. Passing one lets old code at that data, and
// withholding it sends old code to its default, so the config has to say which is safe.
import type { Config } from '../../contract/config.ts';
import { HOST_SETTINGS, HOST_VARIABLE_PREFIXES } from '../../contract/host-traces.ts';
import type { FreshCheckout } from '../../ecosystems/ecosystem.ts';
import { ECOSYSTEMS } from '../../ecosystems/index.ts';
import { mainCheckout, type Repository } from '../../git/repository.ts';
import { git, GitError, records } from '../../git/run.ts';
import { escapeRegExp } from '../../text/safe-text.ts';
import { configuredChecks } from '../select.ts';
import { dotenvVariables } from './dotenv-files.ts';

const SET_BY_SYSTEM = [
  '_ PATH HOME PWD OLDPWD SHELL BASH BASH_ENV ENV ZDOTDIR ZSH* FPATH HISTFILE MAIL HOSTNAME NAME',
  'TMPDIR TMP TEMP TMPPREFIX XDG_* DBUS_* DISPLAY WAYLAND_DISPLAY XAUTHORITY SESSION_MANAGER',
  'SSH_AUTH_SOCK SSH_TTY SSH_CLIENT SSH_CONNECTION SSH_ASKPASS GPG_* GNUPGHOME SUDO_* TMUX* TERM*',
  'EDITOR VISUAL PAGER BROWSER LESS* MANPATH INFOPATH TZ TZDIR LOCALE_ARCHIVE WSL* container',
  'HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY FTP_PROXY SSL_CERT_* *_CA_BUNDLE *_CA_CERTS',
  'LD_* DYLD_* LIBRARY_PATH CPATH PKG_CONFIG* CC CXX AR MAKE CMAKE_* CCACHE_* SDKROOT DEVELOPER_DIR',
  'HOMEBREW_* NIX_* ASDF_* MISE_* DIRENV_* DOTNET_* NUGET_* COMPOSER_* HF_HOME GIT_* DOCKER_*',
  'USERPROFILE APPDATA LOCALAPPDATA PROGRAM* COMMONPROGRAM* SYSTEMROOT WINDIR COMSPEC PSMODULEPATH',
  'ALLUSERSPROFILE PUBLIC ONEDRIVE* VSCODE_* KUBERNETES_SERVICE_* KUBERNETES_PORT*',
];
const SET_BY_HOST = [
  ...HOST_VARIABLE_PREFIXES.map((prefix) => `${prefix}*`),
  ...HOST_SETTINGS,
  'OTEL_* RETURNSLIP_*',
];
const SET_BY_CI = [
  'GITHUB_* RUNNER_* ACTIONS_* AGENT_TOOLSDIRECTORY BUILDKITE_* CIRCLE_* TRAVIS_* BITBUCKET_*',
  'JENKINS_* WORKSPACE WORKSPACE_TMP BUILD_URL JOB_URL CI_PROJECT_* CI_SERVER_* CI_API_* CI_JOB_*',
  'CI_PIPELINE_* CI_REGISTRY* CI_REPOSITORY_* CI_BUILDS_* CI_PAGES_* CI_MERGE_REQUEST_*',
];

/** Whether the system, the host, CI or a toolchain sets a variable. Windows varies their case. */
export const isAmbient = nameMatcher(
  [
    ...[SET_BY_SYSTEM, SET_BY_HOST, SET_BY_CI].flat().flatMap((names) => names.split(' ')),
    ...ECOSYSTEMS.flatMap(({ environment = [] }) => environment),
  ],
  'i',
);

/** Database clients and frameworks read these by themselves, so no file of the project names them. */
const isReadByTools = nameMatcher([
  ...['PGHOST', 'PGHOSTADDR', 'PGDATA', 'PGSERVICEFILE', 'MYSQL_HOST', 'MYSQL_UNIX_PORT'],
  ...['SPRING_*', 'QUARKUS_*', 'FLYWAY_*', 'LIQUIBASE_*', 'GOOSE_*', 'CELERY_*'],
  ...['AWS_ENDPOINT_URL*', 'ConnectionStrings__*'],
]);

/** These libraries read a variable by themselves, so naming one counts as naming the variable. */
const READ_BY_LIBRARY = new Map([
  [
    'DATABASE_URL',
    'activerecord sqlx diesel dj_database_url django-environ node-pg-migrate dbmate',
  ],
  ['REDIS_URL', 'sidekiq resque actioncable'],
]);

/** As `/var/db`, `~/db`, `C:\db`, `\\server\db` and `$HOME/db`. */
const PATH_VALUE = /^(?:~?\/.|[a-z]:[\\/]|\\\\|\$\{?HOME\b)/i;
const ADDRESS_VALUE = new RegExp(
  [
    // `postgres://db/shop`, `jdbc:h2:shop` and `sqlite:shop.db`.
    String.raw`[a-z][\w+.-]*://|^(?:jdbc|odbc|file|sqlite\d?|unix):`,
    // A host and its port, a bare IP address, and Go's `user@tcp(host)`.
    String.raw`^[\w.-]*[a-z][\w.-]*:\d{2,5}(?:$|[/,])|^(?:localhost|\d+(?:\.\d+){3})(?:$|[:/,])|@(?:tcp|unix)\(`,
    // The connection strings of libpq, PDO and ADO.NET.
    String.raw`(?:^|[;: ])(?:host|server|data source|dbname|endpoint) *=`,
  ].join('|'),
  'i',
);
/** Under such a name, a single word such as `db` is an address too. */
const ADDRESS_NAME = /(?:HOST|HOSTNAME|ADDR|ADDRESS|SERVER|ENDPOINT|BROKER)S?$/i;

/** The names of the risky variables that neither `fresh.env` nor `fresh.pass_env` covers. */
export async function uncoveredVariables(
  repository: Repository,
  config: Config,
  { source = repository, base = null }: { source?: Repository; base?: string | null } = {},
): Promise<string[]> {
  const fromFiles = await dotenvVariables([source.root, mainCheckout(source)]);
  const suspects = [...Object.entries(process.env), ...fromFiles]
    .filter(([name, value = '']) => isAddressOrPath(name, value) && !isAmbient(name))
    .map(([name]) => name)
    .filter((name) => !isPassed(name, config) && config.fresh?.env?.[name] === undefined);
  const names = [...new Set(suspects)].sort();
  const wordsFor = (name: string): string[] => [
    name,
    // pydantic's settings read `SHOP_DB_URL` into a field `shop_db_url`.
    ...(name.includes('_') ? [name.toLowerCase()] : []),
    ...(READ_BY_LIBRARY.get(name)?.split(' ') ?? []),
  ];

  const commands = configuredChecks(config).flatMap(({ run, subset }) => [run, subset]);
  const words = new Set([
    ...([config.setup, ...commands].join(' ').match(/\w+/g) ?? []),
    ...(await wordsInProject(repository.root, names.flatMap(wordsFor), base)),
  ]);
  return names.filter(
    (name) => isReadByTools(name) || wordsFor(name).some((word) => words.has(word)),
  );
}

/**
 * The variables that the config sets in a checkout: `pass_env`'s values from `.env` files, and
 * `env`.
 */
export async function variablesFor(
  { lenders, isAsked }: FreshCheckout,
  config: Config,
): Promise<NodeJS.ProcessEnv> {
  const fromFiles = config.fresh?.pass_env?.length ? await dotenvVariables(lenders) : [];
  const passed = fromFiles.filter(([name]) => isPassed(name, config) && !(name in process.env));
  return { ...Object.fromEntries(passed.reverse()), ...(!isAsked && config.fresh?.env) };
}

/** Whether `fresh.pass_env` covers a variable. */
export function isPassed(name: string, { fresh }: Config): boolean {
  return nameMatcher(fresh?.pass_env ?? [])(name);
}

function isAddressOrPath(name: string, value: string): boolean {
  const isHost = ADDRESS_NAME.test(name) && /^(?!true$|false$)[a-z][\w.-]*$/i.test(value);
  return isHost || PATH_VALUE.test(value) || ADDRESS_VALUE.test(value);
}

/** The given words that occur in the project's files, as they are now or were at the baseline. */
async function wordsInProject(
  root: string,
  words: string[],
  baseCommit: string | null,
): Promise<string[]> {
  if (!words.length) return [];
  const flags = ['-I', '-h', '-o', '-w', '-F', '--no-line-number', '--no-column', '--no-color'];
  const search = (...where: string[]): Promise<string[]> =>
    git(root, ['grep', ...flags, ...words.flatMap((word) => ['-e', word]), ...where]).then(
      (output) => records(output, '\n'),
      // With no match, git fails and prints nothing. After a real failure, any word may be there.
      (error: unknown) => (error instanceof GitError && !error.stderr ? [] : words),
    );
  const found = await Promise.all([
    search('--no-recurse-submodules', '--untracked'),
    baseCommit ? search('--recurse-submodules', baseCommit, '--') : [],
  ]);
  return found.flat();
}

function nameMatcher(patterns: string[], flags = ''): (name: string) => boolean {
  const sources = patterns.map((pattern) => pattern.split('*').map(escapeRegExp).join('.*'));
  const pattern = new RegExp(`^(?:${sources.join('|')})$`, flags);
  return (name) => name !== '' && pattern.test(name);
}
