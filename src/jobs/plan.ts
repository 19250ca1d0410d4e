// Turns a request into a plan. Its constraints outrank its profile, which outranks the defaults.
import path from 'node:path';
import type { Brief } from '../contract/brief.ts';
import type { Config } from '../contract/config.ts';
import { ReturnslipError } from '../contract/errors.ts';
import { globsOf } from '../contract/fence.ts';
import type { JobRequest, Profile } from '../contract/job-request.ts';
import { isJobRequest } from '../contract/job-validators.ts';
import { LIMITS } from '../contract/limits.ts';
import type { Repository } from '../git/repository.ts';
import { refuseStrayGlobs, validated } from '../settings/document.ts';
import { realPath } from '../system/paths.ts';
import { suggest } from '../text/suggest.ts';
import { profilesOf, workspacesOf } from './choices.ts';

export type Role = NonNullable<JobRequest['role']>;

interface RoleSettings {
  /** In the order to try them. `null` is the engine's own default. */
  models: (string | null)[];
  seconds: number;
  tools?: string[];
}

/** Frozen at submission, so that the runner depends on nothing that may change. */
export interface Plan {
  request: JobRequest;
  config: Config;
  role: Role;
  /** How each role's agent is run. */
  castings: Record<Role, RoleSettings>;
  /** The reviewer is given the strict criteria too. */
  strict: boolean;
  brief: Brief;
  /** The folder that the job is for, as an absolute path. */
  source: string;
  branch?: string;
  worktree: 'auto' | 'existing' | 'none';
  /** Files for the agent to open itself. */
  references: string[];
}

const SOURCE = { code: 'request', name: 'the request' } as const;

export function planJob(given: unknown, here: Repository, config: Config): Plan {
  const request = validated(given, isJobRequest, SOURCE);
  const { constraints = {}, workspace = {}, workspace_id: contextName } = request;
  if (!request.objective.trim()) throw fault('has an empty objective. Say what is to be done.');
  for (const [key, value] of Object.entries(workspace)) {
    if (value?.includes('\0')) throw fault(`has a NUL character in workspace.${key}.`);
  }
  const { timeout_seconds, allow_fallback, ...brief } = constraints;
  refuseStrayGlobs(globsOf(brief), SOURCE);

  const profiles = profilesOf(config);
  const profile = pick(
    profiles,
    request.profile ?? `${request.role ?? 'worker'}-default`,
    'profile',
  );
  const role = request.role ?? profile.role ?? 'worker';
  if (profile.role && profile.role !== role) {
    throw fault(`has the role ${role}, but its profile is a ${profile.role}'s. Change one.`);
  }
  const context =
    contextName === undefined
      ? undefined
      : pick(workspacesOf(config, here), contextName, 'workspace_id');

  const settingsOf = (chosen: Profile): RoleSettings => {
    const models = chosen.models ?? config.jobs?.models ?? [];
    const mayFallBack = allow_fallback ?? chosen.fallback ?? true;
    return {
      models: models.length ? models.slice(0, mayFallBack ? undefined : 1) : [null],
      seconds: timeout_seconds ?? chosen.timeout_seconds ?? LIMITS.engineSeconds,
      tools: chosen.allowed_tools,
    };
  };
  const reviewer = role === 'reviewer' ? profile : profiles['reviewer-default']!;
  return {
    request,
    config,
    role,
    castings: { worker: settingsOf(profile), reviewer: settingsOf(reviewer) },
    strict: (profile.review_strictness ?? reviewer.review_strictness) === 'strict',
    brief,
    source: realPath(path.resolve(here.root, workspace.repo_root ?? context?.repo_root ?? '.')),
    branch: workspace.branch ?? context?.default_branch,
    worktree: workspace.worktree ?? (profile.isolation === 'none' ? 'none' : 'auto'),
    references: [...(context?.instruction_files ?? []), ...(request.context_refs ?? [])],
  };
}

function pick<Value>(all: Record<string, Value>, name: string, field: string): Value {
  if (Object.hasOwn(all, name)) return all[name]!;
  const names = Object.keys(all);
  const fix = names.length ? suggest(name, names) : 'Define it there.';
  throw fault(`names the ${field} ${name}, which the config lacks. ${fix}`);
}

function fault(problem: string): ReturnslipError {
  return new ReturnslipError('request', `the request ${problem}`);
}
