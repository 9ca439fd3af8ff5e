import { isUtf8 } from 'node:buffer';
import { gunzipSync } from 'node:zlib';
import { unsupported } from '../../base/fault.js';
import { limits, overLimit } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { invalid } from '../values/faults.js';
import { STRING } from '../values/types.js';
import { type Functions, fixed, TEXT } from './define.js';

function utf8Text(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw invalid(say`the bytes are not valid UTF-8`);
  return bytes.toString();
}

function fromBase64(given: string): Buffer {
  const text = given.replace(/[\r\n]/g, '');
  if (text.length % 4 !== 0 || !/^[A-Za-z\d+/]*={0,2}$/.test(text))
    throw invalid(say`the string is not valid Base64`);
  return Buffer.from(text, 'base64');
}

function gunzip(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: limits().output });
  } catch (error) {
    if (error instanceof RangeError) throw overLimit('output', say`the data unpacks to too much`);
    throw invalid(say`the data is not in gzip format`);
  }
}

function urlencode(text: string): string {
  const escaped = encodeURIComponent(text).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return escaped.replaceAll('%20', '+');
}

function urldecode(text: string): string {
  if (/%(?![\da-f]{2})/i.test(text)) throw invalid(say`a '%' is not followed by two hexadecimal digits`);
  return text.replaceAll('+', ' ').replace(/(?:%..)+/g, (run) => {
    const bytes = Buffer.from(run.replaceAll('%', ''), 'hex');
    if (!isUtf8(bytes)) throw unsupported(say`a result that is not valid UTF-8 is not supported`);
    return bytes.toString();
  });
}

/** Node's name for the encoding, and whether its pairs of bytes must be swapped. */
function encodingOf(name: string): [encoding: BufferEncoding, swapped: boolean] {
  if (/^utf-8$/i.test(name)) return ['utf8', false];
  if (/^utf-16[lb]e$/i.test(name)) return ['utf16le', /be$/i.test(name)];
  if (/^(?:iso-8859-1|latin1)$/i.test(name)) return ['latin1', false];
  throw unsupported(say`only the encodings UTF-8, UTF-16LE, UTF-16BE and ISO-8859-1 are supported`);
}

function encodeText(text: string, name: string): string {
  const [encoding, swapped] = encodingOf(name);
  const bytes = Buffer.from(text, encoding);
  if (bytes.toString(encoding) !== text) throw invalid(say`the encoding lacks a character of the string`);
  return (swapped ? bytes.swap16() : bytes).toString('base64');
}

function decodeText(base64: string, name: string): string {
  const [encoding, swapped] = encodingOf(name);
  const bytes = fromBase64(base64);
  const whole = encoding !== 'utf16le' || bytes.length % 2 === 0;
  const text = whole ? (swapped ? bytes.swap16() : bytes).toString(encoding) : undefined;
  if (text === undefined || /[\ufffd\p{Surrogate}]/u.test(text))
    throw invalid(say`the bytes are not valid in that encoding`);
  return text;
}

export const encodingFunctions: Functions = {
  base64decode: fixed([TEXT], STRING, (text) => utf8Text(fromBase64(text))),
  base64encode: fixed([TEXT], STRING, (text) => Buffer.from(text).toString('base64')),
  base64gunzip: fixed([TEXT], STRING, (text) => gunzip(fromBase64(text)).toString()),
  textdecodebase64: fixed([TEXT, TEXT], STRING, decodeText),
  /** textencodebase64("é", "UTF-16LE") is "6QA=" */
  textencodebase64: fixed([TEXT, TEXT], STRING, encodeText),
  urldecode: fixed([TEXT], STRING, urldecode),
  /** urlencode("a b/c") is "a+b%2Fc" */
  urlencode: fixed([TEXT], STRING, urlencode),
};
