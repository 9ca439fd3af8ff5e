import type { Duplex } from 'node:stream';

/** A short text that says what the bytes are, and the bytes. */
export interface Frame {
  readonly head: string;
  readonly body: Uint8Array;
  /** What the sender says of itself, beside any one task. */
  readonly status?: string;
}

/** On the wire a frame starts with the lengths of its head, its body and its status. */
const LENGTHS = 12;

/** Frames over a socket. The two ends take turns, so no chunk holds parts of two. */
export class Channel {
  private chunks: Buffer[] = [];
  private received = 0;

  constructor(
    private readonly socket: Duplex,
    private readonly onFrame: (frame: Frame) => void,
  ) {
    socket.on('data', (chunk) => this.receive(chunk));
  }

  send({ head, body, status = '' }: Frame): void {
    const headLength = Buffer.byteLength(head);
    const bytes = Buffer.allocUnsafe(LENGTHS + headLength + body.length + status.length);
    bytes.writeUInt32LE(headLength, 0);
    bytes.writeUInt32LE(body.length, 4);
    bytes.writeUInt32LE(status.length, 8);
    bytes.write(head, LENGTHS);
    bytes.set(body, LENGTHS + headLength);
    bytes.write(status, bytes.length - status.length, 'latin1');
    this.socket.write(bytes);
  }

  private receive(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.received += chunk.length;
    if (this.received < LENGTHS) return;
    if (this.chunks[0].length < LENGTHS) this.chunks = [Buffer.concat(this.chunks)];
    const [first] = this.chunks;
    const headEnd = LENGTHS + first.readUInt32LE(0);
    const bodyEnd = headEnd + first.readUInt32LE(4);
    if (this.received < bodyEnd + first.readUInt32LE(8)) return;
    const bytes = this.chunks.length === 1 ? first : Buffer.concat(this.chunks);
    this.chunks = [];
    this.received = 0;
    this.onFrame({
      head: bytes.toString('utf8', LENGTHS, headEnd),
      body: bytes.subarray(headEnd, bodyEnd),
      status: bodyEnd < bytes.length ? bytes.toString('latin1', bodyEnd) : undefined,
    });
  }
}
