import type { RunControl } from '../checks/run.ts';
import type { HookAnswer, HookEvent } from '../contract/host.ts';
import type { NamedHost } from '../hosts/registry.ts';

/** An event, with the host that sent it. `control` aborts shortly before the host ends the hook. */
export type Hook<Kind extends HookEvent['kind'] = HookEvent['kind']> = Extract<
  HookEvent,
  { kind: Kind }
> & { host: NamedHost; control: RunControl };

export type Handler<Kind extends HookEvent['kind']> = (
  hook: Hook<Kind>,
) => Promise<HookAnswer | undefined>;
