import { expect, test } from 'vitest';
import { ask } from '../site.js';

function linesOf(request) {
  const { text, lines } = ask('render', { explain: true, ...request });
  return lines.map(({ file, line }, index) => `${text.split('\n')[index].trim()} < ${file}:${line}`);
}

test.each(['\n', '\r\n'])('each line names what wrote it, through loops, macros and includes (%j)', (end) => {
  const files = {
    'a.sls':
      "{% from 'm.jinja' import m -%}\n{% for n in [1, 2] -%}\nk{{ n }}:\n  {{ m(n) }}\n{% endfor -%}\n{% include 'i.jinja' %}\nz: é😀\nend: 1\n".replaceAll(
        '\n',
        end,
      ),
    'm.jinja': '{% macro m(n) -%}\nv: {{ n }}\n{%- endmacro %}',
    'i.jinja': '{# a comment -#}\ni: 1',
  };
  expect(linesOf({ sls: 'a', files })).toEqual([
    'k1: < a.sls:3',
    'v: 1 < m.jinja:2',
    'k2: < a.sls:3',
    'v: 2 < m.jinja:2',
    'i: 1 < i.jinja:2',
    'z: é😀 < a.sls:7',
    'end: 1 < a.sls:8',
  ]);
});

test('the lines of one expression share its place, and lines come only on request', () => {
  const request = { path: 't.j2', files: { 't.j2': "a\n{{ 'b\\nc' }}\nd" } };
  expect(linesOf(request)).toEqual(['a < t.j2:1', 'b < t.j2:2', 'c < t.j2:2', 'd < t.j2:3']);
  expect(ask('render', request).lines).toBeUndefined();
});

test.each([
  ['t.tftpl', `a\n%{ for x in list ~}\nv \${x}\n%{ endfor ~}\nz\n`],
  ['t.gotmpl', 'a\n{{ range .list -}}\nv {{ . }}\n{{ end -}}\nz\n'],
])('the lines of %s are found too', (path, text) => {
  const lines = linesOf({ path, files: { [path]: text }, context: { list: [1, 2] } });
  expect(lines).toEqual([`a < ${path}:1`, `v 1 < ${path}:3`, `v 2 < ${path}:3`, `z < ${path}:5`]);
});
