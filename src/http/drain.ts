import type { Socket } from 'node:net';
import type { FastifyInstance } from 'fastify';

// Both in milliseconds.
const SWEEP = 50;
/** For a caller that has just connected to send its request. */
const GRACE = 500;

/**
 * Gives the function that closes `app`. Requests get up to `time` milliseconds to finish. A connection with no
 * request gets none, although Node counts it as busy if it has never sent one.
 */
export function drainer(app: FastifyInstance, time: number): () => Promise<void> {
  const sockets = new Set<Socket>();
  app.server.on('connection', (socket: Socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
  });
  return async () => {
    const began = performance.now();
    const sweep = setInterval(() => {
      const waited = performance.now() - began;
      app.server.closeIdleConnections();
      if (waited >= time || (waited >= GRACE && app.traffic.underWay === 0))
        for (const socket of sockets) socket.destroy();
    }, SWEEP);
    await app.close();
    clearInterval(sweep);
  };
}
