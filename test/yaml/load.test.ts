import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS, withLimits } from '../../src/base/limits.js';
import { repr } from '../../src/semantics/operations/print.js';
import { loadFully, loadYaml } from '../../src/yaml/load.js';

// The values are Python's repr of what salt.utils.yaml.safe_load gives.
const ACCEPTED = [
  [
    "Salt's numbers",
    '[0644, -010, 08, 0x1F, 0b11, 0o7, 1_000, 22:22, 1:60, 12345678901234567890]',
    "[644, -8, '08', 31, 3, '0o7', 1000, 1342, '1:60', 12345678901234567890]",
  ],
  [
    'floats',
    '[1.0, 1., .5, -.5, 1e3, 1.5e+3, 1.5e3, -.INF, 3006.10, 190:20:30.15]',
    "[1.0, 1.0, 0.5, '-.5', '1e3', 1500.0, '1.5e3', -inf, 3006.1, 685230.15]",
  ],
  [
    'bools and nulls',
    '[yes, No, ON, y, n, ~, Null, None, ""]',
    "[True, False, True, 'y', 'n', None, None, 'None', '']",
  ],
  ['dates as text', '[2001-01-01, 2001-1-1T10:00:00Z]', "['2001-01-01', '2001-1-1T10:00:00Z']"],
  [
    'keys that are not text',
    '{1: a, 1.5: b, no: c, ~: d, =: e}',
    "{1: 'a', 1.5: 'b', False: 'c', None: 'd', '=': 'e'}",
  ],
  ['an empty document', '# nothing\n', 'None'],
  [
    'brackets that continue left of their key',
    'a:\n  b:\n    - c: {x: [1,\n  2], y: two\n words}\n  d: 1\n',
    "{'a': {'b': [{'c': {'x': [1, 2], 'y': 'two words'}}], 'd': 1}}",
  ],
  [
    'quotes that continue left of their key',
    'a:\n  b: \'one\n\ntwo\n three\'\n  c: "x\\\n\n y"\n',
    "{'a': {'b': 'one\\ntwo three', 'c': 'x\\ny'}}",
  ],
  ['a closing bracket in the first column', 'a:\n  b: [\n    1, # one\n]\n', "{'a': {'b': [1]}}"],
  [
    'a comment with no space before it',
    'a: "x"#c\nb: [1]#c\nc: |#c\n  t\n',
    "{'a': 'x', 'b': [1], 'c': 't\\n'}",
  ],
  ['a block with no final newline', 'a: |\n  text', "{'a': 'text'}"],
  [
    'chomping and folding',
    'a: |+\n  x\n\nb: >-\n  x\n  y\n\n   z\nc: |1\n  x\n',
    "{'a': 'x\\n\\n', 'b': 'x y\\n\\n z', 'c': ' x\\n'}",
  ],
  ['a block indicator under its key', 'a:\n|\n x\n', "{'a': 'x\\n'}"],
  [
    'colons and dashes in brackets',
    '[a:b, http://h:80/, "k":v, -, ?x]',
    "['a:b', 'http://h:80/', {'k': 'v'}, '-', {'x': None}]",
  ],
  ['an alias right before a colon', '- &a k\n- *a: 1\n', "['k', {'k': 1}]"],
  ['an anchor above a root that is indented less', ' &a\nb: 1\n', "{'b': 1}"],
  ['tabs after values', 'a:\t1\t# c\nb: [\n\t2]\nc: x\n \ty\n', "{'a': 1, 'b': [2], 'c': 'x y'}"],
  ['a BOM and CRLF', '\ufeffa: 1\r\nb: |\r\n  x\r\n  y\r\n', "{'a': 1, 'b': 'x\\ny\\n'}"],
  ['the BOM of an included file', 'a:\n\ufeff# c\n  b: 1\n', "{'a': {'b': 1}}"],
  ['NEL, LS and a lone CR', 'a: "x \u2028 y"\u0085b: 2\rc: 3', "{'a': 'x\\u2028y', 'b': 2, 'c': 3}"],
  [
    'merges',
    'a: &a {x: 1, y: 2}\nb: &b {z: 3}\nc:\n  y: 0\n  <<: [*a, *b]\n',
    "{'a': {'x': 1, 'y': 2}, 'b': {'z': 3}, 'c': {'z': 3, 'x': 1, 'y': 0}}",
  ],
  ['explicit keys', '? a\n: 1\n? b\n', "{'a': 1, 'b': None}"],
  [
    'tags',
    '[!!str 1, !!int "010", !!float 1, ! "2", !!null x, !!python/unicode u, !!binary aGk=, !!set {1}, !!pairs [a: 1]]',
    "['1', 10, 1.0, 2, None, 'u', b'hi', {1}, [('a', 1)]]",
  ],
  ['markers and directives', '%YAML 1.1\n%TAG !y! tag:yaml.org,2002:\n---\na: !y!str 1\n...\n', "{'a': '1'}"],
];

// Salt rejects each of these. No message may show the password.
const REJECTED = [
  ['a repeated key', 'a: 1\nb: 2\na: 3\n', 3, "conflicting ID 'a'"],
  ['keys that are equal in Python', '1: a\ntrue: b\n', 2, 'conflicting ID'],
  [
    'two merges that share a key',
    'a: &a {x: 1}\nb: &b {x: 2}\nc:\n  <<: [*a, *b]\n',
    1,
    "conflicting ID 'x'",
  ],
  ['a merge of a scalar', 'a:\n  <<: hunter2\n', 2, 'needs a mapping'],
  ['a tab as indentation', 'a:\n\tb: hunter2\n', 2, 'tab'],
  ['a tab after a dash', 'a:\n-\thunter2\n', 2, 'tab'],
  ['a colon in a value', 'a: 1\nb: hunter2: x\n', 2, 'mapping values are not allowed'],
  ['a key without its colon', 'a: 1\nhunter2\n\nb: 2\n', 2, "find the ':'"],
  ['an empty key', 'a: 1\n: hunter2\n', 2, 'key before'],
  ['a line between two indentations', 'a:\n    b: 1\n  c: hunter2\nd: @\n', 3, 'indentation'],
  ['text after a closing quote', 'a: 1\nb: "x" hunter2\n', 2, 'closing quote'],
  ['an unclosed quote', 'a: 1\nb: "hunter2\nc: 3\n', 2, 'quote is never closed'],
  ['an unclosed bracket', 'a: 1\nb: [hunter2,\nc: 3\nd: 4\n', 2, 'bracket is never closed'],
  ['a missing comma', 'a: {b: "hunter2"\n  c: 2}\n', 2, "expected ','"],
  ['words that a comment parts in brackets', '[a # c\n hunter2]', 2, "expected ','"],
  ['a colon before a bracket', 'a: [hunter2:]', 1, "unexpected ':'"],
  ['a block indicator after a value', 'a: hunter2\n|\n', 2, 'indentation'],
  ['text after a block indicator', 'a: >hunter2\n', 1, "follows '|'"],
  ['a second document', 'a: hunter2\n---\nb: 2\n', 2, 'second document'],
  ['text after the end', 'a: 1\n...\nhunter2\n', 3, 'ends the document'],
  ['an end with no document', '...\n', 1, 'has not begun'],
  ['an unknown escape', 'a: "C:\\hunter2"', 1, 'unknown escape'],
  ['an escaped surrogate pair', 'a: "\\ud83d\\ude00"', 1, 'tojson'],
  ['a control character', 'a: 1\n# \u001b hunter2\n', 2, 'control characters'],
  ['an unknown alias', 'a: *hunter2\n', 1, 'no anchor'],
  ['a glob without quotes', 'a: *.hunter2\n', 1, 'quote'],
  ['a repeated anchor', 'a: &hunter2 1\nb: &hunter2 2\n', 2, 'already defined'],
  ['an unknown tag', 'a: 1\nb: !hunter2\n  c: 1\n', 2, 'tag'],
  ['an undeclared tag handle', 'a: !hunter2!x 1\n', 1, 'tag'],
  ['a tag that does not fit', 'a: !!int hunter2\n', 1, '!!int'],
  ['a reserved first character', 'a: @hunter2\n', 1, 'cannot start'],
  ['a lone equals sign', 'a: =\n', 1, 'quote it'],
  ['unrendered Jinja', 'a: {{ hunter2 }}\n', 1, 'Jinja'],
];

function faultOf(text, limits = {}) {
  try {
    withLimits({ ...DEFAULT_LIMITS, ...limits }, () => loadYaml(text));
  } catch (fault) {
    return fault;
  }
}

test.each(ACCEPTED)('reads %s', (_, text, expected) => {
  expect(repr(loadYaml(text))).toBe(expected);
  expect(repr(loadFully(text))).toBe(expected);
});

test.each(REJECTED)('rejects %s', (_, text, line, words) => {
  const fault = faultOf(text);
  expect(fault.code).toBe('yaml');
  expect(fault.message).toContain(words);
  expect(fault.message).not.toContain('hunter2');
  expect(text.slice(0, fault.offset).split('\n')).toHaveLength(line);
});

test.each(['a: |\n  x\u2028  y\n', '[? ]]', 'a: !!str {=: b}'])(
  'refuses %j, which it cannot be sure of',
  (text) => {
    expect(faultOf(text).code).toBe('unsupported');
  },
);

test('a key may have 1,024 characters, as in libyaml', () => {
  expect(faultOf(`${'k'.repeat(1024)}: 1`)).toBeUndefined();
  expect(faultOf(`${'😀'.repeat(1024)}: 1`)).toBeUndefined();
  expect(faultOf(`${'k'.repeat(1025)}: 1`).code).toBe('yaml');
});

test.each([loadYaml, loadFully])('makes OrderedDicts on request', (load) => {
  expect(repr(load('a: {b: 1}', { ordered: true }))).toBe("OrderedDict([('a', OrderedDict([('b', 1)]))])");
});

test("PyYAML's own rules keep octals and the last of a repeated key", () => {
  expect(repr(loadYaml('{a: 1, a: 010}', { stock: true }))).toBe("{'a': 8}");
});

test('an alias is the same object as its anchor', () => {
  const [first, second] = loadYaml('[&a [1], *a]');
  expect(second).toBe(first);
});

describe('limits', () => {
  test.each([
    ['brackets', (n) => '['.repeat(n) + ']'.repeat(n)],
    ['dashes', (n) => `${'- '.repeat(n)}x`],
    ['an alias', (n) => `- &a [[x]]\n${'- '.repeat(n - 2)}*a`],
  ])('nesting through %s', (_, nested) => {
    expect(faultOf(nested(200))).toBeUndefined();
    expect(faultOf(nested(201)).code).toBe('limit');
    expect(faultOf(nested(100_000)).code).toBe('limit');
  });

  test('aliases count all the nodes that they stand for', () => {
    const text = 'a: &a [1, 2]\nb: &b [*a, *a]\nc: *b\n';
    expect(faultOf(text, { aliases: 13 })).toBeUndefined();
    expect(faultOf(text, { aliases: 12 }).code).toBe('limit');
  });

  test('a billion laughs are refused', () => {
    const levels = Array.from({ length: 30 }, (_, i) => `- &n${i + 1} [*n${i}, *n${i}]`);
    expect(faultOf(['- &n0 lol', ...levels].join('\n')).message).toContain('"aliases"');
  });

  test('an alias inside its own anchor is refused', () => {
    expect(faultOf('&a [*a]').code).toBe('limit');
  });
});

test('an observer is told where entries and scalars were written', () => {
  const text = 'a: &a\n  x: [1,\n"two\nlines"]\nb:\n  <<: *a\n  e:\n';
  const entries = [];
  const scalars = [];
  const observer = {
    entry: (_, key, { start }) => entries.push([key, start]),
    scalar: (value, start, end, plain, isKey) => isKey || scalars.push([value, start, end, plain]),
  };
  loadYaml(text, { observer });
  expect(entries).toEqual([
    [0, 12],
    [1, 16],
    ['x', 8],
    ['a', 0],
    ['x', 8],
    ['e', 42],
    ['b', 28],
  ]);
  expect(scalars).toEqual([
    [1, 12, 13, true],
    ['two lines', 16, 25, false],
    [null, 44, 44, true],
  ]);
});
