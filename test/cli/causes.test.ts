import { describe, expect, test } from 'vitest';
import { repository, tempFolder, write } from '../roots/fixtures.js';
import { saltern } from './running.js';

const NAMES = ['a', 'b', 'c'];
const TOP = { 'top.sls': "base:\n  '*': [a, b, c]\n" };
const each = (textOf) => Object.fromEntries(NAMES.map((name) => [`${name}.sls`, textOf(name)]));
const using = (value) => (name) => `${name}: {test.nop: [v: {{ ${value} }}]}\n`;
const causesIn = async (files) => (await saltern(tempFolder(files), 'check --json')).json().causes;

describe('one cause, one finding', () => {
  const behindMap = {
    ...TOP,
    ...each((name) => `{% from 'map.jinja' import linux %}\n${using(`linux.${name}${name}${name}`)(name)}`),
    'map.jinja': "{% set linux = salt['pillar.get']('linux:system', {}) %}",
    'tests/pillar/one.sls': 'linux: {}\n',
    'tests/pillar/two.sls': '# Two\r\nlinux: {}\r\n',
    'tests/pillar/other.sls': 'bsd: {}\n',
  };

  test('finds the pillar key behind a map, and the files that set it', async () => {
    const cwd = tempFolder(behindMap);
    const [brief, all, json] = await Promise.all(
      ['check', 'check --all', 'check --json'].map((args) => saltern(cwd, args)),
    );
    expect(brief.out).toContain(
      "error: 3 lookups fail since the pillar has no 'linux' [undefined]\n  tests/pillar has 2 files that set it",
    );
    expect([brief, all].map(({ out }) => out.match(/error:/g).length)).toEqual([1, 3]);
    expect([brief.code, all.code, json.code]).toEqual([1, 1, 1]);
    expect(brief.out).toContain('3 errors');
    expect(json.json()).toMatchObject({
      data: { length: 3 },
      causes: [{ kind: 'pillar', findings: [0, 1, 2] }],
    });
  });

  test('does not blame a key that the pillar has', async () => {
    const cwd = tempFolder(behindMap);
    const { data, causes } = (await saltern(cwd, 'check --json --pillar tests/pillar/one.sls')).json();
    expect([data.length, causes]).toEqual([3, []]);
  });

  test.each([
    ['pillar', each(using("pillar['db'].user")), "the pillar has no 'db'"],
    [
      'files',
      each((name) => `include: [${name}formula.x]\n`),
      "no folder 'aformula', 'bformula', 'cformula'",
    ],
    ['module', each((name) => `${name}: mycorp_rack.present\n`), "'mycorp_rack'"],
    [
      'root',
      {
        ...each((name) => `include: [web.${name}]\n`),
        ...Object.fromEntries(NAMES.map((name) => [`more/web/${name}.sls`, ''])),
      },
      "they lie under 'more'",
    ],
  ])('names a cause of the kind %s', async (kind, files, words) => {
    expect(await causesIn({ ...TOP, ...files })).toMatchObject([
      { kind, detail: expect.stringContaining(words), findings: [0, 1, 2] },
    ]);
  });

  test('names a grain that real minions lack', async () => {
    const cwd = tempFolder({ ...TOP, ...each(using('grains.rack')), 'g.yaml': 'os: Debian' });
    expect((await saltern(cwd, 'check --json -g g.yaml')).json().causes).toMatchObject([
      { kind: 'grain', detail: "3 lookups fail since the minions have no grain 'rack'" },
    ]);
  });

  test("takes the files that the pillar's top file misses as one", async () => {
    const files = {
      'pillar/top.sls': "base: {'*': [db.north, db.licence, db.keyring]}",
      'pillar/db/x.sls': '',
    };
    expect(
      await causesIn({ 'salt/top.sls': "base: {'*': [a]}", 'salt/a.sls': 'a: test.nop', ...files }),
    ).toMatchObject([
      { kind: 'files', detail: "the pillar's top.sls names 3 SLS files that the pillar roots lack" },
    ]);
  });

  test('takes a line that fails for each item of a loop once', async () => {
    const loop =
      "{% for n in 'xyz' %}\n/{{ n }}: {file.managed: [source: 'salt://{{ n * 9 }}']}\n{% endfor %}";
    expect(await causesIn({ 'top.sls': "base: {'*': [a]}", 'a.sls': loop })).toMatchObject([
      { kind: 'line', detail: expect.stringContaining('3 findings come from a.sls:2') },
    ]);
  });

  test('leaves slips, and what only two findings share, as they are', async () => {
    const slips = each((name) => `${name}: pkg.instaled\n`);
    expect(await causesIn({ ...TOP, ...slips })).toEqual([]);
    expect(await causesIn({ ...TOP, ...each(using('pillar.db')), 'c.sls': '{{ other }}' })).toEqual([]);
  });
});

test("--code-quality has GitLab's fields, paths from the checkout's top and fingerprints that outlast a move", async () => {
  const twice = 'a: {test.nop: [require: [test: gone]]}\nb: {file.managed: [name: /b, sorce: x]}\n';
  const top = repository({ main: { 'site/top.sls': "base: {'*': [a]}", 'site/a.sls': twice } });
  const before = await saltern(`${top}/site`, 'check --code-quality');
  expect([before.code, before.json()]).toEqual([
    1,
    [
      ['missing_requisite', 'major', 1],
      ['ignored_argument', 'minor', 2],
    ].map(([code, severity, begin]) => ({
      description: expect.any(String),
      check_name: code,
      fingerprint: expect.any(String),
      severity,
      location: { path: 'site/a.sls', lines: { begin } },
    })),
  ]);
  write(top, { 'site/a.sls': `\n\n${twice}` });
  const after = await saltern(`${top}/site`, 'check --code-quality');
  const prints = (result) => result.json().map(({ fingerprint }) => fingerprint);
  expect([prints(after), new Set(prints(after)).size]).toEqual([prints(before), 2]);
});
