/** Which values of a request are secret. */

import { isUtf8 } from 'node:buffer';
import type { MaskLevel } from '../../../base/mask-level.js';
import { Undefined } from '../../../jinja/undefined.js';
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import { toList } from '../../../semantics/operations/iterate.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { SetLike } from '../../../semantics/values/set.js';
import { Bytes, itemsOf, Unknown } from '../../../semantics/values/types.js';
import { textOrNothing } from '../../files/faults.js';
import { remembered } from '../../files/remembered.js';
import type { SourceFile } from '../../files/site.js';
import { DISTINCTIVE_LENGTH } from './forms.js';
import { PublicText } from './spelled.js';

/** Of Jinja. */
const TAG = /\{[{%](?:(?![}%]\}|\{[{%])[\s\S])*/g;
/** Anywhere in a key. */
const SECRET_PART = /passw|passphrase|secret|token|credential|private|privkey|keytab|keyring|webhook/i;
/** As one word of a key, or as the end of one, as in `db_pass`, `apiKey` and `bindpw`. */
const SECRET_WORD =
  /(pass|pw|pwd|keys?|psk)$|^(auth|authorization|bearer|cookie|community|creds?|dsn|hmac|jwt|licen[cs]e|otp|pem|pin|signature)$/i;
/** Under any key: a private key, a password's hash, or a URL with a password. */
const SECRET_VALUE = /PRIVATE KEY|^\$\w{1,8}\$\S+$|:\/\/[^\s/:@]*:[^\s/@]+@/;

/** Each minion's pillar has much the same keys. */
const looksSecret = remembered(
  (key) =>
    SECRET_PART.test(key) ||
    key.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).some((word) => SECRET_WORD.test(word)),
);

/** What came from one place. */
interface Part {
  /** Called only when there is something to mask, so that a sound render pays nothing. */
  read(): Value;
  /** Whether all of it is secret, whatever its keys are. */
  isWhollySecret(): boolean;
  /** The pillar file that gave it. */
  readonly file?: SourceFile;
}

export class Secrets {
  /** Whether any was decrypted or came from an external source. Nothing that is made for masking is then kept. */
  hasExternal = false;
  private readonly parts: Part[] = [];
  private isDisclosed: ((text: string) => boolean) | undefined;

  /** `listed` has the globs of `saltern.secrets`, for keys and files. */
  constructor(private readonly listed: readonly string[]) {}

  /** Grows with every addition. */
  get version(): number {
    return this.parts.length;
  }

  /** What was decrypted, or came from an external source. */
  addSecret(value: Value): void {
    this.hasExternal = true;
    this.parts.push({ read: () => value, isWhollySecret: () => true });
  }

  /** A pillar, or the data of one pillar file. */
  addPillar(read: () => Value, from?: { readonly file: SourceFile; readonly sls: string }): void {
    const isWhollySecret = (): boolean =>
      !!from && (this.isListed(from.file.path) || this.isListed(from.sls));
    this.parts.push({ read, isWhollySecret, file: from?.file });
  }

  /** For the values that a test gives itself. What is secret by its source stays so. Call it before anything is masked. */
  disclose(isDisclosed: (text: string) => boolean): void {
    this.isDisclosed = isDisclosed;
  }

  isListed(name: string): boolean {
    return this.listed.some((glob) => fnmatch(name, glob));
  }

  /** Whether the globs name a file, by its path or as an SLS. */
  listsFile(path: string): boolean {
    if (this.listed.length === 0) return false;
    return this.isListed(path) || this.isListed(path.replace(/(\/init)?\.sls$/, '').replaceAll('/', '.'));
  }

  /** All that `values` rests on, if that is only the data of kept pillar files. Else nothing. */
  sources(): unknown[] | undefined {
    if (this.hasExternal || this.isDisclosed) return undefined;
    const sources: unknown[] = [...this.listed];
    for (const { read, file, isWhollySecret } of this.parts) {
      const data = read();
      const lender = data instanceof Dict ? data.lender : undefined;
      if (!lender) return undefined;
      sources.push(lender, file?.hash, isWhollySecret());
    }
    return sources;
  }

  /** The values to hide, as they print. */
  values(level: MaskLevel): Set<string> {
    const found = new Set<string>();
    if (level === 'none') return found;
    for (const part of this.parts) this.collect(part.read(), level === 'all' || part.isWhollySecret(), found);
    if (level === 'secrets') this.collectComputed(found);
    if (!this.isDisclosed) return found;
    for (const text of found) if (this.isDisclosed(text)) found.delete(text);
    for (const part of this.parts) if (part.isWhollySecret()) this.collect(part.read(), true, found);
    return found;
  }

  /** Like `values`, for a finished `pillar`. A plain value that a later file replaced is not among them. */
  valuesWith(pillar: Value, level: MaskLevel): Set<string> {
    const found = new Set<string>();
    if (level === 'none') return found;
    for (const part of this.parts) if (part.isWhollySecret()) this.collect(part.read(), true, found);
    this.collect(pillar, level === 'all', found);
    if (level === 'secrets') this.collectComputed(found);
    return found;
  }

  /** A pillar file whose tags hold one of its secrets may have hashed that. So only what it spells out is open. */
  private collectComputed(found: Set<string>): void {
    for (const { read, file } of this.parts) {
      const source = file ? textOrNothing(file) : '';
      const code = (source.match(TAG) ?? []).join('\n');
      if (code === '') continue;
      const own = new Set<string>();
      this.collect(read(), false, own);
      if (![...own].some((secret) => secret.length >= DISTINCTIVE_LENGTH && code.includes(secret))) continue;
      const open = new PublicText(source);
      for (const value of textsIn(read())) if (!open.spellsLines(value)) found.add(value);
    }
  }

  private collect(top: Value, isWhollySecret: boolean, found: Set<string>): void {
    // By an alias, one mapping can stand both under a secret key and elsewhere.
    const [seenOpen, seenSecret] = [new Set<Value>(), new Set<Value>()];
    const visit = (value: Value, isSecret: boolean, path: string): void => {
      if (value === null || typeof value === 'boolean' || value instanceof Unknown) return;
      // An editor shows a template's own values, and this one fails when it is printed.
      if (value instanceof Undefined) return;
      const items = value instanceof SetLike ? toList(value) : itemsOf(value);
      if (!items && !(value instanceof Dict)) {
        for (const text of textsOf(value)) if (isSecret || SECRET_VALUE.test(text)) found.add(text);
        return;
      }
      const seen = isSecret ? seenSecret : seenOpen;
      if (seen.has(value)) return;
      seen.add(value);
      if (items) for (const item of items) visit(item, isSecret, path);
      else if (isSecret) (value as Dict).forReading().each((item) => visit(item, true, ''));
      else {
        (value as Dict).forReading().each((item, key) => {
          const name = str(key);
          visit(
            item,
            looksSecret(name) || this.isListed(name) || this.isListed(path + name),
            `${path}${name}:`,
          );
        });
      }
    };
    visit(top, isWhollySecret, '');
  }
}

/** Every value in `data`, as it prints. */
export function textsIn(data: Value): Set<string> {
  const all = new Secrets([]);
  all.addSecret(data);
  return all.values('all');
}

function textsOf(value: Value): string[] {
  if (!(value instanceof Bytes)) return value === Unknown.text || value === '' ? [] : [str(value)];
  return isUtf8(value.data) ? [value.data.toString()] : [str(value), value.data.toString('base64')];
}

/** The names in a pillar file's `include` are no values, and a message about a missing one must show it. */
export function withoutIncludedNames(data: Value): Value {
  const entries = data instanceof Dict ? itemsOf(data.get('include')) : undefined;
  return entries
    ? (data as Dict).copy().set(
        'include',
        entries.filter((entry) => typeof entry !== 'string'),
      )
    : data;
}
