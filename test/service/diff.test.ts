import { join } from 'node:path';
import { applyPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { write } from '../roots/fixtures.js';
import { folderOf, serve } from './serving.js';

const managed = (source, more = '') => `/etc/f:\n  file.managed:\n    - source: salt://${source}\n${more}`;
const JINJA = '    - template: jinja\n';
const ENV = {
  'top.sls': "{{ saltenv }}:\n  '*': [a]\n",
  'a.sls': `${managed('f.j2?saltenv={{ saltenv }}', JINJA)}run-{{ saltenv }}: test.nop\n`,
  'f.j2': '# from {{ saltenv }}, not base\n',
};
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

const root = folderOf({
  ...under('base', ENV),
  ...under('dev', ENV),
  ...under('branch', { ...ENV, 'top.sls': "base:\n  '*': [a]\n", 'f.j2': `${ENV['f.j2']}more\n` }),
  'base/one.bin': Buffer.from([0xff, 1]),
  'base/two.bin': Buffer.from([0xff, 2]),
  'master.yaml': 'file_roots: {base: [base], dev: [dev], branch: [branch]}',
});
const server = await serve({ SALTERN_CONFIG: join(root, 'master.yaml') });

const ask = (body, headers) => server.post('/diff', body, headers);

/** The entries for a change from one set of files to another, each with an SLS `x`. */
async function entries(from, to, { request = {}, ...more } = {}) {
  const side = (files) => ({ files: typeof files === 'string' ? { 'x.sls': files } : files });
  const { status, json } = await ask({
    request: { sls: ['x'], ...request },
    from: side(from),
    to: side(to),
    ...more,
  });
  expect(status).toBe(200);
  return json.data;
}

const changes = async (...args) => (await entries(...args))[0]?.changes ?? [];
const nop = (id, args = {}) =>
  `${id}:\n  test.nop: ${JSON.stringify(Object.entries(args).map(([key, value]) => ({ [key]: value })))}\n`;

describe('states', () => {
  test('are added, removed and changed, argument by argument', async () => {
    const found = await changes(
      nop('gone', { v: 1 }) + nop('kept', { same: 1, old: 2, deep: { a: 1, b: 2 }, flag: 1 }),
      nop('new', { v: [1] }) + nop('kept', { same: 1, deep: { b: 3, a: 1 }, flag: true, name: 'other' }),
    );
    expect(found.map(({ kind, id, arguments: args }) => [kind, id, args])).toEqual([
      ['added', 'new', [{ name: 'v', to: [1] }]],
      [
        'changed',
        'kept',
        [
          { name: 'name', from: 'kept', to: 'other' },
          { name: 'deep:b', from: 2, to: 3 },
          { name: 'flag', from: 1, to: true },
          { name: 'old', from: 2 },
        ],
      ],
      ['removed', 'gone', [{ name: 'v', from: 1 }]],
    ]);
  });

  test('of an SLS that only the new side has are added', async () => {
    expect(await changes({}, nop('a'))).toMatchObject([{ id: 'a', kind: 'added' }]);
    expect(await entries(nop('a'), {})).toMatchObject([
      { outcome: 'newly_fails', error: { code: 'not_found' } },
    ]);
  });

  test('are told apart by name where `names` makes several', async () => {
    const found = await changes(nop('p', { names: ['a', 'c'] }), nop('p', { names: ['a', 'b', 'c'] }));
    expect(found).toMatchObject([{ id: 'p', name: 'b', kind: 'added' }]);
  });

  test('do not change by moving, but do by asking for another order', async () => {
    const [a, b] = ['a', 'b'].map((id) => nop(id, { require_in: [{ test: 'z' }] }));
    const z = nop('z', { order: 'last' });
    expect(await changes(a + b + z, { 'x.sls': `include: [y]\n${z}${a}`, 'y.sls': b })).toEqual([]);
    expect(await changes(nop('z'), z)).toMatchObject([{ arguments: [{ name: 'order', to: 'last' }] }]);
  });

  test('do not change with the clock or chance, and unanswered calls are warnings', async () => {
    const text =
      "a:\n  test.nop:\n    - v: {{ range(99999) | random }} {{ None | strftime('%f') }} {{ salt['cmd.run']('id') }}\n";
    const { json } = await ask({ request: { sls: ['x'], files: { 'x.sls': text } }, from: {}, to: {} });
    expect(json).toMatchObject({ data: [], warnings: [{ code: 'unanswered' }], summary: { unchanged: 1 } });
  });
});

describe('sides', () => {
  test("a saltenv's own name is no change", async () => {
    expect((await ask({ from: { saltenv: 'base' }, to: { saltenv: 'dev' } })).json.data).toEqual([]);
  });

  test('a branch whose top file says base is compiled as if it were merged', async () => {
    const { json } = await ask({ from: { saltenv: 'base' }, to: { saltenv: 'branch' } });
    expect(json.data[0].changes).toMatchObject([{ files: [{ diff: expect.stringMatching(/\n\+more\n$/) }] }]);
    expect(json.warnings).toMatchObject([{ code: 'compiled_as_base' }]);
  });

  test('an earlier revision is compared with the latest', async () => {
    write(root, { 'base/edited.sls': nop('a', { v: 1 }) });
    const { revision } = (await server.post('/roots/refresh', {})).json;
    write(root, { 'base/edited.sls': nop('a', { v: 22 }) });
    await server.post('/roots/refresh', {});
    const { json } = await ask({ request: { sls: ['edited'] }, from: { revision }, to: {} });
    expect(json.data[0].changes[0].arguments).toEqual([{ name: 'v', from: 1, to: 22 }]);
    expect(json.from_revision).toBe(revision);
  });

  test("profiles differ, and a side's grains add to a minion's", async () => {
    const files = { 'd/x.sls': 'a:\n  test.nop:\n    - v: {{ slspath }} {{ grains.a }}{{ grains.b }}' };
    const { json } = await ask({
      request: { sls: ['d.x'], files },
      from: { profile: 'salt-3000' },
      to: { grains: { b: 3 } },
      minions: [{ grains: { a: 1, b: 2 } }],
    });
    expect(json.data[0].changes[0].arguments).toEqual([{ name: 'v', from: 'd/x 12', to: 'd 13' }]);
  });

  test.each([
    [{ from: {} }, 400, '"to" is required'],
    [{ from: {}, to: { saltenf: 'dev' } }, 400, 'to.saltenf'],
    [{ from: {}, to: {}, minions: [{ id: 1 }] }, 400, 'minions[0].id'],
    [{ from: {}, to: {}, minions: [{ revision: 'a' }] }, 400, 'minions[0].revision'],
    [{ from: {}, to: { now: '2025-02-30' } }, 400, '"to.now" is not a real time'],
    [{ from: {}, to: { platform: 'plan9' } }, 400, 'plan9'],
    [{ from: {}, to: { saltenv: 'dve' } }, 404, 'dve'],
    [{ from: { revision: 'abc' }, to: {} }, 404, 'abc'],
    [{ request: { sls: ['nowhere'] }, from: {}, to: {} }, 404, 'nowhere'],
  ])('%j is refused', async (body, status, detail) => {
    expect((await ask(body)).json).toMatchObject({ status, detail: expect.stringContaining(detail) });
  });
});

describe('files', () => {
  const withFile = (text, more = JINJA) => ({ 'x.sls': managed('f', more), f: text });

  test.each([
    ['a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\n', 'A\nb\nc\nd\ne\nf\ng\nh\ni\nk\nl'],
    ['', 'a\r\n'],
    ['a', ''],
  ])('the diff from %j to %j is a patch that applies', async (before, after) => {
    const [{ files }] = await changes(withFile(before, ''), withFile(after, ''));
    expect(applyPatch(before, files[0].diff, { autoConvertLineEndings: false })).toBe(after);
  });

  test('templates are compared as they render', async () => {
    expect(await changes(withFile('{{ 1 + 1 }}'), withFile('{# two #}2'))).toEqual([]);
  });

  test('a binary file, a rewritten one and one that left a folder get a note', async () => {
    const notes = async (...sides) =>
      (await changes(...sides))[0].files.map(({ name, note }) => `${name} ${note}`);
    const recurse = { 'x.sls': '/d:\n  file.recurse:\n    - source: salt://d\n', 'd/a': 'a' };
    expect(await notes(managed('one.bin'), managed('two.bin'))).toEqual([expect.stringContaining('binary')]);
    expect(await notes(withFile('a\n'.repeat(3000)), withFile('b\n'))).toEqual([
      '/etc/f differs in more than 2000 lines',
    ]);
    expect(await notes({ ...recurse, 'd/b': 'b' }, recurse)).toEqual([
      '/d/b no longer written from the roots',
    ]);
  });

  test('a template that breaks is a new failure, and one that stays broken is no change', async () => {
    expect(await entries(withFile('a'), withFile('\n{{ nothing }}'))).toMatchObject([
      {
        outcome: 'newly_fails',
        changes: [{ files: [{ error: { code: 'undefined', file: 'f', line: 2 } }] }],
      },
    ]);
    expect(await entries(withFile('{{ nothing }}'), withFile('{{ nothing }}'))).toEqual([]);
  });
});

test('minions are grouped, those that newly fail come first, and those with no change are left out', async () => {
  const side = (failing, value) =>
    `{% if grains.id in ${failing} %}{{ nothing }}{% endif %}a:\n  test.nop:\n    - v: {{ ${value} if 'web' in grains.id else 0 }}`;
  const ids = ['old', 'mended', 'db', 'web1', 'web2', 'broken'];
  const found = await entries(side("['old', 'mended']", 1), side("['old', 'broken']", 2), {
    minions: ids.map((id) => ({ id })),
  });
  expect(found.map(({ outcome, minions }) => `${outcome} ${minions}`)).toEqual([
    'newly_fails broken',
    'changes web1,web2',
    'fixed mended',
    'still_fails old',
  ]);
});

describe('pillar values', () => {
  const template = (f) => ({ 'x.sls': managed('f', JINJA), f });
  const diffOf = async (f, from, to, more) => {
    const { json } = await ask({
      request: { sls: ['x'], files: template(f) },
      from: { pillar: { v: from } },
      to: { pillar: { v: to } },
      ...more,
    });
    return json.data[0].changes[0].files[0].diff.split('\n').slice(3, -1);
  };

  test.each([
    ['pw {{ pillar.v }}!\n', 'hunter2', 'letmein', ['-pw ***!', '+pw ***!']],
    ['port {{ pillar.v }} of 8000\n', 80, 81, ['-port *** of 8000', '+port *** of 8000']],
    [
      '{{ pillar.v | upper }} {{ pillar.v | base64_encode }}\n',
      'hunter2',
      'letmein',
      ['-*** ***', '+*** ***'],
    ],
    ['{{ pillar.v | json }}\n', 'é"pass', 'è\\word', ['-"***"', '+"***"']],
    ['k: {{ pillar.v | indent(2) }}\n', 'BEGIN\nab\n', 'BEGIN\ncd\n', [' k: ***', '-  ***', '+  ***', ' ']],
    ["{{ pillar.pop('v') }}\n", 'hunter2', 'letmein', ['-***', '+***']],
    ['{{ pillar.v }}\n', 'ab'.repeat(30000), 'cd'.repeat(30000), ['-***', '+***']],
  ])('are masked in %j, which still shows as changed', async (f, from, to, lines) => {
    expect(await diffOf(f, from, to)).toEqual(lines);
  });

  test('that match by chance are not masked, and do not part minions with the same changes', async () => {
    const minions = [{ id: 'a' }, { id: 'b', pillar: { word: 'bar' } }, { id: 'c' }];
    expect(await entries(nop('x'), nop('x', { v: 'foo bar' }), { minions })).toMatchObject([
      { minions: ['a', 'b', 'c'], changes: [{ arguments: [{ to: 'foo bar' }] }] },
    ]);
  });

  test('are shown when asked for', async () => {
    expect(await diffOf('{{ pillar.v }}\n', 'hunter2', 'letmein', { show_pillar: true })).toEqual([
      '-hunter2',
      '+letmein',
    ]);
  });

  test('of one side are masked in the grains of the other, in IDs, keys and lists too', async () => {
    const { text, json } = await ask({
      request: { sls: ['x'] },
      from: {
        files: {
          'x.sls': nop('id-hunter2', { v: [{ hunter2: 'is hunter2' }] }).replaceAll(
            'hunter2',
            '{{ grains.v }}',
          ),
        },
        grains: { v: 'hunter2' },
      },
      to: { files: { 'x.sls': '' }, pillar_override: { v: 'hunter2' } },
    });
    expect(json.data[0].changes).toMatchObject([
      { id: 'id-***', arguments: [{ from: [{ '***': 'is ***' }] }] },
    ]);
    expect(text).not.toContain('hunter2');
  });
});

describe('as Markdown', () => {
  const comment = async (f, minions) => {
    const to = { files: { 'x.sls': managed('f', JINJA), f } };
    const reply = await ask(
      { request: { sls: ['x'] }, from: { files: { 'x.sls': '' } }, to, minions },
      { accept: 'text/markdown' },
    );
    expect(reply.headers.get('content-type')).toBe('text/markdown; charset=utf-8');
    return reply.text;
  };

  test("users' text cannot leave its code", async () => {
    const text = await comment("````\n{{ '\\r' }}<img src=x>\n", [{ id: '`@all\n# <b>' }]);
    expect(text).toContain('**1 minion changed: `` `@all\\n# <b> ``**\n\n`````diff\n');
    expect(text).toMatch(/\n\+````\n\+\\r<img src=x>\n`````\n\n<details>/);
  });

  test('its size is bounded, and it says what it leaves out', async () => {
    const minions = Array.from({ length: 60 }, (_, index) => ({ id: `m${index}` }));
    const text = await comment(
      "{% for n in range(300) %}{{ grains.id }} {{ 'é' * 50 }}\n{% endfor %}",
      minions,
    );
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(60_000);
    expect(text).toMatch(/60 minions: 60 changed.*more lines\n```\n\nNot shown: \d+ more groups/s);
  });
});

test('a changed script is a change of the state that runs it', async () => {
  const side = (script) => ({ 'x.sls': 'run: {cmd.script: [source: salt://s, template: jinja]}', s: script });
  expect(await changes(side('echo {{ 1 }}\n'), side('echo {{ 1 + 1 }}\n'))).toMatchObject([
    { id: 'run', files: [{ name: 'run', diff: expect.stringContaining('-echo 1\n+echo 2\n') }] },
  ]);
});
