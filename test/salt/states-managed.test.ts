import { expect, test } from 'vitest';
import { perform } from '../../src/salt/operations/perform.js';
import { highData, lowChunks } from '../../src/salt/states/compile.js';
import { managedFiles } from '../../src/salt/states/managed.js';
import { loadJson } from '../../src/semantics/json/index.js';
import { Dict } from '../../src/semantics/values/dict.js';
import { toPlain } from '../../src/semantics/values/plain.js';
import { parseFiles, siteOf } from './states-fixture.js';

function contents(session) {
  const chunks = lowChunks(session, highData(session, ['main']).high);
  const files = chunks.flatMap((chunk) => managedFiles(session, chunk, chunks));
  return toPlain(Dict.from(files.map((file) => [file.name, file.contents() ?? null])));
}

function contentsOf(files, request = {}) {
  return perform({ read() {}, run: contents }, () => loadJson(JSON.stringify(request)), siteOf(files)).value;
}

const TREE = `--- main.sls
/srv/a:
  file.managed:
    - source: [salt://nope, salt://t]
    - template: jinja
    - mode: 640
    - makedirs: true
    - extra: e
    - defaults: {one: d1, two: d2, list: [1]}
    - context: {two: c2, group: from-context}
lines:
  file.accumulated:
    - filename: /srv/a
    - text: [x, y, x]
    - require_in: [{file: /srv/a}]
/srv/r:
  file.recurse:
    - source: salt://d
    - template: jinja
    - file_mode: '0600'
    - include_pat: E@^(sub/)?k
/srv/raw: {file.managed: [{source: 'salt://d/k'}]}
/srv/list: {file.managed: [{contents: [a, 1]}]}
/srv/bare: {file.managed: [{contents: "a\\n"}, {contents_newline: false}]}
/srv/bytes: {file.managed: [{contents: !!binary aGk=}]}
/srv/key: {file.managed: [{contents_pillar: 'a:b'}, {template: jinja}, {context: {v: 2}}]}
--- t
{{ [name, source, user, group, mode, attrs, extra, one, two, accumulator] }}
{{ [makedirs is defined, template is defined, order is defined, sls is defined and sls == 'main'] }}
--- d/k
{{ name }} {{ source }} {{ mode }} {{ include_pat is defined }}
--- d/sub/k2
{{ name }}
--- d/other
`;

// The expected texts are what `salt-call state.apply` wrote for this tree, in another folder than /srv.
test('managed files have the contents that Salt writes', () => {
  expect(contentsOf(parseFiles(TREE), { pillar: { a: { b: 'v={{ v }}' } } })).toEqual({
    '/srv/a':
      "['/srv/a', 'salt://t', None, 'from-context', '0640', None, 'e', 'd1', 'c2', {'lines': ['x', 'y']}]\n[False, False, False, False]\n",
    '/srv/bare': 'a',
    '/srv/bytes': 'hi\n',
    '/srv/key': 'v=2\n',
    '/srv/list': 'a\n1\n',
    '/srv/r/k': '/srv/r/k salt://d/k?saltenv=base 0600 False\n',
    '/srv/r/sub/k2': '/srv/r/sub/k2\n',
    '/srv/raw': '{{ name }} {{ source }} {{ mode }} {{ include_pat is defined }}\n',
  });
});

test.each(['script', 'wait_script'])(
  'cmd.%s passes only its context and the arguments that it does not know',
  (fun) => {
    const files = parseFiles(`--- main.sls
run:
  cmd.${fun}:
    - source: salt://t
    - template: jinja
    - extra: e
    - user: u
    - mode: 644
    - makedirs: true
    - args: a
    - cwd: /tmp
    - defaults: {one: d1, two: d2}
    - context: {two: c2}
--- t
{{ [one, two, extra, user, mode] }}
{{ [name, source, args, cwd, makedirs, template, context] | select('defined') | list }}
`);
    expect(contentsOf(files)).toEqual({
      run: "['d1', 'c2', 'e', 'u', 644]\n[]\n",
    });
  },
);
