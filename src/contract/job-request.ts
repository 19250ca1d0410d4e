import { Type, type Static } from 'typebox';
import { ALLOWANCES, DEMANDS } from './brief.ts';
import { HOST_NAMES } from './host-traces.ts';
import { Closed, Name, Names, Seconds } from './shapes.ts';

const SHORT = { minLength: 1, maxLength: 200 };
const Short = Type.String(SHORT);
const Role = Type.Enum(['worker', 'reviewer']);
const File = Type.String({ minLength: 1, maxLength: 500 });
const MOST_FILES = { maxItems: 50 };

// A model reads these descriptions, as the arguments of the MCP tools.
export const JobRequest = Closed({
  schema_version: Type.Optional(Type.Integer({ enum: [1] })),
  objective: Type.String({
    minLength: 1,
    maxLength: 100_000,
    description: 'The whole task. The agent sees nothing of your conversation',
  }),
  job_id: Type.Optional(Type.String({ ...SHORT, description: 'Yours, echoed as client_job_id' })),
  role: Type.Optional(Role),
  profile: Type.Optional(Type.String({ ...SHORT, description: 'A profile from the config' })),
  review: Type.Optional(Type.Boolean({ description: 'Have a second agent review the change' })),
  workspace: Type.Optional(
    Closed({
      repo_root: Type.Optional(Name),
      branch: Type.Optional(Type.String({ ...SHORT, description: 'The base. Default HEAD' })),
      worktree: Type.Optional(
        Type.Enum(['auto', 'existing', 'none'], {
          description: 'Default auto: a clone of the base, without uncommitted changes',
        }),
      ),
    }),
  ),
  workspace_id: Type.Optional(
    Type.String({ ...SHORT, description: 'A workspace from the config' }),
  ),
  context_refs: Type.Optional(
    Type.Array(File, { ...MOST_FILES, description: 'Files to open first' }),
  ),
  constraints: Type.Optional(
    Closed({
      timeout_seconds: Type.Optional(Seconds),
      allow_fallback: Type.Optional(Type.Boolean()),
      ...DEMANDS,
      ...ALLOWANCES,
      allow: Type.Optional(Type.Array(Name, { description: 'Globs that it may change' })),
      forbid: Type.Optional(Names),
    }),
  ),
});
export type JobRequest = Static<typeof JobRequest>;

const Models = Type.Array(Short, { maxItems: 8 });

export const JobSettings = Closed({
  engine: Type.Optional(
    Type.Union([Type.Enum(HOST_NAMES), Closed({ command: Type.Array(Name, { minItems: 1 }) })]),
  ),
  models: Type.Optional(Models),
  queue: Type.Optional(Type.Boolean({ description: 'A job waits for a workspace, in order' })),
  max_parallel: Type.Optional(Type.Integer({ minimum: 1, maximum: 64 })),
});

export const Profile = Closed({
  role: Type.Optional(Role),
  models: Type.Optional(Models),
  isolation: Type.Optional(Type.Enum(['worktree', 'none'])),
  timeout_seconds: Type.Optional(Seconds),
  fallback: Type.Optional(Type.Boolean()),
  review_strictness: Type.Optional(Type.Enum(['standard', 'strict'])),
  allowed_tools: Type.Optional(Names),
});
export type Profile = Static<typeof Profile>;

export const WorkspaceContext = Closed({
  repo_root: Type.Optional(Name),
  default_branch: Type.Optional(Short),
  instruction_files: Type.Optional(Type.Array(File, MOST_FILES)),
});
export type WorkspaceContext = Static<typeof WorkspaceContext>;
