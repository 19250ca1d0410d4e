const KIB = 1024;
const MIB = 1024 * KIB;
export const DAY_MS = 86_400_000;

/** The limits that several parts share. docs/limits.md lists these and the rest. */
export const LIMITS = {
  /** A return, brief, config or job request. */
  inputBytes: 256 * KIB,
  yamlTokens: 60_000,
  yamlDepth: 32,
  bullets: 5,
  /** How often, in one leg, an agent is sent back to mend its report. */
  mendings: 2,
  /** A larger file is tracked by size and time, and its content is not kept. */
  keptFileBytes: 16 * MIB,
  /** Ignored files that a baseline watches: in all, and in one ignored folder. */
  ignoredFiles: 1000,
  ignoredFilesInFolder: 250,
  /** The copies that a baseline keeps of ignored files: of one, and of all. */
  ignoredCopyBytes: MIB,
  ignoredCopiesBytes: 16 * MIB,
  /** A page shows so many files of one dispatch's work, of at most this size. */
  pageFiles: 50,
  pageFileBytes: MIB,
  /** The files that are looked at in a folder of tool output that `forbid` names. */
  forbiddenIgnoredFiles: 100_000,
  /** A longer row of a transcript is passed over. */
  transcriptRowBytes: 8 * MIB,
  /** A discovery index or sidecar. */
  artifactBytes: 4 * MIB,
  junitBytes: 32 * MIB,
  coverageBytes: 1024 * MIB,
  /** Of one check's run. More are counted, but not named. */
  namedTests: 200_000,
  namedFailures: 10_000,
  /** With more ignored files and folders than this, dependencies included, no pass is reused. */
  ignoredFilesForReuse: 200_000,
  checkSeconds: 300,
  /** For all that one hook does. Under the timeout in hooks.json, so that it can say what happened. */
  hookSeconds: 570,
  /** One run of a job's agent. */
  engineSeconds: 1800,
  /** One call over MCP or HTTP waits no longer. MCP clients time out near 60 s. */
  waitSeconds: 50,
  /** After this long with no sign of life, a dispatch no longer counts as sharing the tree. */
  abandonedAfterHours: 2,
  expireDays: 14,
  /** Of the records that hooks make, and the content that is kept for them. The oldest go first. */
  storeBytes: 256 * MIB,
  /** Of the packages and builds that wait for the next checkout, in all projects together. */
  warmBytes: 8 * 1024 * MIB,
  warmDays: 14,
  keptTurns: 200,
  /** A prompt waits no longer for a turn's baseline. After two that were too slow, none is tried. */
  baselineSeconds: 2,
  slowBaselinePauseMinutes: 30,
  /** So much of the person's prompt is kept with a turn. */
  promptCharacters: 20_000,
  /** The host replaces longer hook output, above 10,000 characters, with a file path. */
  verdictCharacters: 7000,
  receiptCharacters: 1500,
} as const;
