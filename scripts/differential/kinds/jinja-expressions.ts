/** Random Jinja expressions. Most have the type that their place needs, so that most programs run. */
import type { Chance } from '../chance.js';

export const VARIABLES = {
  s: 'Hello wide-open World',
  t: "a<b> & 'c'\n\n  é😀 x",
  n: 3,
  z: 0,
  f: 2.5,
  nil: null,
  ns: [3, 1, 2, 1],
  ws: ['b', 'A', 'a', 'c d'],
  m: { b: 1, a: 'x', C: [1] },
  rows: [
    { k: 'b', v: 2, p: [1] },
    { k: 'A', v: 1, p: [3] },
    { k: 'a', v: 2, p: [2], o: null },
  ],
};

const WORDS = [
  ...`a Bc it's well-known x--y --z a-b-c ab-cd-ef abcdefghijkl 12-34 é ß ΑΣ ǆ 😀 < > & " <b> </b> <!--
  --> &amp; &lt &#65; &#1; &eacute; ( ) . , %s %d %(a)s {} 1 0x1f 1e-1 -2.5 1_0 in www.a.org
  http://a.b/c?d=(e) https://192.0.2.1:80 ab.com me@a.org mailto:me@a.org tel:1 http://[::1]`.split(/\s+/),
  ...[' ', ' ', ' ', '  ', '\n', '\n\n', '\t', '\xa0', '\r\n'],
];

// `<type>` stands for an expression of that type, `<a|b>` for one of the alternatives, and `\<` for `<`.
const LEAVES: Record<string, string[]> = {
  int: ['n', 'z', '0', '1', '2', '3', '5', '12', '(-1)', 'true'],
  // Python has no limits, so a size is never computed.
  count: ['<n|z|1|2|3|5|12|(-1)|true>', '<n|z|1|2|f|none|missing>'],
  num: ['f', 'n', '0.5', '2.675', '(-1.5)', '1000', '1024.0'],
  str: ['s', 't', "''", '<text>', '<text>', '<text>'],
  bool: ['true', 'false'],
  seq: ['ns', 'ws', '[]', "(1, 'a')", 'range(4)', '[[2, 1], [1, 3]]', '[none, 0, 1.0]'],
  map: ['m', '{}', 'rows[0]', "{1: 2, 0: 'B'}"],
  rows: ['rows'],
  key: ["'k'", "'v'", "'p.0'", "'o'", "'k'", "'v'", '0', 'none'],
  odd: ['nil', 'none', 'missing', 'm.missing', '(1 if false)', 'm.items()', 'namespace(a=1)', "'é'.encode()"],
  'test name': [
    '<defined|undefined|none|true|false|boolean|integer|float|number>',
    '<string|escaped|mapping|sequence|iterable|callable|lower|upper|odd|even|filter|test>',
  ],
  comparison: ['<eq|equalto|ne|lt|lessthan|le|gt|greaterthan|ge|in|divisibleby>'],
};

// Each slice holds a variable: a wrong slice of constants is a known difference (docs/compatibility.md).
const FORMS: Record<string, string[]> = {
  int: [
    '(<int> <+|-|*|//|%> <int>)',
    '<seq>|list|<length|count>',
    '<str>|<length|wordcount|int>',
    '<num>|int',
    '<str>|int(<int>, <0|2|16|8|1>)',
    '<str>|int(default=<int>)',
    '(-<int>)',
    '<int>|abs',
  ],
  num: [
    '(<num> <+|-|*|/|//|%> <num>)',
    '<num>|<abs|round|float>',
    '<num>|round(<count>)',
    '<str>|float',
    "<num>|round(<count>, <'ceil'|'floor'|'common'>)",
    '<seq>|sum',
    '<rows>|sum(<key>, <num>)',
    '<int>',
    '<str>|float(<num>)',
    '(<num> ** <2|3|0|z>)',
    '(+<num>)',
  ],
  str: [
    '<str>|<upper|lower|title|capitalize|trim|striptags|urlencode|urlize|reverse|indent|wordwrap>',
    '<str>|<e|escape|forceescape|safe|safe|first|last>',
    '<any>|<string|pprint|tojson|e>',
    '<any>|tojson(<count>)',
    '<str>|center(<count>)',
    '<str>|trim(<str>)',
    '<str>|replace(<str>, <str>)',
    "<str>|replace('a', <str>, <int>)",
    '<str>|indent(<count>, <bool>, <bool>)',
    '<str>|indent(<str>, blank=<bool>, first=<bool>)',
    '<str>|truncate(<3|5|9|12>, <bool>)',
    '<str>|truncate(9, end=<str>, leeway=<int>)',
    '<str>|wordwrap(<int>)',
    '<str>|wordwrap(<2|4|7>, <bool>, <str>, <bool>)',
    '<str>|urlize(<int>, <bool>, <str>, <str>)',
    "<str>|urlize(extra_schemes=['tel:', 'ftp://'])",
    '<seq>|join',
    '<seq>|join(<str>)',
    '<rows>|join(<str>, <key>)',
    '<map>|<xmlattr|urlencode|xmlattr(false)>',
    '<num>|filesizeformat(<bool>)',
    '<123456789|1e22|1e30|999999>|filesizeformat(<bool>)',
    "'%s&%s'|format(<any>, <any>)",
    '<str>|format(a=<any>)',
    '(<any> ~ <any>)',
    '(<str> + <str>)',
    '(<str>)[<int>:nil]',
    '(<str>).<upper|strip|title>()',
    "<str>|attr(<'lower'|'nope'>)()",
  ],
  bool: [
    '(<any> is <not |><test name>)',
    '(<any> is <comparison>(<any>))',
    '(<num> <==|!=> <num>)',
    '(<int> \\< <int> \\<= <int>)',
    '(not <any>)',
    '(<any> <in|not in|==|!=> <seq>)',
    '(<any> is sameas <none|true|m>)',
    '(<str> in <str>)',
  ],
  seq: [
    '[<any>, <any>]',
    '[<str>, <str>, <str>]',
    '[<num>, <num>]',
    '(<any>,)',
    '(<seq>|list + <seq>|list)',
    '<seq>|<list|sort|reverse|unique|select|reject>',
    '<seq>|sort(<bool>, <bool>)',
    '<seq>|unique(<bool>)',
    '<seq>|<batch|slice>(<count>)',
    '<seq>|<batch|slice>(<count>, <any>)',
    '<map>|<items|dictsort|list|reverse>',
    "<map>|dictsort(<bool>, <'key'|'value'>, <bool>)",
    '(<map>).<keys|values|items>()',
    '(<str>).split()',
    "<seq>|map(<'string'|'upper'|'int'|'first'|'e'>)",
    "<seq>|map('default', <any>, boolean=<bool>)",
    "<seq>|<select|reject>('<test name>')",
    "<seq>|<select|reject>('<comparison>', <any>)",
    '<rows>|map(attribute=<key>)',
    '<rows>|map(attribute=<key>, default=<any>)',
    '<rows>',
    "<rows>|groupby(<key>)|map(attribute=<'grouper'|'list'|0>)",
    "<rows>|groupby(<key>, <any>, <bool>)|map('list')",
    '(<seq>|list)[<int>:<int>:nil]',
    '(<seq>|list)[nil::<int>]',
    'range(<int>, <int>)',
  ],
  map: ['{<str>: <any>}', "{'a': <any>, 'b': <any>}", 'dict(<map>, a=<any>)', 'dict(<seq>)', 'dict(**<map>)'],
  rows: [
    '<rows>|sort(attribute=<key>, reverse=<bool>)',
    "<rows>|sort(attribute='v,k')",
    '<rows>|unique(attribute=<key>)',
    '<rows>|<selectattr|rejectattr>(<key>)',
    "<rows>|<selectattr|rejectattr>(<key>, <'defined'|'string'>)",
    "<rows>|<selectattr|rejectattr>(<key>, <'=='|'!='|'ge'>, <any>)",
  ],
  any: [
    '(<any> if <any> else <any>)',
    '(<any> <and|or> <any>)',
    '<any>|<d|default>(<any>, <bool>)',
    '<odd>|default(<any>)',
    '<seq>|<first|last|min|max>',
    '<rows>|<min|max>(<bool>, <key>)',
    '(<seq>|list)[<int>]',
    '(<map>).<a|b|k>',
    '(<map>)[<any>]',
    'cycler(<any>, 1).<next()|current>',
    'joiner(<any>)()',
  ],
};

const TYPES = ['int', 'num', 'str', 'str', 'bool', 'seq', 'map'];

/** Picks one of `patterns`, makes the choices in it, and hands each of its other holes to `expand`. */
export function fill(chance: Chance, patterns: readonly string[], expand: (hole: string) => string): string {
  return chance.choice(patterns).replace(/\\<|<([^<>]+)>/g, (_, hole?: string) => {
    if (hole === undefined) return '<';
    return hole.includes('|') ? chance.choice(hole.split('|')) : expand(hole);
  });
}

export function expression(chance: Chance, wanted: string, depth: number): string {
  if (wanted === 'text') return JSON.stringify(chance.text(WORDS, chance.choice([1, 3, 10])));
  const inner = (hole: string): string => expression(chance, hole, chance.randint(0, Math.max(depth - 1, 0)));
  let type = wanted in FORMS && chance.maybe(0.05) ? chance.choice([...TYPES, 'odd', 'odd', 'odd']) : wanted;
  if (type === 'any' && (depth === 0 || chance.maybe(0.75))) {
    type = chance.choice(TYPES);
    // A generator prints its address, which cannot be compared.
    if (type === 'seq' && depth > 0) return `${expression(chance, type, depth)}|list`;
  }
  return fill(chance, (depth > 0 && FORMS[type]) || LEAVES[type], inner);
}
