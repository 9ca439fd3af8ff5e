import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { LogOutput } from '../service/log-output.js';
import type { Pool } from '../service/pool/pool.js';
import type { Service } from '../service/service.js';

const LATENCY_BUCKETS = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10, 60];

/** Gauges of prom-client's with a counter's suffix, which promtool rejects. Each is the sum of one without it. */
const MISNAMED = ['handles', 'requests', 'resources'].map((kind) => `nodejs_active_${kind}_total`);

export interface Metrics {
  readonly registry: Registry;
  readonly latency: Histogram<'route' | 'status'>;
}

type Sample = [labels: Record<string, string>, value: number];

/** All but the latency are read from the service when Prometheus asks, and cost a request nothing. */
export function createMetrics(
  { cache, roots, runner }: Service<Pool>,
  log: LogOutput,
  bodies: { readonly bytes: number },
): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  for (const name of MISNAMED) registry.removeSingleMetric(name);

  function add(
    Kind: typeof Gauge | typeof Counter,
    name: string,
    help: string,
    labelNames: string[],
    read: () => Sample[],
  ): void {
    new Kind({
      name: `saltern_${name}`,
      help,
      labelNames,
      registers: [registry],
      collect(this: Gauge | Counter) {
        this.reset();
        for (const [labels, value] of read()) this.inc(labels, value);
      },
    });
  }
  const gauge = (name: string, help: string, read: () => number): void =>
    add(Gauge, name, help, [], () => [[{}, read()]]);
  const counter = (name: string, help: string, label: string, counts: Record<string, number>): void =>
    add(Counter, name, help, [label], () =>
      Object.entries(counts).map(([key, count]) => [{ [label]: key }, count]),
    );

  counter('cache_requests_total', 'Rendering requests, by what the result cache did.', 'result', cache.uses);
  gauge('cache_bytes', 'Size of the result cache.', () => cache.bytes);
  counter(
    'file_cache_requests_total',
    'Files and imports, by whether a kept result served.',
    'result',
    runner.fileCacheUses,
  );
  gauge(
    'file_cache_bytes',
    'Estimated size of the file caches of all render processes.',
    () => runner.fileCacheBytes,
  );
  gauge('body_bytes', 'Bytes that the large bodies of requests under way hold.', () => bodies.bytes);
  add(Counter, 'log_lines_dropped_total', 'Lines that the log could not take.', [], () => [
    [{}, log.dropped],
  ]);
  gauge('queue_length', 'Tasks that wait for a render process.', () => runner.waiting);
  gauge('workers', 'Render processes.', () => runner.size);
  gauge('workers_busy', 'Render processes that have a task.', () => runner.busy);
  counter('worker_restarts_total', 'Render processes that were replaced.', 'cause', runner.restarts);
  add(Gauge, 'root_age_seconds', 'Time since a root was last read with success.', ['root'], () =>
    roots
      .status()
      .mounts.flatMap(({ name, age }): Sample[] => (age === undefined ? [] : [[{ root: name }, age]])),
  );
  add(Gauge, 'root_up', 'Whether the last reading of a root went well.', ['root'], () =>
    roots.status().mounts.map(({ name, error }) => [{ root: name }, error ? 0 : 1]),
  );
  add(Counter, 'damaged_packs_total', 'Files of the cache folder that had to be rebuilt.', [], () => [
    [{}, roots.status().losses],
  ]);
  add(Gauge, 'revision_info', 'The revision that is served.', ['revision'], () => [
    [{ revision: roots.status().revision }, 1],
  ]);

  const latency = new Histogram({
    name: 'saltern_request_duration_seconds',
    help: "Time from a request's headers to the end of its reply.",
    labelNames: ['route', 'status'],
    buckets: LATENCY_BUCKETS,
    registers: [registry],
  });
  return { registry, latency };
}
