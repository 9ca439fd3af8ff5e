import { describe, expect, test } from 'vitest';
import { ask, memorySite } from '../site.js';

const FILE = 'app/conf.gotmpl';
const request = (text, more) => ({ path: FILE, files: { [FILE]: text }, ...more });
const go = (text, more, site) => ask('render', request(text, more), site);

describe('variables', () => {
  test('the extension chooses the engine, and .tmpl stays Jinja', () => {
    expect(go('{{ len "ab" }}').text).toBe('2');
    expect(ask('render', { path: 'a.tmpl', files: { 'a.tmpl': '{{ "ab" | length }}' } }).text).toBe('2');
  });

  test('without a context, the dot has what Jinja has', () => {
    const reply = go('{{ .grains.id }} {{ .pillar.a }} {{ .opts.test }} {{ .tpldir }}', { pillar: { a: 1 } });
    expect(reply).toMatchObject({ text: 'minion 1 false app', warnings: [{ code: 'not_in_salt', line: 1 }] });
    expect(go('{{ salt "slsutil.serialize" "json" . }}', { pillar: { a: 1 } }).text).toContain(
      '"pillar": {"a": 1}',
    );
  });

  test('the pillar is compiled only if it is read', () => {
    const site = memorySite({ pillarRoots: { base: { 'top.sls': '{{ broken' } } });
    expect(go('{{ .grains.id }}', {}, site)).toMatchObject({ text: 'minion', warnings: [] });
    expect(go('{{ .pillar.a }}', {}, site).status).toBe(422);
  });

  test('with a context, the dot is that alone, and salt reaches the rest', () => {
    const reply = go(
      '{{ . }} {{ salt "grains.get" "id" }} {{ 80 | salt "pillar.get" "port" }}\n{{ .grains.id }}',
      { context: { a: 1 } },
    );
    expect(reply.text).toBe('map[a:1] minion 80\n<no value>');
    expect(reply.warnings).toMatchObject([
      { code: 'no_value', line: 2, detail: expect.stringContaining('context alone') },
    ]);
  });

  test('keys that YAML read as numbers are text, as in JSON', () => {
    const site = memorySite({
      pillarRoots: { base: { 'top.sls': "base: {'*': [a]}", 'a.sls': 'ports: {80: a, 443: b}' } },
    });
    expect(go('{{ .pillar.ports }} {{ index .pillar.ports "80" }}', {}, site).text).toBe('map[443:b 80:a] a');
  });

  test('an SLS can be a Go template', () => {
    const files = { 'a.sls': '#!go|yaml\n{{ .sls }}-{{ .grains.id }}:\n  test.nop: []\n' };
    expect(Object.keys(ask('states', { sls: ['a'], files }).data)).toEqual(['a-minion']);
  });

  test('/context lists what was read', () => {
    const text =
      '{{ with .pillar.db }}{{ .host }}{{ end }}{{ index .grains "os" }}{{ salt "pillar.get" "x" }}';
    expect(ask('context', request(text, { pillar: { db: { host: 'h' } } })).reads).toEqual({
      grains: ['os'],
      pillar: ['db', 'db:host', 'x'],
      opts: [],
      functions: ['pillar.get'],
    });
  });
});

describe('errors', () => {
  test.each([
    ['a\n{{ prinft "x" }}', 'syntax', 4, "Did you mean 'print' or 'printf'"],
    ['a\r\n{{ $port := 1 }}{{ $prot }}', 'syntax', 20, "Did you mean '$port'"],
    ['é\n {{ range .a }}\n', 'syntax', 2, 'has no {{end}}'],
    ['\n{{ .a | toYaml }}', 'unsupported', 9, "Sprig's"],
    ['\r\n{{ .grains.id.x }}', 'runtime', 14, "string has no field 'x'"],
    ['\n{{ 1 | eq "1" }}', 'runtime', 8, 'eq: string cannot be compared with int'],
    ['{{ define "user" }}{{ end }}\n{{ template "usr" }}', 'template_not_found', 1, "Did you mean 'user'"],
    ['\n{{ salt "cmd.run" "id" }}', 'needs_answer', 4, 'cmd.run'],
    ['\n{{ salt 1 }}', 'runtime', 4, 'the name of a function'],
    ['\n{{ slice "é" 1 }}', 'unsupported', 4, 'not UTF-8'],
    ['\n{{ printf "%p" . }}', 'unsupported', 4, 'address'],
  ])('%j', (text, code, column, detail) => {
    const reply = go(text);
    expect(reply).toMatchObject({
      status: 422,
      code,
      file: FILE,
      line: 2,
      column,
      detail: expect.stringContaining(detail),
    });
    expect(reply.excerpt).toContain(text.split('\n')[1]);
  });

  test('the chain has the calls of named templates', () => {
    const text =
      '{{ define "a" }}{{ len 1 }}{{ end }}\n{{ define "b" }}{{ template "a" }}{{ end }}\n{{ template "b" }}';
    expect(go(text)).toMatchObject({ line: 1, chain: [{ line: 3 }, { line: 2 }] });
  });

  test('a fault in the YAML is on the line of the template', () => {
    const source = '{{ range 5 }}k{{ . }}: é\n{{ end }}bad: {{ "a: b" }}\n';
    expect(ask('render', { source, renderer: 'go|yaml' })).toMatchObject({ code: 'yaml', line: 2 });
  });

  test('<no value> is a warning with a suggestion', () => {
    expect(go('{{ .hots }}', { context: { host: 'a' } }).warnings).toMatchObject([
      { code: 'no_value', file: FILE, detail: expect.stringContaining("Did you mean 'host'") },
    ]);
    expect(go('{{ or .hots "b" }}', { context: { host: 'a' } }).warnings).toEqual([]);
  });

  test.each([
    '{{ range .pillar.key }}{{ end }}',
    '{{ index .grains .pillar.key }}',
    '{{ salt "slsutil.deserialize" .pillar.key "" }}',
  ])('%s does not show the pillar value', (text) => {
    const { text: _, needs, ...shown } = go(text, { pillar: { key: 'hunter2-secret' } });
    expect(shown.detail ?? shown.warnings[0].detail).toBeTruthy();
    expect(JSON.stringify(shown)).not.toContain('hunter2');
  });
});

test.each([
  ['steps', 1000, (n) => `{{ range ${n} }}{{ end }}`, 900, 1100],
  ['output', 1000, (n) => `{{ range ${n} }}a{{ end }}`, 200, 1001],
  ['output', 1000, (n) => `{{ $s := "a" }}{{ range ${n} }}{{ $s = print $s $s }}{{ end }}`, 9, 10],
  ['output', 1000, (n) => `{{ $s := printf "%${n}d" 1 }}`, 1000, 1001],
  ['nesting', 5, (n) => `{{ ${'('.repeat(n)}1${')'.repeat(n)} }}`, 5, 6],
  ['nesting', 5, (n) => '{{ if 1 }}'.repeat(n) + '{{ end }}'.repeat(n), 5, 6],
  [
    'recursion',
    5,
    (n) =>
      `{{ define "r" }}{{ with . }}{{ template "r" slice . 1 }}{{ end }}{{ end }}{{ template "r" "${'a'.repeat(n)}" }}`,
    4,
    5,
  ],
])('the limit %s holds from both sides', (name, limit, textOf, within, beyond) => {
  const site = memorySite({ limits: { [name]: limit } });
  expect(go(textOf(within), {}, site).status).toBe(200);
  expect(go(textOf(beyond), {}, site)).toMatchObject({
    code: 'limit',
    line: 1,
    detail: expect.stringContaining(name),
  });
});
