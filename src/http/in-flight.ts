import { Transform } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { Fault } from '../base/fault.js';
import { whenOver } from './exchange.js';

/** Bytes. A body up to this size costs no more than its connection, so large uploads never crowd it out. */
const SMALL_BODY = 64 * 1024;

/**
 * Holds the bodies of all requests under way to `limit` bytes, and refuses a request that would pass it with
 * `overloaded`. Bytes count as they arrive, so that a caller cannot take room by only announcing them.
 */
export function boundBodies(app: FastifyInstance, limit: number): { readonly bytes: number } {
  const held = { bytes: 0 };
  const full = (): Fault => new Fault('overloaded', 'too many large bodies are under way');

  app.addHook('preParsing', (request, reply, payload, done) => {
    const length = Number(request.headers['content-length'] ?? 0);
    if (length <= SMALL_BODY && !request.headers['transfer-encoding']) return done();
    const { bodyLimit, config } = request.routeOptions;
    // Fastify refuses a body that is too large by itself, and a webhook's is not kept.
    if (length > bodyLimit || config.webhook) return done();
    if (held.bytes > 0 && held.bytes + length > limit) return done(full());

    let own = 0;
    const release = (): void => {
      held.bytes -= own;
      own = 0;
      // The rest is read and dropped, since many callers read no reply before they have sent all.
      payload.unpipe(counter).resume();
    };
    const counter = new Transform({
      transform(chunk: Buffer, _encoding, next) {
        own += chunk.length;
        held.bytes += chunk.length;
        if (held.bytes <= limit || held.bytes === own || own <= SMALL_BODY) return next(null, chunk);
        release();
        next(full());
      },
    });
    whenOver(reply, () => {
      release();
      counter.destroy();
    });
    done(null, payload.pipe(counter.on('error', () => {})));
  });
  return held;
}
