/** salt.serializers, behind `slsutil.serialize` and `slsutil.deserialize`. */

import { unsupported } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { dumpJson, type JsonOptions, loadJson } from '../../semantics/json/index.js';
import { pformat } from '../../semantics/library/pprint.js';
import { toIndex, toInt } from '../../semantics/operations/convert.js';
import { toList } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { decode, join, split, splitlines } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import { isPyError, pyError, typeError, valueError } from '../../semantics/values/exceptions.js';
import { typeName, type Value } from '../../semantics/values/object.js';
import { PySet } from '../../semantics/values/set.js';
import { Bytes, itemsOf, textOf } from '../../semantics/values/types.js';
import { dumpYaml } from '../../yaml/dump.js';
import { loadYaml } from '../../yaml/load.js';
import { shellQuote } from './text.js';
import { dumpToml } from './toml.js';

type Codec<Input> = (input: Input, options: Dict) => Value;

const SERIALIZERS = new Map<string, Codec<Value>>([
  ['json', (value, options) => dumpJson(value, { ensureAscii: false, ...jsonOptions(options) })],
  ['yaml', writeYaml],
  ['python', writePython],
  ['configparser', writeIni],
  ['keyvalue', writeKeyValue],
  ['toml', writeToml],
]);

const DESERIALIZERS = new Map<string, Codec<string>>([
  ['json', (text) => loadJson(text)],
  ['yaml', readYaml],
  ['keyvalue', readKeyValue],
]);

const IN_SALT = new Set([...SERIALIZERS.keys(), 'msgpack', 'plist', 'yamlex']);

/** `slsutil.serialize(name, value, **options)`. */
export function serialize(name: string, value: Value, options: Dict): Value {
  return find(SERIALIZERS, name, 'serialize')(value, options);
}

/** `slsutil.deserialize(name, text, **options)`. */
export function deserialize(name: string, text: Value, options: Dict): Value {
  if (name === 'python')
    throw pyError('CommandExecutionError', say`Serializer 'python' does not implement deserialize.`);
  const read = find(DESERIALIZERS, name, 'deserialize');
  const source = text instanceof Bytes ? decode(text.data) : textOf(text);
  // libyaml's binding takes no subclass of str.
  if (source === undefined || (name === 'yaml' && typeName(text) === 'Markup')) {
    throw pyError('DeserializationError', say`cannot deserialize a ${term(typeName(text))}`);
  }
  try {
    return read(source, options);
  } catch (error) {
    // The offset would be taken for one in the template.
    throw isPyError(error) ? pyError('DeserializationError', error.detail) : error;
  }
}

function find<Input>(codecs: Map<string, Codec<Input>>, name: string, verb: string): Codec<Input> {
  const codec = codecs.get(name);
  if (codec) return codec;
  if (IN_SALT.has(name)) throw unsupported(say`slsutil.${term(verb)} does not support '${name}'`);
  throw pyError('CommandExecutionError', say`Serializer '${name}' not found.`);
}

/** Reads keyword arguments. One that we do not know may change Salt's result, so it is refused. */
function reader(
  options: Dict,
  known: readonly string[],
): <T>(name: string, convert: (value: Value) => T) => T | undefined {
  const other = options.keys().find((key) => !known.includes(key as string) && !str(key).startsWith('__'));
  if (other !== undefined) throw unsupported(say`the serializer option '${str(other)}' is not supported`);
  return (name, convert) => {
    const value = options.get(name);
    return value === undefined ? undefined : convert(value);
  };
}

/** The keyword arguments of `json.dumps`. It has `ensureAscii` only if that was given. */
export function jsonOptions(options: Dict): JsonOptions {
  const read = reader(options, [
    'sort_keys',
    'indent',
    'ensure_ascii',
    'separators',
    'allow_nan',
    'skipkeys',
    'check_circular',
  ]);
  return {
    ...read('ensure_ascii', (value) => ({ ensureAscii: truthy(value) })),
    sortKeys: read('sort_keys', truthy),
    indent: read('indent', indentOf),
    separators: read('separators', separatorsOf),
    allowNan: read('allow_nan', truthy),
    skipKeys: read('skipkeys', truthy),
  };
}

export function indentOf(indent: Value): JsonOptions['indent'] {
  return indent === null ? null : (textOf(indent) ?? toIndex(indent));
}

function separatorsOf(value: Value): JsonOptions['separators'] {
  if (value === null) return undefined;
  const [comma, colon, ...rest] = toList(value).map(textOf);
  if (comma === undefined || colon === undefined || rest.length > 0)
    throw typeError(say`separators must be two strings`);
  return [comma, colon];
}

export function flowStyleOf(value: Value): boolean | null {
  return value === null ? null : truthy(value);
}

function writeYaml(value: Value, options: Dict): string {
  const read = reader(options, [
    'default_flow_style',
    'default_style',
    'sort_keys',
    'indent',
    'width',
    'allow_unicode',
    'explicit_start',
    'explicit_end',
  ]);
  const size = (given: Value): number | undefined => (given === null ? undefined : toIndex(given));
  const text = dumpYaml(value, {
    stock: true,
    flowStyle: read('default_flow_style', flowStyleOf),
    style: read('default_style', (given) => {
      if (given === "'" || given === '"' || given === '|' || given === '>') return given;
      if (truthy(given)) throw unsupported(say`this default_style is not supported`);
      return '';
    }),
    sortKeys: read('sort_keys', truthy),
    indent: read('indent', size),
    width: read('width', size),
    allowUnicode: read('allow_unicode', truthy) ?? false,
    explicitStart: read('explicit_start', truthy),
    explicitEnd: read('explicit_end', truthy),
  });
  return text.replace(/\n(?:\.\.\.\n)?$/, '');
}

function readYaml(text: string, options: Dict): Value {
  reader(options, []);
  if (text.includes('!encrypted')) throw unsupported(say`the YAML tag !encrypted is not supported`);
  return loadYaml(text, { stock: true });
}

function writePython(value: Value, options: Dict): string {
  const read = reader(options, ['indent', 'width', 'sort_dicts']);
  const [indent, width] = ['indent', 'width'].map((name) => read(name, (given) => Number(toInt(given))));
  if ((indent ?? 0) < 0 || width === 0) throw valueError(say`indent must be >= 0, and width must be != 0`);
  return pformat(loadJson(dumpJson(value)), { indent, width, sortDicts: read('sort_dicts', truthy) });
}

function writeToml(value: Value, options: Dict): string {
  reader(options, []);
  return dumpToml(value);
}

function writeIni(value: Value, options: Dict): string {
  const allowsNone = reader(options, ['allow_no_value'])('allow_no_value', truthy);
  const sections = new Map([['DEFAULT', new Map<string, string>()]]);
  for (const [title, entries] of dictOf(value).entries()) {
    const name = str(title);
    if (name !== 'DEFAULT' && sections.has(name))
      throw pyError('SerializationError', say`two sections have the same name`);
    const section = sections.get(name) ?? new Map<string, string>();
    sections.set(name, section);
    for (const [key, item] of dictOf(entries).entries()) {
      section.set(str(key).toLowerCase(), item === null && allowsNone ? '' : ` = ${iniValue(item)}`);
    }
  }
  if (sections.get('DEFAULT')?.size === 0) sections.delete('DEFAULT');
  const lines = [...sections].flatMap(([name, section]) => [
    `[${name}]\n`,
    ...[...section].map(([key, rest]) => `${key}${rest}\n`),
    '\n',
  ]);
  return join('', lines);
}

function dictOf(value: Value): Dict {
  if (value instanceof Dict) return value;
  throw pyError('SerializationError', say`configparser needs a dict of dicts, not ${term(typeName(value))}`);
}

function iniValue(value: Value): string {
  if (value === null) throw pyError('SerializationError', say`configparser cannot write None`);
  const text = str(value);
  if (
    text
      .replaceAll('%%', '')
      .replace(/%\([^)]+\)s/g, '')
      .includes('%')
  ) {
    throw pyError('SerializationError', say`configparser takes a '%' in a value only when it is doubled`);
  }
  return text.replace(/\r\n?|\n/g, '\n\t');
}

function writeKeyValue(value: Value, options: Dict): string {
  if (!(value instanceof Dict || value instanceof PySet || itemsOf(value))) {
    throw pyError('SerializationError', say`Input validation failed. Iterable required.`);
  }
  const separator = options.has('separator') ? str(options.get('separator') as Value) : '=';
  const ending = options.has('line_ending') ? textOf(options.get('line_ending')) : '\n';
  if (ending === undefined) throw typeError(say`line_ending must be a string`);
  const quoting = truthy(options.get('quoting') ?? false);
  const pairs = value instanceof Dict ? value.entries() : toList(value).map(toList);
  const lines = pairs.map((pair) => {
    if (pair.length !== 2) throw pyError('SerializationError', say`keyvalue needs pairs`);
    return str(pair[0]) + separator + str(quoting ? shellQuote(pair[1]) : pair[1]);
  });
  return join(ending, lines);
}

function readKeyValue(text: string, options: Dict): Dict {
  const separator = options.has('separator') ? (options.get('separator') as Value) : '=';
  if (separator !== null && textOf(separator) === undefined && text !== '')
    throw typeError(say`separator must be a string`);
  const dequotes = options.get('quoting') === false;
  const dict = new Dict();
  for (const line of splitlines(text)) {
    const [key, value] = split(line, textOf(separator) ?? null, 1);
    if (value === undefined || (dequotes && value === ''))
      throw valueError(say`a line lacks its separator or value`);
    dict.set(key, dequotes && /^(['"])(.*\1)?$/s.test(value) ? value.slice(1, -1) : value);
  }
  return dict;
}
