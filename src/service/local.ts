/** The same work with no server and no render processes, for the command line. */
import { setImmediate } from 'node:timers/promises';
import type { Config } from '../config/load.js';
import { deepCopy } from '../python/copy.js';
import type { Dict } from '../python/dict.js';
import type { Log } from '../roots/source.js';
import { type Outcome, perform, type Route } from '../salt/perform.js';
import { Host, setupOf } from './host.js';
import { checkRequest, wantOf } from './request.js';
import type { Item, Runner, Shared } from './runner.js';
import { Service } from './service.js';
import { type Input, type Output, runTask, type TaskName } from './tasks.js';

export class LocalRunner implements Runner {
  readonly size = 1;

  constructor(readonly host: Host) {}

  async run<N extends TaskName>(name: N, input: Input<N>): Promise<Output<N>> {
    return runTask(name, input, this.host);
  }

  async runSome<N extends TaskName>(
    name: N,
    shared: Shared<N>,
    items: readonly Item<N>[],
  ): Promise<Output<N>[]> {
    // Lets a progress bar draw, and a signal be heard.
    await setImmediate();
    return [await this.run(name, { ...shared, item: items[0] } as unknown as Input<N>)];
  }

  async close(): Promise<void> {}
}

export async function openLocal(config: Config, log?: Log): Promise<Service<LocalRunner>> {
  return Service.open(config, new LocalRunner(new Host(await setupOf(config))), log);
}

/** Checks `request` as the server does, and performs it. A bad request or revision is thrown as a Fault. */
export async function performLocally(
  service: Service<LocalRunner>,
  route: Route,
  request: Dict,
): Promise<Outcome> {
  const { host } = service.runner;
  checkRequest(route, request, host);
  const ref = await service.roots.current(wantOf(request));
  return perform(route, () => deepCopy(request) as Dict, host.site(ref, true));
}
