import { codeUnits } from '../text/code-units.js';
import type { Written } from '../values/joined.js';
import { BACKSLASH, QUOTE, SPACE } from './characters.js';

/** For each UTF-16 unit: whether it stands for itself, else the letter of its short escape, else 0. */
const VERBATIM = 1;
const ESCAPES = new Uint8Array(0x10000).fill(VERBATIM, SPACE, 0x80);
for (const char of '"\\\n\r\t') ESCAPES[char.charCodeAt(0)] = JSON.stringify(char).charCodeAt(2);

/** Below this, a call out of JavaScript costs more than a look at each character. */
const SHORT_TEXT = 48;
const FIRST_SIZE = 64 * 1024;
const LARGEST_KEPT = 2 * 1024 * 1024;

/** Shorter kept bytes are quicker to copy than to send as a piece of their own. */
const SHORTEST_SHARED = 2048;

let spare: Buffer | undefined;

/** JSON text as it is written, in UTF-8. Joining strings instead would take a second pass to flatten them. */
export class JsonBytes {
  private length = 0;
  /** How many more bytes than UTF-16 units there are. */
  private surplus = 0;
  private bytes = spare ?? Buffer.allocUnsafeSlow(FIRST_SIZE);
  /** Kept bytes that were not copied, each with the place in `bytes` where it belongs. */
  private readonly shared: [at: number, bytes: Uint8Array][] = [];
  private sharedLength = 0;

  /** With `inPieces` it must end by `finishPieces`. */
  constructor(private readonly inPieces = false) {
    spare = undefined;
  }

  /** The length of the text so far, as the size limits count it. */
  get size(): number {
    return this.length + this.sharedLength - this.surplus;
  }

  /** One ASCII character. */
  mark(code: number): void {
    this.reserve(1)[this.length++] = code;
  }

  /** Text as it is, such as a number. */
  raw(text: string): void {
    const bytes = this.reserve(text.length);
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code > 0x7f) {
        this.encoded(text);
        return;
      }
      bytes[this.length + i] = code;
    }
    this.length += text.length;
  }

  /** A string as `JSON.stringify` writes it. */
  quoted(text: string): void {
    if (text.length >= SHORT_TEXT || !this.plainText(text)) this.escapedText(text);
  }

  repeat({ bytes, surplus }: Written): void {
    this.surplus += surplus;
    if (this.inPieces && bytes.length >= SHORTEST_SHARED) {
      this.shared.push([this.length, bytes]);
      this.sharedLength += bytes.length;
      return;
    }
    this.reserve(bytes.length).set(bytes, this.length);
    this.length += bytes.length;
  }

  /** Each of these four ends the writing. This one's bytes share no memory with Node's pool, so they can be kept long. */
  finishKept(): Written {
    this.release();
    return { bytes: new Uint8Array(this.bytes.subarray(0, this.length)), surplus: this.surplus };
  }

  finish(): Buffer {
    const bytes = this.bytes.subarray(0, this.length);
    return this.release() ? Buffer.from(bytes) : bytes;
  }

  /** Long kept bytes stand there as they are, so that a receiver of many replies can be sent them once. */
  finishPieces(): Uint8Array[] {
    const own = this.finish();
    const pieces: Uint8Array[] = [];
    let start = 0;
    for (const [at, bytes] of this.shared) {
      pieces.push(own.subarray(start, at), bytes);
      start = at;
    }
    pieces.push(own.subarray(start));
    return pieces;
  }

  finishText(): string {
    this.release();
    return this.bytes.toString('utf8', 0, this.length);
  }

  /** Leaves the buffer to the next writer, unless it is too large to keep. */
  private release(): boolean {
    if (this.bytes.length <= LARGEST_KEPT) spare = this.bytes;
    return spare === this.bytes;
  }

  private plainText(text: string): boolean {
    const bytes = this.reserve(text.length + 2);
    let at = this.length;
    bytes[at++] = QUOTE;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (ESCAPES[code] !== VERBATIM) return false;
      bytes[at++] = code;
    }
    bytes[at++] = QUOTE;
    this.length = at;
    return true;
  }

  private escapedText(text: string): void {
    const bytes = this.reserve(2 * text.length + 2);
    const units = codeUnits(text);
    let at = this.length;
    bytes[at++] = QUOTE;
    for (let i = 0, count = text.length; i < count; i++) {
      const code = units[i];
      const letter = ESCAPES[code];
      if (letter === VERBATIM) bytes[at++] = code;
      else if (letter === 0) {
        this.encoded(JSON.stringify(text));
        return;
      } else {
        bytes[at++] = BACKSLASH;
        bytes[at++] = letter;
      }
    }
    bytes[at++] = QUOTE;
    this.length = at;
  }

  private encoded(text: string): void {
    const count = this.reserve(Buffer.byteLength(text)).write(text, this.length);
    this.length += count;
    this.surplus += count - text.length;
  }

  private reserve(count: number): Buffer {
    if (this.length + count > this.bytes.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(2 * this.bytes.length, this.length + count));
      this.bytes.copy(larger, 0, 0, this.length);
      this.bytes = larger;
    }
    return this.bytes;
  }
}
