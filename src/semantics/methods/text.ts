/** The methods that str, Markup and bytes have in common. */

import { say } from '../../base/message.js';
import { toIndex } from '../operations/convert.js';
import { toList } from '../operations/iterate.js';
import { sliceBound } from '../operations/subscript.js';
import { capitalize, isLower, isTitle, isUpper, swapCase, title } from '../text/casing.js';
import {
  center,
  expandTabs,
  join,
  ljust,
  lstrip,
  replace,
  rjust,
  rsplit,
  rstrip,
  sliceText,
  split,
  splitlines,
  strip,
  textLength,
} from '../text/strings.js';
import { type Builtin, type Builtins, builtin } from '../values/builtin.js';
import { typeError, valueError } from '../values/exceptions.js';
import type { Value } from '../values/object.js';
import { Tuple } from '../values/types.js';

/** How one of the three types turns into JavaScript strings and back. */
export interface TextType {
  /** The text of the receiver or of an argument. Fails with a TypeError for another type. */
  read(value: Value): string;
  /** The text of an argument that becomes part of the result. */
  readInserted(value: Value): string;
  /** The text of what `find` and `count` look for. */
  readSought(value: Value): string;
  make(text: string): Value;
  /** Where these differ from a str's. */
  readonly spaces?: string;
  readonly lineBreak?: RegExp;
}

/** The text between the bounds of a search, and where it starts. Nothing if the bounds cross. */
function window(text: string, start?: Value, stop?: Value): [text: string, offset: number] | undefined {
  if (start === undefined && stop === undefined) return [text, 0];
  const length = textLength(text);
  const resolve = (index: number): number => (index < 0 ? Math.max(index + length, 0) : index);
  const from = resolve(sliceBound(start) ?? 0);
  const to = Math.min(resolve(sliceBound(stop) ?? length), length);
  return from > to ? undefined : [sliceText(text, from, to), from];
}

function searchMethods({ read, readSought }: TextType): Builtins<Value> {
  const finder = (direction: 'indexOf' | 'lastIndexOf', required: boolean): Builtin<Value> =>
    builtin('sub, start?, end?, /', (self, sought, start, stop) => {
      const part = readSought(sought);
      const within = window(read(self), start, stop);
      const at = within ? within[0][direction](part) : -1;
      if (within && at >= 0) return within[1] + textLength(within[0].slice(0, at));
      if (required) throw valueError(say`substring not found`);
      return -1;
    });
  const affixTest = (end: 'startsWith' | 'endsWith'): Builtin<Value> =>
    builtin('affix, start?, end?, /', (self, affix, start, stop) => {
      const within = window(read(self), start, stop);
      return (affix instanceof Tuple ? affix.items : [affix]).some((each) => {
        const part = read(each);
        return within?.[0][end](part);
      });
    });
  return {
    find: finder('indexOf', false),
    rfind: finder('lastIndexOf', false),
    index: finder('indexOf', true),
    rindex: finder('lastIndexOf', true),
    startswith: affixTest('startsWith'),
    endswith: affixTest('endsWith'),
    count: builtin('sub, start?, end?, /', (self, sought, start, stop) => {
      const part = readSought(sought);
      const within = window(read(self), start, stop);
      if (!within) return 0;
      return part === '' ? textLength(within[0]) + 1 : split(within[0], part).length - 1;
    }),
  };
}

function cuttingMethods({ read, make, spaces, lineBreak }: TextType): Builtins<Value> {
  const stripper = (trim: typeof strip): Builtin<Value> =>
    builtin('chars?, /', (self, chars = null) =>
      make(trim(read(self), chars === null ? spaces : read(chars))),
    );
  const splitter = (cut: typeof split): Builtin<Value> =>
    builtin('sep?, maxsplit?', (self, separator = null, most = -1) =>
      cut(read(self), separator === null ? null : read(separator), toIndex(most), spaces).map(make),
    );
  const partitioner = (cut: typeof split): Builtin<Value> =>
    builtin('sep, /', (self, separator) => {
      const [head, tail] = cut(read(self), read(separator), 1);
      // A plain str hands back the very separator that it was given, even Markup.
      const middle = typeof self === 'string' ? separator : make(read(separator));
      if (tail !== undefined) return new Tuple([make(head), middle, make(tail)]);
      return new Tuple((cut === split ? [head, '', ''] : ['', '', head]).map(make));
    });
  return {
    strip: stripper(strip),
    lstrip: stripper(lstrip),
    rstrip: stripper(rstrip),
    split: splitter(split),
    rsplit: splitter(rsplit),
    partition: partitioner(split),
    rpartition: partitioner(rsplit),
    splitlines: builtin('keepends?', (self, keepEnds = false) =>
      splitlines(read(self), toIndex(keepEnds) !== 0, lineBreak).map(make),
    ),
    removeprefix: builtin('prefix, /', (self, prefix) => {
      const [text, part] = [read(self), read(prefix)];
      return make(text.startsWith(part) ? text.slice(part.length) : text);
    }),
    removesuffix: builtin('suffix, /', (self, suffix) => {
      const [text, part] = [read(self), read(suffix)];
      return make(text.endsWith(part) ? text.slice(0, text.length - part.length) : text);
    }),
  };
}

function buildingMethods({ read, readInserted, make }: TextType): Builtins<Value> {
  const padder = (pad: typeof center): Builtin<Value> =>
    builtin('width, fillchar?, /', (self, width, filler) => {
      const fill = filler === undefined ? ' ' : readInserted(filler);
      if (textLength(fill) !== 1) throw typeError(say`The fill character must be exactly one character long`);
      return make(pad(read(self), toIndex(width), fill));
    });
  return {
    center: padder(center),
    ljust: padder(ljust),
    rjust: padder(rjust),
    zfill: builtin('width, /', (self, width) => {
      const text = read(self);
      const sign = /^[+-]/.test(text) ? 1 : 0;
      return make(text.slice(0, sign) + rjust(text.slice(sign), toIndex(width) - sign, '0'));
    }),
    expandtabs: builtin('tabsize?', (self, size = 8) => make(expandTabs(read(self), toIndex(size)))),
    join: builtin('iterable, /', (self, items) => make(join(read(self), toList(items).map(readInserted)))),
    replace: builtin('old, new, count?, /', (self, old, replacement, count = -1) =>
      make(replace(read(self), read(old), readInserted(replacement), toIndex(count))),
    ),
  };
}

/** The methods that search, cut and build text, for one of the three types. */
export function textMethods(type: TextType): Builtins<Value> {
  return { ...searchMethods(type), ...cuttingMethods(type), ...buildingMethods(type) };
}

/** The methods that change or test the kind of each character. Bytes know only ASCII's letters, so their `read` differs here. */
export function characterMethods({ read, make }: Pick<TextType, 'read' | 'make'>): Builtins<Value> {
  const changing = (change: (text: string) => string): Builtin<Value> =>
    builtin('', (self) => make(change(read(self))));
  const testing = (test: (text: string) => boolean): Builtin<Value> =>
    builtin('', (self) => test(read(self)));
  return {
    lower: changing((text) => text.toLowerCase()),
    upper: changing((text) => text.toUpperCase()),
    capitalize: changing(capitalize),
    swapcase: changing(swapCase),
    title: changing(title),
    islower: testing(isLower),
    isupper: testing(isUpper),
    istitle: testing(isTitle),
    isascii: testing((text) => !/[^\0-\x7f]/.test(text)),
    isalpha: testing((text) => text !== '' && !/\P{L}/u.test(text)),
    isalnum: testing((text) => text !== '' && !/[^\p{L}\p{N}]/u.test(text)),
    isdigit: testing((text) => text !== '' && !NOT_DIGIT.test(text)),
  };
}

/** Python's digits include superscripts and circled ones, for which JavaScript has no property. */
const NOT_DIGIT =
  /[^\p{Nd}²³¹፩-፱᧚⁰⁴-⁹₀-₉①-⑨⑴-⑼⒈-⒐⓪⓵-⓽⓿❶-❾➀-➈➊-➒\u{10a40}-\u{10a43}\u{10e60}-\u{10e68}\u{11052}-\u{1105a}\u{1f100}-\u{1f10a}]/u;
