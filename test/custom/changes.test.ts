import { describe, expect, test } from 'vitest';
import { render, siteOf } from './fixtures.js';

const CHANGES = [
  "d['a'] = True",
  "d['a'] = 1.0",
  "d['c'] = d.pop('b')",
  "d['a'] = d.pop('a')",
  'd.popitem()',
  'd.clear()',
  'd.update(a=2)',
  "d.setdefault('c')",
  "d |= {'b': 2}",
  "d['c'] = 1; del d['c']",
  "e['a'] = 1",
  'l[0] = True',
  'l.reverse()',
  'l.sort(reverse=True)',
  'l.clear()',
  'l *= 1000',
  'l[:] = [7, 8, 9]',
  'none.append(l.pop())',
  'heapq.heappushpop(l, 5)',
  'l[1] = None; l[1] = float(2)',
  'nested[0] = list(nested[0]); nested[0].append(1)',
  'holder = Holder(); holder.__dict__ = d; holder.a = 5',
];

const MODULE = `import heapq
class Holder: pass
one = Holder()
one.a = 1
def attributes(): return vars(one)
def set_attribute(value): one.a = value
def change(code, shown=True):
    exec(code, globals(), dict(__pillar__['data']))
    return shown and repr(__pillar__['data'])
`;

describe('a change in place shows in the template', { timeout: 60_000 }, () => {
  const site = siteOf({ '_modules/m.py': MODULE }, { limits: { time: 50_000 } });
  const many = Array.from({ length: 500 }, (_, i) => (i % 2 ? [i] : { i }));
  const pillar = { data: { many, d: { a: 1, b: 1 }, e: {}, l: [1, 2, 3], none: [], nested: [[]] } };

  test.each(CHANGES)('%s', (code) => {
    const source = `{% do salt.m.change('') %}{{ salt.m.change(${JSON.stringify(code)}) }}\n{{ pillar.data }}`;
    const [python, template] = render(source, site, { pillar }).text.split('\n');
    expect(template).toBe(python);
  });

  test('after every call, also once unused containers have been dropped', () => {
    const source = `{% for n in range(600) %}
      {%- do salt.m.change('l[0] += 1; d["a"] = l[1]') %}{% do pillar.data.l.insert(1, n) %}
      {%- if [pillar.data.l[0], pillar.data.d.a] != [n + 2, n - 1 if n else 2] %}{{ n }} {% endif %}
      {%- endfor %}done`;
    expect(render(source, site, { pillar: { data: { ...pillar.data, many: [] } } }).text).toBe('done');
  });

  test('in any one of many containers', () => {
    const source = `{% for n in range(500) %}
      {%- set key = 0 if n is odd else 'i' %}
      {%- do salt.m.change('many[%d][%r] = -1' % (n, key), False) %}
      {%- if pillar.data.many[n][key] != -1 %}{{ n }} {% endif %}
      {%- endfor %}done`;
    expect(render(source, site, { pillar }).text).toBe('done');
  });

  test("in an instance's own dict", () => {
    const source = `{% set own = salt.m.attributes() %}
      {%- for n in range(40) %}{% do salt.m.set_attribute(n) %}{{ own.a - n }}{% endfor %}`;
    expect(render(source, site).text).toBe('0'.repeat(40));
  });
});
