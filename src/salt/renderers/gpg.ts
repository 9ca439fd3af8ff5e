/** `salt.renderers.gpg`: each PGP message in the text, or in the data's values, gives way to its plaintext. */

import { isUtf8 } from 'node:buffer';
import { Fault, type Place, unsupported } from '../../base/fault.js';
import { checkSize, spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { type Segment, SourceMap } from '../../jinja/runtime/source-map.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { decode, rstrip } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Bytes, Unknown } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import { Data, type Renderer, type Text } from '../context/renderer.js';
import { Faults, itemPlace, placeOf } from '../files/faults.js';
import { ciphertextsIn, isMounted, standInFor } from './ciphertexts.js';

/** The call that stands for a ciphertext that we cannot or may not decrypt. */
export const GPG_CALL = 'renderer.gpg';

export const gpg: Renderer = {
  name: 'gpg',
  takes: ['gpg_data'],
  run(input, job, context) {
    const decrypter = new Decrypter(context, job.secret);
    const output =
      input instanceof Data
        ? new Data(decrypter.value(input.value))
        : { ...decrypter.text(input), isString: true };
    decrypter.faults.throwIfAny();
    return output;
  },
};

export class Decrypter {
  /** It goes on after a fault, so that one reply names every ciphertext that needs an answer. */
  readonly faults = new Faults();

  /** Keys are used only `forPillar`, and only on what the mounted pillar's own files hold. */
  constructor(
    private readonly context: RenderContext,
    private readonly forPillar: boolean,
  ) {}

  /** Changes a dict or list in place. Keys stay as they are. */
  value(value: Value, place?: Place): Value {
    spend(1);
    if (value instanceof Dict) {
      value.each((item, key) => {
        const plain = this.value(item, placeOf(value, key));
        if (plain !== item) value.adopt(value, key, plain);
      });
    } else if (Array.isArray(value)) {
      for (const [i, item] of value.entries()) value[i] = this.value(item, itemPlace(value, i) ?? place);
    } else if (typeof value === 'string') return this.scalar(value, place);
    else if (value instanceof Bytes && isUtf8(value.data)) return this.scalar(value.data.toString(), place);
    return value;
  }

  /** The lines around each plaintext keep their places. */
  text(input: Text): Text {
    const { text: source, map } = input;
    const segments: Segment[] = [];
    let [text, from] = ['', 0];
    const copyUpTo = (to: number): void => {
      if (map && from < to) segments.push(...map.slice(from, to, text.length - from));
      text += source.slice(from, to);
    };
    for (const { index, ciphertext } of ciphertextsIn(source)) {
      copyUpTo(index);
      const place = map?.placeAt(index);
      const plain = decode(this.plaintext(ciphertext, place));
      // Text that `value` marks as an expression's has one place as a whole.
      if (place) segments.push({ start: text.length, end: text.length + plain.length, place, value: null });
      text += plain;
      checkSize(text.length);
      from = index + ciphertext.length;
    }
    if (from === 0) return input;
    copyUpTo(source.length);
    text = rstrip(text, '\n');
    return { text, map: map && new SourceMap(text, segments) };
  }

  private scalar(source: string, place: Place | undefined): Value {
    const parts: Buffer[] = [];
    let from = 0;
    for (const { index, ciphertext } of ciphertextsIn(source)) {
      parts.push(Buffer.from(source.slice(from, index)), this.plaintext(ciphertext, place));
      from = index + ciphertext.length;
    }
    if (from === 0) return source;
    const whole = Buffer.concat([...parts, Buffer.from(source.slice(from))]);
    checkSize(whole.length);
    const bytes = whole.subarray(0, whole.findLastIndex((byte) => byte !== 0x0a) + 1);
    return isUtf8(bytes) ? bytes.toString() : new Bytes(bytes);
  }

  private plaintext(written: string, place: Place | undefined): Buffer {
    const ciphertext = written.replaceAll('\\n', '\n');
    const { context } = this;
    try {
      const running = { saltenv: context.saltenv, place: () => place };
      return context.journal.within(running, () => this.decrypt(ciphertext));
    } catch (error) {
      if (error instanceof Fault) error.place ??= place;
      this.faults.add(error);
      return Buffer.from(Unknown.text);
    }
  }

  private decrypt(ciphertext: string): Buffer {
    const { context } = this;
    const { keyring } = context.site;
    if (!keyring || !this.forPillar) return this.ask(ciphertext);
    // The outcome depends on all the pillar's files, which no cache of one file follows.
    context.effect('stateful');
    if (this.isAnswered(ciphertext) || !isMounted(context, ciphertext)) return this.ask(ciphertext);
    const outcome = keyring(ciphertext);
    if ('plaintext' in outcome) return this.secret(outcome.plaintext);
    if ('trouble' in outcome) {
      context.effect();
      throw unsupported(say`a PGP message cannot be decrypted: ${outcome.trouble}`);
    }
    if (!truthy(context.opts.get('gpg_decrypt_must_succeed') ?? true)) {
      context.warn('not_decrypted', say`a PGP message cannot be decrypted, and stays as it is`);
      return Buffer.from(ciphertext);
    }
    if (outcome.failure === 'other key') return this.ask(ciphertext);
    throw new Fault(
      'runtime',
      say`a PGP message cannot be decrypted: it is damaged, or its plaintext is empty`,
    );
  }

  private ask(ciphertext: string): Buffer {
    const { context } = this;
    if (context.unseals && !this.isAnswered(ciphertext))
      return this.sealed(ciphertext, standInFor(ciphertext));
    const answer = context.ask(GPG_CALL, [ciphertext]);
    if (answer instanceof Unknown) return this.sealed(ciphertext, Unknown.text);
    return this.secret(answer instanceof Bytes ? answer.data : Buffer.from(str(answer)));
  }

  private sealed(ciphertext: string, instead: string): Buffer {
    this.context.journal.sealed.push(ciphertext);
    return Buffer.from(instead);
  }

  private isAnswered(ciphertext: string): boolean {
    return this.context.answers.find(GPG_CALL, [ciphertext], undefined) !== undefined;
  }

  private secret(plaintext: Buffer): Buffer {
    this.context.secret(rstrip(plaintext.toString(), '\n'));
    return plaintext;
  }
}
