import { Type, type Static } from 'typebox';
import { Closed, Name, Names, Seconds } from './shapes.ts';

const Role = Type.Enum(['worker', 'reviewer']);
const Short = Type.String({ minLength: 1, maxLength: 200 });
const Paths = Type.Array(Type.String({ minLength: 1, maxLength: 500 }), { maxItems: 50 });

export const JobRequest = Closed({
  objective: Type.String({ minLength: 1, maxLength: 100_000 }),
  job_id: Type.Optional(Short),
  role: Type.Optional(Role),
  profile: Type.Optional(Short),
  review: Type.Optional(Type.Boolean()),
  workspace: Type.Optional(
    Closed({
      repo_root: Type.Optional(Name),
      branch: Type.Optional(Short),
      worktree: Type.Optional(Type.Enum(['auto', 'existing', 'none'])),
    }),
  ),
  workspace_id: Type.Optional(Short),
  context_refs: Type.Optional(Paths),
  constraints: Type.Optional(
    Closed({
      timeout_seconds: Type.Optional(Seconds),
      allow_fallback: Type.Optional(Type.Boolean()),
      allow_no_changes: Type.Optional(Type.Boolean()),
      allow: Type.Optional(Names),
      forbid: Type.Optional(Names),
    }),
  ),
});
export type JobRequest = Static<typeof JobRequest>;

const Models = Type.Array(Short, { maxItems: 8 });

export const JobSettings = Closed({
  engine: Type.Optional(
    Type.Union([Type.Enum(['claude']), Closed({ command: Type.Array(Name, { minItems: 1 }) })]),
  ),
  models: Type.Optional(Models),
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
  instruction_files: Type.Optional(Paths),
});
