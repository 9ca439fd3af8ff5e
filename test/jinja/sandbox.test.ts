import { describe, expect, test } from 'vitest';
import { ask, memorySite } from '../site.js';

function render(source, limits = {}, files = {}) {
  return ask('render', { source, renderer: 'jinja', files }, memorySite({ limits }));
}

describe('no template reaches JavaScript', () => {
  const objects = [
    "''",
    '[]',
    '{}',
    '1',
    '1.5',
    '(1,)',
    'range',
    'range(1)',
    'namespace()',
    'cycler(1)',
    'm',
    'self',
    'grains',
    "''.upper",
  ];
  const names = [
    'constructor',
    '__proto__',
    'prototype',
    '__class__',
    'toString',
    'length',
    'environment',
    'typeName',
  ];

  test.each(objects)('through the attributes of %s', (object) => {
    const probes = names.map((name) => `(${object}).${name} is defined or (${object})['${name}'] is defined`);
    expect(render(`{% macro m() %}{% endmacro %}{{ ${probes.join(' or ')} }}`).text).toBe('False');
  });

  test.each([
    '{{ process }}',
    '{{ globalThis }}',
    '{{ e }}',
    '{{ k0 }}',
    '{{ 1 | constructor }}',
    '{{ 1 is toString }}',
    '{% constructor %}',
  ])('through the name in %s', (source) => {
    expect(render(source).code).toMatch(/^(undefined|syntax)$/);
  });

  test('through text that looks like code', () => {
    const text = '\'"`$\\{1}*/);throw 1;//\u2028';
    expect(render(`${text}{% set __proto__ = 1 %}{{ {'__proto__': __proto__} }}`).text).toBe(
      `${text}{'__proto__': 1}`,
    );
  });
});

describe('limits', () => {
  const loop = (count) => `{% for i in range(${count}) %}x{% endfor %}`;
  const recursion = (depth) => `{% macro m(n) %}{{ m(n - 1) if n }}{% endmacro %}{{ m(${depth}) }}`;

  test.each([
    ['steps', 1000, loop(900), loop(1100)],
    ['output', 1000, loop(1000), loop(1001)],
    ['output', 1000, "{{ 'x' * 500 ~ 'x' * 500 }}", "{% set _ = 'x' * 500 ~ 'x' * 501 %}"],
    ['recursion', 50, recursion(48), recursion(50)],
  ])('%s of %i, also through an include', (name, limit, within, beyond) => {
    const limits = { [name]: limit };
    const refusal = { code: 'limit', detail: expect.stringContaining(`"${name}"`) };
    expect(render('{% include "a" %}', limits, { a: within }).status).toBe(200);
    expect(render(beyond, limits)).toMatchObject(refusal);
    expect(render('{% include "a" %}', limits, { a: beyond })).toMatchObject({ ...refusal, file: 'a' });
  });

  test.each([
    [
      'a list that grows as it is walked',
      '{% set l = [1] %}{% for i in l %}{% do l.append(i) %}{% endfor %}',
    ],
    ['a file that includes itself', '{% include "a" %}'],
    ['a template that extends itself', '{% extends "b" %}'],
    [
      'a string that doubles',
      "{% set n = namespace(s='x') %}{% for i in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
    ],
    ['a renderer that renders itself', "{{ salt.slsutil.renderer('salt://c') }}"],
    ['a list inside itself', '{% set l = [] %}{% do l.append(l) %}{{ l }}'],
    ['endless logging', "{% for i in range(99999) %}{% do salt.log.info('x' * 9999) %}{% endfor %}"],
  ])('stop %s', (_, source) => {
    const files = {
      a: '{% include "a" %}',
      b: '{% extends "b" %}',
      c: "{{ salt.slsutil.renderer('salt://c') }}",
    };
    expect(render(source, { steps: 1_000_000 }, files).code).toBe('limit');
  });

  test('let each of many names be looked for among the others, and still count the search', () => {
    const search = (count) =>
      `{% set names = range(${count}) | map('string') | list %}{{ names | select('in', names) | list | length }}`;
    expect(render(search(2000), { steps: 100_000 }).text).toBe('2000');
    expect(render(search(5000), { steps: 100_000 }).code).toBe('limit');
  });

  test('stop a render at its deadline', () => {
    const endless = '{% for i in range(99999) %}{% for j in range(99999) %}{% endfor %}{% endfor %}';
    expect(render(endless, { time: 20, steps: 1e15 }).detail).toContain('"time"');
  });
});
