import type { FastifyReply } from 'fastify';

/** Calls `listener` once, when the reply has been sent or the caller has left. */
export function whenOver({ raw, request }: FastifyReply, listener: () => void): void {
  if (raw.socket) return void raw.once('close', listener);
  // The reply to a pipelined request has no socket until its turn, and Node does not tell it if that never comes.
  const { socket } = request.raw;
  const end = (): void => {
    socket.off('close', end);
    raw.off('close', end);
    listener();
  };
  socket.setMaxListeners(0).on('close', end);
  raw.on('close', end);
}

/** Whether nobody is left to read the reply. */
export function hasLeft({ request }: FastifyReply): boolean {
  return request.raw.socket.destroyed;
}
