import { failedLine } from './batch-line.js';
import { fanOut } from './fan-out.js';
import type { Pieces } from './pool/pieces.js';
import type { Body } from './request.js';
import type { Service } from './service.js';
import { allowForFleet } from './v8-flags.js';

/**
 * Checks a batch, and gives its NDJSON in the order of its minions. All lines come from one revision.
 * A bad batch is thrown as a Fault before any line.
 */
export async function batch(
  service: Service,
  body: Body,
  mayReadPillar: boolean,
  signal?: AbortSignal,
): Promise<AsyncIterable<Pieces>> {
  const isAbandoned = (): boolean => signal?.aborted === true;
  const {
    route,
    request,
    minions: given,
    target,
    want,
  } = await service.runner.run('planBatch', body, isAbandoned);
  const ref = await service.roots.current(want);
  const minions =
    target === undefined
      ? given
      : await service.runner.run('targeted', { ref, mayReadPillar, target, request });
  const chunks = fanOut(
    service.runner,
    'renderMinion',
    { route, request, ref, mayReadPillar },
    minions,
    signal,
  );
  return (async function* () {
    const release = service.roots.hold(ref);
    const endFleet = allowForFleet();
    try {
      for await (const chunk of chunks) {
        yield chunk.flatMap((one) => ('fault' in one ? failedLine(one.item.id, one.fault) : one.output));
      }
    } finally {
      endFleet();
      release();
    }
  })();
}
