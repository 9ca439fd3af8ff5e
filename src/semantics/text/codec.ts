import { isUtf8 } from 'node:buffer';
import { unsupported } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { escapeCharacter } from '../operations/print.js';
import { pyError } from '../values/exceptions.js';
import { Bytes } from '../values/types.js';

interface Codec {
  readonly node: BufferEncoding;
  readonly unencodable: RegExp;
  /** For UTF-16: a byte order mark, or big-endian units. */
  readonly variant?: 'marked' | 'swapped';
}

const LONE_SURROGATE = /\p{Cs}/gu;
const CODECS: readonly (readonly [RegExp, Codec])[] = [
  [/^(utf_?8|u8|utf)$/, { node: 'utf8', unencodable: LONE_SURROGATE }],
  [/^(us_)?ascii$/, { node: 'ascii', unencodable: /[^\0-\x7f]/gu }],
  [/^(latin(_?1)?|l1|iso_?8859_1)$/, { node: 'latin1', unencodable: /[^\0-\xff]/gu }],
  [/^utf_?16$/, { node: 'utf16le', unencodable: LONE_SURROGATE, variant: 'marked' }],
  [/^utf_16_?le$/, { node: 'utf16le', unencodable: LONE_SURROGATE }],
  [/^utf_16_?be$/, { node: 'utf16le', unencodable: LONE_SURROGATE, variant: 'swapped' }],
];

function findCodec(encoding: string): Codec {
  const name = encoding.toLowerCase().replace(/[- ]/g, '_');
  const found = CODECS.find(([names]) => names.test(name));
  if (!found) throw unsupported(say`only the encodings UTF-8, UTF-16, ASCII and Latin-1 are supported`);
  return found[1];
}

/** Python's `text.encode(encoding, errors)`. */
export function encode(text: string, encoding = 'utf-8', errors = 'strict'): Buffer {
  const { node, unencodable, variant } = findCodec(encoding);
  const clean = text.replace(unencodable, (character) => {
    if (errors === 'ignore') return '';
    if (errors === 'replace') return '?';
    if (errors === 'backslashreplace') return escapeCharacter(character);
    if (errors === 'xmlcharrefreplace') return `&#${character.codePointAt(0)};`;
    throw failure('Encode', encoding, errors);
  });
  const data = Buffer.from(variant === 'marked' ? `\ufeff${clean}` : clean, node);
  return variant === 'swapped' ? data.swap16() : data;
}

/** Python's `data.decode(encoding, errors)`. */
export function decode(data: Buffer, encoding = 'utf-8', errors = 'strict'): string {
  const { node, variant } = findCodec(encoding);
  const substitute = (): string => {
    if (errors !== 'ignore' && errors !== 'replace') throw failure('Decode', encoding, errors);
    return errors === 'ignore' ? '' : '\ufffd';
  };
  if (node === 'latin1' || (node === 'utf8' && isUtf8(data))) return data.toString(node);
  const bytes = data.toString('latin1');
  if (node === 'ascii') return bytes.replace(/[\x80-\xff]/g, substitute);
  if (node === 'utf8') {
    // Node marks bad bytes with U+FFFD, so those that the data really holds are set aside first.
    const mend = (part: string): string =>
      Buffer.from(part, 'latin1')
        .toString()
        .replace(/\ufffd/g, substitute);
    return bytes.split('\xef\xbf\xbd').map(mend).join('\ufffd');
  }
  const units = Buffer.from(data.subarray(0, data.length & ~1));
  if (variant === 'swapped' || (variant === 'marked' && bytes.startsWith('\xfe\xff'))) units.swap16();
  const whole = units.toString(node);
  // An odd byte after the first half of a pair is part of that one error.
  const hasStrayByte = data.length % 2 === 1 && !/[\ud800-\udbff]$/.test(whole);
  const text = whole.replace(LONE_SURROGATE, substitute) + (hasStrayByte ? substitute() : '');
  return variant === 'marked' ? text.replace(/^\ufeff/, '') : text;
}

function failure(direction: 'Encode' | 'Decode', encoding: string, errors: string): Error {
  if (errors !== 'strict')
    return unsupported(say`this error handler of ${term(direction.toLowerCase())}() is not supported`);
  return pyError(
    `Unicode${direction}Error`,
    say`'${encoding}' codec can't ${term(direction.toLowerCase())} the value`,
  );
}

/** The bytes whose values are the characters of `text`. Bytes share the str operations in that form. */
export function latin1Bytes(text: string): Bytes {
  return new Bytes(Buffer.from(text, 'latin1'));
}
