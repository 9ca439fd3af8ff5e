import { describe, expect, test } from 'vitest';
import { ask } from '../site.js';

const CONTEXT = { name: 'web', vm: { size: 2 }, ips: ['a', 'b'] };
const UNKNOWN = ['id', 'vm:ip', 'ips:1'];
const render = (renderer, source, more) =>
  ask('render', { renderer, source, context: CONTEXT, unknown: UNKNOWN, ...more });

describe.each(
  Object.entries({
    jinja: {
      values: [
        [
          '{{ name }} {{ vm.size }} {{ vm.ip }} {{ ips | length }} {{ ips[0] }} {{ ips[1] }}',
          'web 2 <computed> 2 a <computed>',
        ],
        [
          '{{ id | upper }} {{ id.a }} {{ id == "x" }} {{ "b" in ips }}',
          '<computed> <computed> <computed> <computed>',
        ],
        ['{{ false and id }} {{ salt["pillar.get"](id) }}', 'False <computed>'],
      ],
      branches: ['{% if id %}y{% else %}n{% endif %}', '{% for a in id %}y{% else %}n{% endfor %}'],
    },
    go: {
      values: [
        [
          '{{ .name }} {{ .vm }} {{ len .ips }} {{ range .ips }}{{ . }},{{ end }}',
          'web map[ip:<computed> size:2] 2 a,<computed>,',
        ],
        [
          '{{ len .id }} {{ .id.a }} {{ eq .id "x" }} {{ not .id }}',
          '<computed> <computed> <computed> <computed>',
        ],
        ['{{ printf "%x" .ips }} {{ html .vm }} {{ index .ips 1 0 }}', '<computed> <computed> <computed>'],
        ['{{ and false .id }} {{ or .id 1 }} {{ salt "pillar.get" .id }}', 'false <computed> <computed>'],
        ['{{ salt "slsutil.serialize" "json" .vm | len }}', '<computed>'],
      ],
      branches: [
        '{{ if eq .id 1 }}y{{ else }}n{{ end }}',
        '{{ with .id }}y{{ else }}n{{ end }}',
        '{{ range .id }}y{{ else }}n{{ end }}',
      ],
    },
    liquid: {
      values: [
        [
          '{{ name | upcase }} {{ vm.ip }} {{ ips | size }} {{ ips | join: "," }}',
          'WEB <computed> 2 a,<computed>',
        ],
        [
          '{{ id | upcase }} {{ id.size }} {{ id.a.b }} {{ vm[id] }}',
          '<computed> <computed> <computed> <computed>',
        ],
        ['{{ 1 | plus: id }} {{ ips | sort }} {{ ips | join | size }}', '<computed> <computed> <computed>'],
        [
          '{{ name | default: id }} {{ id | default: 1 }} {{ "pillar.get" | salt: id }}',
          'web <computed> <computed>',
        ],
        ['{% if id or name %}y{% endif %}{% if id and false %}y{% endif %} {% include id %}', 'y <computed>'],
        ['{% capture c %}a{{ id }}{% endcapture %}{{ c }} {{ c | size }}', 'a<computed> <computed>'],
      ],
      branches: [
        '{% if id %}y{% else %}n{% endif %}',
        '{% if id != 1 %}y{% else %}n{% endif %}',
        '{% if ips contains "b" %}y{% else %}n{% endif %}',
        '{% unless id %}n{% endunless %}',
        '{% case id %}{% when id %}y{% else %}n{% endcase %}',
        '{% case name %}{% when id %}y{% else %}n{% endcase %}',
        '{% for a in id %}y{% else %}n{% endfor %}',
        '{% for a in ips limit: id %}y{% else %}n{% endfor %}',
        '{% assign r = (1..id) %}{{ r }}n',
      ],
    },
  }),
)('%s', (renderer, { values, branches }) => {
  test.each(values)('%s', (source, text) => {
    expect(render(renderer, source)).toMatchObject({ text, warnings: [{ code: 'unknown_value' }] });
  });

  test.each(branches)('%s', (source) => {
    expect(render(renderer, `\n${source}`)).toMatchObject({
      text: '\nn',
      warnings: [{ code: 'unknown_value' }, { code: 'unknown_branch', line: 2 }],
    });
  });
});

test('hcl leaves a whole directive open', () => {
  const { text, warnings } = render(
    'hcl',
    `\${name} \${upper(vm.ip)} \${length(ips)}\n%{ if id }y%{ else }n%{ endif }`,
  );
  expect(text).toBe('web <computed> 2\n<computed>');
  expect(warnings).toMatchObject([{ code: 'unknown_value' }, { code: 'unknown_branch', line: 2 }]);
});

test('the text <computed> is only text while nothing is unknown', () => {
  const more = { unknown: [], context: { a: '<computed>' } };
  expect(render('go', '{{ len .a }}', more)).toMatchObject({ text: '10', warnings: [] });
  expect(render('liquid', '{{ a | size }}', more)).toMatchObject({ text: '10', warnings: [] });
});

test('a path needs no context, and may lie inside another', () => {
  expect(render('go', '{{ . }}', { context: undefined, unknown: ['a:b', 'c', 'c:d'] }).text).toBe(
    'map[a:map[b:<computed>] c:<computed>]',
  );
});

test.each(['name:first', 'ips:2', 'ips:x', 'vm:', ''])('the path %j is refused', (path) => {
  expect(render('go', '', { unknown: [path] })).toMatchObject({
    status: 400,
    detail: expect.stringContaining(`'${path}'`),
  });
});

test('/context shows the gaps', () => {
  const fields = { path: 'a.jinja', files: { 'a.jinja': '' }, context: CONTEXT, unknown: UNKNOWN };
  expect(ask('context', fields).data.vm).toEqual({ size: 2, ip: '<computed>' });
});
