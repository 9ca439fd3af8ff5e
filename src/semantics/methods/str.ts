import { checkSize } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { intOf, readStr } from '../operations/convert.js';
import { getItem, hasItems } from '../operations/subscript.js';
import { caseFold } from '../text/casing.js';
import { formatText } from '../text/format-fields.js';
import { codePoints, encode, isIdentifier, join, strip, textLength } from '../text/strings.js';
import { type Builtins, builtin } from '../values/builtin.js';
import { Dict } from '../values/dict.js';
import { typeError, valueError } from '../values/exceptions.js';
import { escape as escapeHtml, stripTags, unescapeHtml } from '../values/markup.js';
import { typeName, type Value } from '../values/object.js';
import { Bytes, Markup } from '../values/types.js';
import { characterMethods, type TextType, textMethods } from './text.js';

/** The Han characters that are numbers to Python, and letters to JavaScript. */
const NOT_NUMERIC = new RegExp(
  '[^\\p{N}㐅㒃㠪㭍一七万三九二五亖亿什仟仨伍佰億兆兩八六十千卄卅卌叁参參叄四壱壹幺廾廿弌弍弎弐拾捌柒漆玖百肆萬貮貳贰阡陆陌陸零' +
    '\\uf96b\\uf973\\uf978\\uf9b2\\uf9d1\\uf9d3\\uf9fd𠀁𠁤𠃢𠄡𠤪𠦃𠦌𠦜𠫪𠫽𠬙𢎐𢦘𣬛𦉭\\u{2f890}]',
  'u',
);

function code(text: string): number {
  return text.codePointAt(0) as number;
}

function translate(text: string, table: Value): string {
  const translated = codePoints(text).map((old) => {
    if (!hasItems(table)) throw typeError(say`'${term(typeName(table))}' object is not subscriptable`);
    const found = getItem(table, code(old));
    if (found === undefined) return old;
    const number = intOf(found);
    if (number === undefined) return readStr(found ?? '');
    if (number < 0 || number > 0x10ffff) throw valueError(say`character mapping must be in range(0x110000)`);
    return String.fromCodePoint(Number(number));
  });
  return join('', translated);
}

function tableKey(key: Value): Value {
  if (intOf(key) !== undefined) return key;
  if (textLength(readStr(key)) === 1) return code(readStr(key));
  throw valueError(say`string keys in translate table must be of length 1`);
}

function makeTable(_: Value, from: Value, to?: Value, dropped: Value = ''): Value {
  if (to === undefined) {
    if (from instanceof Dict && !from.ordered) {
      return Dict.from(from.entries().map(([key, value]) => [tableKey(key), value]));
    }
    throw typeError(say`if you give only one argument to maketrans it must be a dict`);
  }
  const [olds, news, gone] = [from, to, dropped].map((text) => codePoints(readStr(text)).map(code));
  if (olds.length !== news.length)
    throw valueError(say`the first two maketrans arguments must have equal length`);
  const table = Dict.from(olds.map((old, index) => [old, news[index]]));
  for (const old of gone) table.set(old, null);
  return table;
}

function strMethods(make: TextType['make'], readInserted: TextType['read']): Builtins<Value> {
  const type = { read: readStr, readSought: readStr, readInserted, make };
  const lacking = (pattern: RegExp) =>
    builtin<Value>('', (self) => readStr(self) !== '' && !pattern.test(readStr(self)));
  return {
    ...textMethods(type),
    ...characterMethods(type),
    casefold: builtin('', (self) => make(caseFold(readStr(self)))),
    isdecimal: lacking(/\P{Nd}/u),
    isnumeric: lacking(NOT_NUMERIC),
    isspace: builtin('', (self) => readStr(self) !== '' && strip(readStr(self)) === ''),
    isprintable: builtin('', (self) => !/(?! )[\p{C}\p{Z}]/u.test(readStr(self))),
    isidentifier: builtin('', (self) => isIdentifier(readStr(self))),
    encode: builtin('encoding?, errors?', (self, encoding = 'utf-8', errors = 'strict') => {
      const data = encode(readStr(self), readStr(encoding), readStr(errors));
      checkSize(data.length);
      return new Bytes(data);
    }),
    format: builtin('*args, **kwargs', (self, args: Value[], kwargs) =>
      make(formatText(readStr(self), { args, kwargs, escaping: self instanceof Markup })),
    ),
    format_map: builtin('mapping, /', (self, kwargs) =>
      make(formatText(readStr(self), { args: [], kwargs, escaping: self instanceof Markup })),
    ),
    maketrans: builtin('x, y?, z?, /', makeTable),
    translate: builtin('table, /', (self, table) => make(translate(readStr(self), table))),
  };
}

export const STR_METHODS = strMethods((text) => text, readStr);

/** Markup's methods return Markup, and escape the text that they put in. */
export const MARKUP_METHODS: Builtins<Value> = {
  ...strMethods(
    (text) => new Markup(text),
    (value) => escapeHtml(value).text,
  ),
  escape: builtin('s, /', (_, value) => escapeHtml(value)),
  striptags: builtin('', (self) => stripTags(readStr(self))),
  unescape: builtin('', (self) => unescapeHtml(readStr(self))),
};
