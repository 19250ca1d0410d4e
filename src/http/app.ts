// The routes. Each is one call to the library.
import type { HttpBindings } from '@hono/node-server';
import { Hono, type HonoRequest } from 'hono';
import { Cursor, Detail, ListLimit, WaitSeconds } from '../contract/job-query.ts';
import { LIMITS } from '../contract/limits.ts';
import { cancelJob, getJob, listJobs, submitJob, type GetOptions } from '../jobs/api.ts';
import { readChoices } from '../jobs/choices.ts';
import { EXTENSION } from './extension.ts';
import { requireToken, ownSiteOnly } from './guard.ts';
import { boundedBody, jobRequestIn, queryOf } from './input.ts';
import { failure, failureFor, reply } from './reply.ts';

type App = Hono<{ Bindings: HttpBindings }>;

const wait_seconds = WaitSeconds;
const detailQuery = queryOf({ detail: Detail });
const listQuery = queryOf({ limit: ListLimit, detail: Detail });
const jobQuery = queryOf({ detail: Detail, wait_seconds });
const contractQuery = queryOf({ wait_seconds });
// The cursor has one name on the command line and another over MCP, and either will do.
const eventsQuery = queryOf({ after: Cursor, after_sequence: Cursor, wait_seconds });

/** When `stopping` aborts, a caller that is waiting gets the job as it stands. */
export function createApp(token: string, stopping: AbortSignal): App {
  const app: App = new Hono({ strict: false });
  app.use(ownSiteOnly, requireToken(token), boundedBody);
  app.onError(failureFor);

  const signalOf = ({ raw }: HonoRequest): AbortSignal => AbortSignal.any([stopping, raw.signal]);
  const view = async (request: HonoRequest<'/:id'>, options: GetOptions): Promise<Response> =>
    reply(await getJob(request.param('id'), { ...options, signal: signalOf(request) }));

  app.get('/jobs', async ({ req }) => reply(await listJobs(listQuery(req))));
  app.post('/jobs', async ({ env, req }) => {
    const options = { ...detailQuery(req), confined: true };
    const job = await submitJob(await jobRequestIn(env.incoming), options);
    return reply(job, 201, { location: `/jobs/${job.job_id}` });
  });
  app.get('/jobs/:id', ({ req }) => {
    const { detail, wait_seconds } = jobQuery(req);
    return view(req, { detail, waitSeconds: wait_seconds });
  });
  app.get('/jobs/:id/contract', ({ req }) =>
    view(req, { waitSeconds: contractQuery(req).wait_seconds }),
  );
  app.get('/jobs/:id/events', ({ req }) => {
    const { after_sequence = 0, after = after_sequence, wait_seconds } = eventsQuery(req);
    return view(req, { after, waitSeconds: wait_seconds });
  });
  app.post('/jobs/:id/cancel', async ({ req }) => {
    const wait = { waitSeconds: LIMITS.waitSeconds, signal: signalOf(req) };
    return reply(await cancelJob(req.param('id'), { ...detailQuery(req), ...wait }));
  });
  app.get('/profiles', async () => reply({ profiles: (await readChoices()).profiles }));
  app.get('/workspaces', async () => reply({ workspaces: (await readChoices()).workspaces }));
  app.get('/extension', () => reply(EXTENSION));

  refuseOtherRequests(app);
  return app;
}

/** Answers 405 for a known path with another method, and 404 for any other path. */
function refuseOtherRequests(app: App): void {
  const routes = app.routes.filter(({ method }) => method !== 'ALL');
  const paths = [...new Set(routes.map(({ path }) => path))];
  for (const path of paths) {
    const allow = routes.flatMap((route) => (route.path === path ? route.method : [])).join(', ');
    app.all(path, () => failure(405, `${path} takes ${allow}.`, { allow }));
  }
  app.notFound(() => failure(404, `there is no such route. They are ${paths.join(', ')}.`));
}
