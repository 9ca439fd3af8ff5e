import { checkSize } from '../base/limits.js';
import { bytesOf, isAscii, notText } from './bytes.js';

/** The text of a render. One action may print the start of a character, and the next one its end. */
export class Output {
  private text = '';
  private decoder: InstanceType<typeof TextDecoder> | undefined;
  /** Whether the decoder may hold the start of a character. */
  private open = false;

  /** Both writers return the text that they added. */
  writeText(text: string): string {
    return this.open ? this.writeBytes(bytesOf(text)) : this.add(text);
  }

  writeBytes(bytes: string): string {
    if (bytes === '' || (!this.open && isAscii(bytes))) return this.add(bytes);
    this.open = bytes.charCodeAt(bytes.length - 1) >= 0x80;
    return this.add(this.decode(Buffer.from(bytes, 'latin1')));
  }

  finish(): string {
    if (this.open) this.decode();
    return this.text;
  }

  private add(text: string): string {
    this.text += text;
    checkSize(this.text.length);
    return text;
  }

  private decode(data?: Buffer): string {
    this.decoder ??= new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
    try {
      return this.decoder.decode(data, { stream: data !== undefined });
    } catch {
      throw notText();
    }
  }
}
