import { Type, type Static } from 'typebox';
import { JobSettings, Profile, WorkspaceContext } from './job-request.ts';
import { Closed, Name, Names, Seconds } from './shapes.ts';

const Check = Closed({
  run: Type.String({ minLength: 1, description: 'A shell command. Exit 0 is a pass' }),
  subset: Type.Optional(
    Type.String({ minLength: 1, description: 'The same for only the test files in {files}' }),
  ),
  tests: Type.Optional(
    Type.Array(Name, { description: 'Its test files, fixtures and helpers, as globs' }),
  ),
  shell: Type.Optional(
    Type.Enum(['sh', 'cmd'], { description: 'On Windows. Default: by the syntax of the command' }),
  ),
  cwd: Type.Optional(Name),
  paths: Type.Optional(Type.Array(Name, { description: 'Run only if one of these changed' })),
  timeout_seconds: Type.Optional(Seconds),
  junit: Type.Optional(Type.String({ minLength: 1, description: 'The JUnit XML that it writes' })),
  coverage: Type.Optional(
    Type.String({
      minLength: 1,
      description: 'The lcov, Cobertura, JaCoCo or Go profile that it writes',
    }),
  ),
  min_coverage: Type.Optional(
    Type.Number({
      minimum: 0,
      maximum: 100,
      description: 'The percentage of the changed lines that must run',
    }),
  ),
  retries: Type.Optional(
    Type.Integer({
      minimum: 0,
      maximum: 10,
      description: 'More tries after a failure. Default: 1',
    }),
  ),
  allow_failing_baseline: Type.Optional(
    Type.Boolean({ description: 'A run passes if its tests all failed alike at the baseline' }),
  ),
  reuse: Type.Optional(Type.Boolean({ description: 'A pass may be used again. Default: true' })),
  fresh: Type.Optional(
    Type.Boolean({ description: 'It may run unasked in a fresh checkout. Default: true' }),
  ),
});
export type Check = Static<typeof Check>;

const Counter = Type.Object(
  { glob: Type.Optional(Name), run: Type.Optional(Name) },
  { additionalProperties: false, minProperties: 1, maxProperties: 1 },
);
export type Counter = Static<typeof Counter>;

/** For the runs in a fresh checkout that nobody asked for, such as the baseline's. */
const Fresh = Closed({
  env: Type.Optional(
    Type.Record(Type.String(), Type.String(), { description: 'Set in such runs only' }),
  ),
  pass_env: Type.Optional(
    Type.Array(Name, { description: 'Variables that are safe as they are. * is any text' }),
  ),
  carry: Type.Optional(Type.Array(Name, { description: 'Ignored files that are copied in' })),
});

export const Config = Closed({
  version: Type.Optional(Type.Integer({ enum: [1] })),
  checks: Type.Optional(Type.Record(Type.String(), Type.Union([Name, Check]))),
  setup: Type.Optional(Name),
  fresh: Type.Optional(Fresh),
  forbid: Type.Optional(Names),
  generated: Type.Optional(Names),
  keep_ignored: Type.Optional(
    Type.Boolean({ description: 'Copy small ignored files, for restore. Default: true' }),
  ),
  counters: Type.Optional(Type.Record(Type.String(), Counter)),
  agents: Type.Optional(Names),
  receipts: Type.Optional(
    Type.Enum(['facts', 'checks', 'off'], {
      description: 'For agents with no report. Default: facts',
    }),
  ),
  notify: Type.Optional(
    Type.Enum(['all', 'problems', 'off'], { description: 'What the person is told. Default: all' }),
  ),
  main_agent: Type.Optional(
    Type.Boolean({
      description: "Check each of the main agent's turns. Default: true, unless receipts is off",
    }),
  ),
  statements: Type.Optional(
    Type.Boolean({
      description: "Check what an agent's prose says of tests, files and commits. Default: true",
    }),
  ),
  expire_days: Type.Optional(Type.Number({ minimum: 0 })),
  structure: Type.Optional(Type.Enum(['strict', 'lenient'])),
  jobs: Type.Optional(JobSettings),
  profiles: Type.Optional(Type.Record(Type.String(), Profile)),
  workspaces: Type.Optional(Type.Record(Type.String(), WorkspaceContext)),
});
export type Config = Static<typeof Config>;
