import { checkSize } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { readStr, toIndex } from '../operations/convert.js';
import { bytesOrByte } from '../operations/iterate.js';
import { latin1Bytes } from '../text/codec.js';
import { decode, join, strip, textLength } from '../text/strings.js';
import { type Builtins, builtin } from '../values/builtin.js';
import { typeError, valueError } from '../values/exceptions.js';
import { typeName, type Value } from '../values/object.js';
import { Bytes, textOf } from '../values/types.js';
import { characterMethods, textMethods } from './text.js';

const SPACES = ' \t\n\v\f\r';

function dataOf(value: Value): Buffer {
  if (value instanceof Bytes) return value.data;
  throw typeError(say`a bytes-like object is required, not '${term(typeName(value))}'`);
}

function read(value: Value): string {
  return dataOf(value).toString('latin1');
}

/** Moves the bytes above ASCII to private-use characters, which have no case. `latin1Bytes` keeps their low byte. */
function readAsciiOnly(value: Value): string {
  return read(value).replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xe000 + byte.charCodeAt(0)));
}

function hex(self: Value, separator?: Value, bytesPerGroup: Value = 1): Value {
  checkSize(dataOf(self).length * 2);
  const digits = dataOf(self).toString('hex');
  const size = toIndex(bytesPerGroup) * 2;
  if (separator === undefined) return digits;
  const between = textOf(separator) ?? read(separator);
  if (textLength(between) !== 1 || between > '\x7f') throw valueError(say`sep must be one ASCII character`);
  if (size === 0) return digits;
  // A positive size counts from the right, so that the first group may be short.
  const step = Math.abs(size);
  const groups = [digits.slice(0, (size > 0 && digits.length % step) || step)];
  for (let at = groups[0].length; at < digits.length; at += step) groups.push(digits.slice(at, at + step));
  return join(between, groups);
}

function fromHex(_: Value, text: Value): Value {
  const runs = readStr(text).split(/[ \t-\r]+/);
  if (runs.some((run) => run.length % 2 === 1 || /[^\da-f]/i.test(run))) {
    throw valueError(say`non-hexadecimal number found in fromhex() arg`);
  }
  return new Bytes(Buffer.from(runs.join(''), 'hex'));
}

function makeTable(_: Value, from: Value, to: Value): Value {
  const [olds, news] = [dataOf(from), dataOf(to)];
  if (olds.length !== news.length) throw valueError(say`maketrans arguments must have same length`);
  const table = Buffer.from([...Array(256).keys()]);
  for (const [index, old] of olds.entries()) table[old] = news[index];
  return new Bytes(table);
}

function translate(self: Value, table: Value, dropped?: Value): Value {
  const mapped = table === null ? undefined : dataOf(table);
  if (mapped && mapped.length !== 256) throw valueError(say`translation table must be 256 characters long`);
  const gone = new Set(dropped === undefined ? [] : dataOf(dropped));
  const kept = dataOf(self).filter((byte) => !gone.has(byte));
  return new Bytes(Buffer.from(kept.map((byte) => mapped?.[byte] ?? byte)));
}

export const BYTES_METHODS: Builtins<Value> = {
  ...textMethods({
    read,
    readInserted: read,
    readSought: (value) => bytesOrByte(value).toString('latin1'),
    make: latin1Bytes,
    spaces: SPACES,
    lineBreak: /(\r\n|[\n\r])/,
  }),
  ...characterMethods({ read: readAsciiOnly, make: latin1Bytes }),
  isspace: builtin('', (self) => read(self) !== '' && strip(read(self), SPACES) === ''),
  decode: builtin('encoding?, errors?', (self, encoding = 'utf-8', errors = 'strict') =>
    decode(dataOf(self), readStr(encoding), readStr(errors)),
  ),
  hex: builtin('sep?, bytes_per_sep?', hex),
  fromhex: builtin('string, /', fromHex),
  maketrans: builtin('frm, to, /', makeTable),
  translate: builtin('table, /, delete?', translate),
};
