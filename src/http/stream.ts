import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyReply } from 'fastify';
import { cutEvery, type Pieces } from '../service/pool/pieces.js';
import { whenOver } from './exchange.js';

const BUFFER_SIZE = 512 * 1024;

/**
 * Sends `chunks` through one buffer, which is filled again once it has gone out. A buffer for each chunk
 * would make V8 collect its whole heap every few megabytes. A failure before the first chunk is thrown.
 */
export async function sendChunks(reply: FastifyReply, chunks: AsyncIterable<Pieces>): Promise<void> {
  const { raw } = reply;
  const buffer = Buffer.allocUnsafeSlow(BUFFER_SIZE);
  let isOver = false;
  let goOn = (): void => {};
  whenOver(reply, () => {
    isOver = true;
    goOn();
  });
  const begin = (): void => {
    if (!reply.sent) reply.hijack().raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders);
  };
  const write = (pieces: Pieces): Promise<void> =>
    new Promise((resolve) => {
      if (isOver) return resolve();
      let length = 0;
      for (const piece of pieces) {
        buffer.set(piece, length);
        length += piece.length;
      }
      goOn = resolve;
      raw.write(buffer.subarray(0, length), () => resolve());
    });
  try {
    for await (const pieces of chunks) {
      if (isOver) break;
      begin();
      for (const part of cutEvery(pieces, BUFFER_SIZE)) await write(part);
    }
    begin();
    raw.end();
  } catch (error) {
    if (!reply.sent) throw error;
    reply.log.error({ err: error }, 'a streamed reply failed');
    raw.destroy();
  }
}
