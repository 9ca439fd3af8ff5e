import { type ConnectOpts, Socket, type SocketConstructorOpts } from 'node:net';
import type { Duplex } from 'node:stream';
import { lengthOf, type Pieces } from './pieces.js';

/** A short text that says what the bytes are, and the bytes. */
export interface Frame {
  readonly head: string;
  readonly body: Pieces;
  /** What the sender says of itself, beside any one task. */
  readonly status?: string;
}

/** On the wire a frame starts with the lengths of its head, its status and its body, which follow in that order. */
const LENGTHS = 12;
const LARGEST_READ = 64 * 1024;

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

  /** Reads the descriptor without Node's stream, which takes a share of every small request's time. */
  static open(fd: number, onFrame: (frame: Frame) => void, onClose = (): void => {}): Channel {
    const buffer = Buffer.allocUnsafeSlow(LARGEST_READ);
    const callback = (length: number): boolean => {
      const chunk = Buffer.allocUnsafe(length);
      buffer.copy(chunk, 0, 0, length);
      channel.receive(chunk);
      return true;
    };
    const options: SocketConstructorOpts & ConnectOpts = { fd, onread: { buffer, callback } };
    const channel = new Channel(new Socket(options).on('close', onClose), onFrame);
    return channel;
  }

  send({ head, body, status = '' }: Frame): void {
    const headLength = Buffer.byteLength(head);
    const start = Buffer.allocUnsafe(LENGTHS + headLength + status.length);
    start.writeUInt32LE(headLength, 0);
    start.writeUInt32LE(status.length, 4);
    start.writeUInt32LE(lengthOf(body), 8);
    start.write(head, LENGTHS);
    start.write(status, LENGTHS + headLength, 'latin1');
    this.socket.cork();
    this.socket.write(start);
    for (const piece of body) this.socket.write(piece);
    this.socket.uncork();
  }

  private receive(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.received += chunk.length;
    if (this.received < LENGTHS) return;
    if (this.chunks[0].length < LENGTHS) this.chunks = [Buffer.concat(this.chunks)];
    const headEnd = LENGTHS + this.chunks[0].readUInt32LE(0);
    const statusEnd = headEnd + this.chunks[0].readUInt32LE(4);
    if (this.received < statusEnd + this.chunks[0].readUInt32LE(8)) return;
    while (this.chunks[0].length < statusEnd)
      this.chunks.splice(0, 2, Buffer.concat(this.chunks.slice(0, 2)));
    const body = this.chunks;
    const start = body[0];
    body[0] = start.subarray(statusEnd);
    this.chunks = [];
    this.received = 0;
    this.onFrame({
      head: start.toString('utf8', LENGTHS, headEnd),
      body,
      status: statusEnd > headEnd ? start.toString('latin1', headEnd, statusEnd) : undefined,
    });
  }
}
