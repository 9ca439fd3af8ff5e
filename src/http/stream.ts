import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyReply } from 'fastify';
import { lengthOf, type Pieces } from '../service/pool/pieces.js';
import { whenOver } from './exchange.js';

/**
 * Sends each of `chunks` once the one before has gone out, so that one buffer serves them all. A buffer for each
 * would make V8 collect its whole heap every few megabytes. A failure before the first chunk is thrown.
 */
export async function sendChunks(reply: FastifyReply, chunks: AsyncIterable<Pieces>): Promise<void> {
  const { raw } = reply;
  let buffer = Buffer.alloc(0);
  let isOver = false;
  let goOn = (): void => {};
  whenOver(reply, () => {
    isOver = true;
    goOn();
  });
  const begin = (): void => {
    if (!reply.sent) reply.hijack().raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders);
  };
  try {
    for await (const pieces of chunks) {
      if (isOver) break;
      begin();
      const length = lengthOf(pieces);
      if (length > buffer.length) buffer = Buffer.allocUnsafeSlow(2 * length);
      let at = 0;
      for (const piece of pieces) {
        buffer.set(piece, at);
        at += piece.length;
      }
      await new Promise<void>((resolve) => {
        goOn = resolve;
        raw.write(buffer.subarray(0, length), () => resolve());
      });
    }
    begin();
    raw.end();
  } catch (error) {
    if (!reply.sent) throw error;
    reply.log.error({ err: error }, 'a streamed reply failed');
    raw.destroy();
  }
}
