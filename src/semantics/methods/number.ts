import { unsupported } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { checkBits } from '../numbers/power.js';
import { abs, bitLength, isNegative, ratioOf } from '../numbers/ratio.js';
import { finite, intOf, readStr, toIndex, toUnboundedIndex } from '../operations/convert.js';
import { bytesOrByte, toList } from '../operations/iterate.js';
import { floatRepr } from '../operations/print.js';
import { truthy } from '../operations/truth.js';
import { type Builtins, builtin } from '../values/builtin.js';
import { pyError, typeError, valueError } from '../values/exceptions.js';
import type { Value } from '../values/object.js';
import { Bytes, Float, int, Tuple, textOf } from '../values/types.js';

type Int = number | bigint | boolean;

/** The attributes that every number has for the sake of complex numbers and fractions. */
export function numberAttribute(obj: Value, name: string): Value | undefined {
  if (obj instanceof Float && name === 'real') return obj;
  if (obj instanceof Float && name === 'imag') return new Float(0);
  const number = intOf(obj);
  if (number === undefined) return undefined;
  if (name === 'real' || name === 'numerator') return number;
  if (name === 'denominator') return 1;
  return name === 'imag' ? 0 : undefined;
}

function isLittleEndian(byteOrder: Value): boolean {
  const order = readStr(byteOrder);
  if (order !== 'big' && order !== 'little')
    throw valueError(say`byteorder must be either 'little' or 'big'`);
  return order === 'little';
}

function wrapped(bits: number, number: bigint, signed: Value): bigint {
  return truthy(signed) ? BigInt.asIntN(bits, number) : BigInt.asUintN(bits, number);
}

function toBytes(self: Int, length: Value, byteOrder: Value, signed: Value = false): Value {
  const bits = toIndex(length) * 8;
  const little = isLittleEndian(byteOrder);
  if (bits < 0) throw valueError(say`length argument must be non-negative`);
  checkBits(bits);
  const number = BigInt(self);
  if (wrapped(bits, number, signed) !== number) throw pyError('OverflowError', say`int too big to convert`);
  const hex = BigInt.asUintN(bits, number).toString(16);
  const data = Buffer.from(hex.padStart(bits / 4, '0'), 'hex');
  return new Bytes(little ? data.reverse() : data);
}

function fromBytes(self: Int, bytes: Value, byteOrder: Value, signed: Value = false): Value {
  const little = isLittleEndian(byteOrder);
  if (textOf(bytes) !== undefined) throw typeError(say`cannot convert 'str' object to bytes`);
  const data = Buffer.from(toList(bytes).map((byte) => bytesOrByte(toUnboundedIndex(byte))[0]));
  checkBits(data.length * 8);
  if (little) data.reverse();
  const number = wrapped(data.length * 8, BigInt(`0x0${data.toString('hex')}`), signed);
  return typeof self === 'boolean' ? number !== 0n : int(number);
}

export const INT_METHODS: Builtins<Int> = {
  as_integer_ratio: builtin('', (self) => new Tuple([int(BigInt(self)), 1])),
  bit_count: builtin('', (self) => abs(BigInt(self)).toString(2).replaceAll('0', '').length),
  bit_length: builtin('', (self) => bitLength(BigInt(self))),
  conjugate: builtin('', (self) => int(BigInt(self))),
  from_bytes: builtin('bytes, byteorder, *, signed?', fromBytes),
  to_bytes: builtin('length, byteorder, *, signed?', toBytes),
};

const EXPONENT_BIAS = 1023;

function floatHex({ value }: Float): string {
  if (!Number.isFinite(value)) return floatRepr(value);
  const sign = isNegative(value) ? '-' : '';
  if (value === 0) return `${sign}0x0.0p+0`;
  const bits = Buffer.alloc(8);
  bits.writeDoubleBE(Math.abs(value));
  const stored = bits.readUInt16BE() >> 4;
  const exponent = Math.max(stored, 1) - EXPONENT_BIAS;
  return `${sign}0x${Math.min(stored, 1)}.${bits.toString('hex').slice(3)}p${exponent < 0 ? '' : '+'}${exponent}`;
}

export const FLOAT_METHODS: Builtins<Float> = {
  as_integer_ratio: builtin('', ({ value }) => new Tuple(ratioOf(finite(value)).map(int))),
  conjugate: builtin('', (self) => self),
  is_integer: builtin('', ({ value }) => Number.isInteger(value)),
  hex: builtin('', floatHex),
  fromhex: builtin('string, /', () => {
    throw unsupported(say`float.fromhex is not supported`);
  }),
};
