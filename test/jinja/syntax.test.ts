import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Fault } from '../../src/base/fault.js';
import { DEFAULT_LIMITS } from '../../src/base/limits.js';
import { DEFAULT_LEXER_OPTIONS } from '../../src/jinja/syntax/nodes.js';
import { normalizeNewlines, parse } from '../../src/jinja/syntax/parse.js';

const tree = (source, options = {}, tags = {}) =>
  parse(source, { ...DEFAULT_LEXER_OPTIONS, ...options }, tags);

function faultOf(source, options = {}) {
  try {
    tree(source, options);
  } catch (error) {
    return error;
  }
}

/** A source with `§` where an offset should be. */
const marked = (text) => [text.replace('§', ''), normalizeNewlines(text).indexOf('§')];

describe('syntax errors', () => {
  test.each([
    ['a\n{% §if x %}\nb\n', "the 'if' block on line 2 is not closed with 'endif'"],
    ['a\r\n\r\n{% §if x %}{% else %}', "the 'if' block on line 3"],
    ['{% for a in b %}\n{% §if a %}\n{% endfor %}', "not closed with 'endif' before the 'endfor' on line 3"],
    ['{% if a %}\n{% §endfor %}', "unexpected tag 'endfor': the 'if' block on line 1"],
    ['{% §endif %}', 'no block is open'],
    ['a §{# b\nc', "comment is never closed with '#}'"],
    ['a §{% raw %} b', "'raw' block is never closed"],
    ['a: §{{ b\nc: d', "tag is never closed with '}}'"],
    ['a: §{{ b\nc: {{ d }}', "tag is never closed with '}}'"],
    ['a: §{{ b }\nc: {{ d }}', "tag is never closed with '}}'"],
    ['§{% set a = 1\n{% set b = 2 %}', "tag is never closed with '%}'"],
    ['§{% if', "tag is never closed with '%}'"],
    ["{{ §'a }}\nb", 'string is never closed'],
    ["{{ §'a }}\n{{ 'b' }}", 'string is never closed'],
    ['{{ f§(1,\n2 }}', "'(' is never closed"],
    ['{% set a = §[1,\n2 %}', "'[' is never closed"],
    ["{% set a = §{'b': {'c': 1}\n-%}\n", "'{' is never closed"],
    ["{{ §{'b': 1 }}", "'{' is never closed"],
    ['{{ §[1, 2', "'[' is never closed"],
    ["{% set a = {\n'b': 1\n§'c': 2} %}", "expected ',', got a string"],
    ['{{ a §b }}', "expected '}}', got 'b'"],
    ['{{ a + §}}', "expected an expression, got '}}'"],
    ['{{ a | §1 }}', "expected a name, got '1'"],
    ['{{ a §) }}', "unexpected ')'"],
    ['{{ a §&& b }}', "unexpected character '&'"],
    ['{{ §“a” }}', 'U+201C'],
    ["{{ 'C:§\\Users' }}", 'incomplete \\U escape'],
    ['{{ f(a=1, §2) }}', 'a positional argument follows a keyword argument'],
    ['{% set §none = 1 %}', 'cannot assign to a constant'],
    ["{% set a§['b'] = 1 %}", "expected '=', got '['"],
    ['{% macro m(a=1, §b) %}{% endmacro %}', "'b' needs a default"],
    ["{% from 'a' import §_b %}", 'cannot be imported'],
    ['{% §constructor %}', "unknown tag 'constructor'"],
  ])('%j', (text, detail) => {
    const [source, offset] = marked(text);
    expect(faultOf(source)).toMatchObject({
      code: 'syntax',
      offset,
      message: expect.stringContaining(detail),
    });
  });

  test('an unknown tag suggests known ones, and the end tags of the open block', () => {
    expect(faultOf("{% inclde 'a' %}").suggestions.map(String)).toEqual(['include']);
    expect(faultOf('{% if a %}{% elseif b %}{% endif %}').suggestions.map(String)).toContain('elif');
  });

  test('a character named in an escape is refused', () => {
    expect(faultOf("{{ '\\N{DASH}' }}")).toMatchObject({ code: 'unsupported', offset: 4 });
  });
});

describe('offsets', () => {
  test.each([
    ['{{ §a }}', 'Name'],
    ['{{ §[1] }}', 'List'],
    ['{{ a.§b }}', 'Getattr'],
    ['{{ a§[1] }}', 'Getitem'],
    ['{{ a§() }}', 'Call'],
    ['{{ a | §b(1) }}', 'Filter'],
    ['{{ a is §b }}', 'Test'],
    ['{{ a §+ b }}', 'BinExpr'],
    ['{{ a §not in b }}', 'Compare'],
    ['{{ a §or b }}', 'Or'],
    ['{# a -#}\r\n  §b', 'TemplateData'],
  ])('%j', (text, kind) => {
    const [source, at] = marked(text);
    expect(tree(source).body).toMatchObject([{ nodes: [{ kind, at }] }]);
  });
});

test('a node knows all of its text', () => {
  const source = '{%- if (a + 1).b | f(c=2) -%} x {{ d[1:] is not t }}{% elif e %}y{% endif %} z';
  const textOf = ({ start, end }) => source.slice(start, end);
  const [branch] = tree(source).body;
  const { test: filter, body, elif } = branch;
  const [output] = body;
  const nodes = [
    branch,
    filter,
    filter.node,
    filter.node.node,
    filter.kwargs[0],
    ...output.nodes,
    ...output.extents,
    ...elif,
  ];
  expect(nodes.map(textOf)).toEqual([
    source.slice(0, -2),
    '(a + 1).b | f(c=2)',
    '(a + 1).b',
    'a + 1',
    'c=2',
    'x ',
    'd[1:] is not t',
    'x ',
    '{{ d[1:] is not t }}',
    '{% elif e %}y',
  ]);
});

test("an extension's tag reads its own syntax", () => {
  const capture = (parser, at) => {
    parser.expectName('as');
    const target = parser.parseAssignTarget();
    return [{ kind: 'AssignBlock', at, target, filter: null, body: parser.parseStatements('end') }];
  };
  expect(tree('{% capture as a %}b{% end %}', {}, { capture }).body).toMatchObject([
    { kind: 'AssignBlock', at: 3, target: { name: 'a' }, body: [{ nodes: [{ data: 'b' }] }] },
  ]);
});

describe('the nesting limit', () => {
  test.each([
    ['brackets', (n) => `{{ ${'('.repeat(n)}1${')'.repeat(n)} }}`],
    ['blocks', (n) => '{% if a %}'.repeat(n) + '{% endif %}'.repeat(n)],
    ['signs', (n) => `{{ ${'-'.repeat(n)}1 }}`],
    ['negations', (n) => `{{ ${'not '.repeat(n)}1 }}`],
    ['conditions', (n) => `{{ ${'1 if 1 else '.repeat(n)}1 }}`],
    ['sums', (n) => `{{ 1${' + 1'.repeat(n)} }}`],
    ['filters', (n) => `{{ 1${' | abs'.repeat(n)} }}`],
  ])('holds for %s', (_name, nested) => {
    expect(faultOf(nested(DEFAULT_LIMITS.nesting))).toBeUndefined();
    expect(faultOf(nested(DEFAULT_LIMITS.nesting + 1))).toMatchObject({ code: 'limit' });
    expect(faultOf(nested(20_000))).toMatchObject({ code: 'limit' });
  });

  test('does not count what stands side by side', () => {
    expect(faultOf(`{% if a %}${'{% elif b %}{{ c ~ d }}'.repeat(2000)}{% endif %}`)).toBeUndefined();
  });
});

test('any source gives a tree, or a Fault that points into it', () => {
  const pieces =
    `{{ }} {% %} {# #} - + ( ) [ ] { } , : . | ~ = == * ** ' " \\ # ## ! 0 1 1.5 0x e _ a é 😀 \ud800
    if else elif endif for in endfor set endset raw endraw macro call block with from import as is not`.split(
      / +/,
    );
  const source = fc
    .tuple(
      fc.constantFrom('', '{{ ', '{% ', '# '),
      fc.array(fc.constantFrom(...pieces, '\r'), { maxLength: 20 }),
    )
    .chain(([start, parts]) => fc.constantFrom(start + parts.join(''), start + parts.join(' ')));
  const options = fc.record({
    trim_blocks: fc.boolean(),
    lstrip_blocks: fc.boolean(),
    line_statement_prefix: fc.constantFrom(null, '#', ''),
    line_comment_prefix: fc.constantFrom(null, '##', ''),
    variable_end_string: fc.constantFrom('}}', '}', ''),
    comment_start_string: fc.constantFrom('{#', '{#', ''),
    comment_end_string: fc.constantFrom('#}', '#}', ''),
  });
  const property = fc.property(source, options, (text, chosen) => {
    const fault = faultOf(text, chosen);
    return (
      fault === undefined || (fault instanceof Fault && fault.offset >= 0 && fault.offset <= text.length)
    );
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
