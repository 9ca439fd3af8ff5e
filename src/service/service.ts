/**
 * The service layer.
 *
 *   Service   the roots, the result cache and a Runner, in the server's process
 *   Runner    runs tasks: Pool does so in render processes
 *   task      a synchronous function that parses, renders and encodes (tasks.ts)
 *
 * The server handles requests and replies as bytes, and never renders.
 */
import type { Config } from '../config/load.js';
import { ownFiles } from '../config/own-files.js';
import { Roots, type SnapshotRef } from '../roots/roots.js';
import type { Log } from '../roots/source.js';
import type { Call, Rendered } from './render-task.js';
import { cacheKey, ResultCache, type Served } from './result-cache.js';
import type { IsAbandoned, Runner } from './runner.js';

export class Service<R extends Runner = Runner> {
  readonly cache: ResultCache;

  /** Takes `runner` over, and closes it if the roots cannot be opened, or `signal` aborts first. */
  static async open<R extends Runner>(
    config: Config,
    runner: R,
    log?: Log,
    signal?: AbortSignal,
  ): Promise<Service<R>> {
    const { cache_dir: cacheDir, 'limits.file': maxFileSize } = config.settings;
    try {
      return new Service(
        config,
        await Roots.open(config.roots, { cacheDir, maxFileSize, log, signal, ownFiles: ownFiles(config) }),
        runner,
      );
    } catch (error) {
      await runner.close();
      throw error;
    }
  }

  private constructor(
    readonly config: Config,
    readonly roots: Roots,
    readonly runner: R,
  ) {
    this.cache = new ResultCache(config.settings.cache_size);
  }

  /** Most failures are replies. It throws a Fault for an unknown revision, a full queue or a killed render. */
  async render(call: Call, isAbandoned: IsAbandoned = () => false): Promise<Served> {
    const latest = await this.roots.current();
    return this.cache.serve(cacheKey(latest.revision, call), isAbandoned, (byAll) =>
      this.renderAfresh(call, latest, byAll),
    );
  }

  async close(): Promise<void> {
    await Promise.all([this.runner.close(), this.roots.close()]);
  }

  private async renderAfresh(call: Call, latest: SnapshotRef, isAbandoned: IsAbandoned): Promise<Rendered> {
    const first = await this.runner.run('render', { call, ref: latest, chosen: false }, isAbandoned);
    if ('status' in first) return first;
    const ref = await this.roots.current({ ...first, revision: first.revision ?? latest.revision });
    const reply = (await this.runner.run('render', { call, ref, chosen: true }, isAbandoned)) as Rendered;
    // A commit that is missing now may be fetched later, with no change of revision.
    return reply.status === 404 && reply.reuse === 'store' ? { ...reply, reuse: 'share' } : reply;
  }
}
