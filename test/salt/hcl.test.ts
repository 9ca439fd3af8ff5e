// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are HCL's interpolations
import { describe, expect, test } from 'vitest';
import { ask, memorySite } from '../site.js';

const FILES = {
  'web/user.tftpl': '${name}:${uid}',
  'web/broken.tftpl': 'fine\n${user.nme}',
  'web/loop.tftpl': '${templatefile("web/loop.tftpl", {})}',
  'web/count.tftpl': '${n}${n > 0 ? templatefile("web/count.tftpl", {n = n - 1}) : ""}',
  'web/conf/a.conf': 'é\n',
  'web/conf/deep/b.conf': '',
  'web/old.tpl': '${1} {{ 2 }}',
  'web/init.sls': '#!hcl|yaml\n${sls}:\n  test.nop: []\n',
};

function render(source, more = {}, limits = {}) {
  return ask('render', { renderer: 'hcl', source, ...more }, memorySite({ roots: { base: FILES }, limits }));
}

describe('with Salt', () => {
  const site = memorySite({ roots: { base: FILES } });

  test('.tftpl is HCL, .tpl stays Jinja, and a shebang can name it', () => {
    expect(ask('render', { path: 'web/user.tftpl', context: { name: 'ann', uid: 1 } }, site).text).toBe(
      'ann:1',
    );
    expect(ask('render', { path: 'web/old.tpl' }, site).text).toBe('${1} 2');
    expect(ask('render', { sls: 'web' }, site).data).toEqual({ web: { 'test.nop': [] } });
  });

  test('grains, the pillar and calls are there, unless the context takes the name', () => {
    const minion = { grains: { os: 'Debian' }, pillar: { app: { port: 80 } } };
    expect(
      render('${grains.os} ${pillar.app.port} ${salt("pillar.get", "app:user", "www")}', minion).text,
    ).toBe('Debian 80 www');
    expect(render('${grains}', { ...minion, context: { grains: 'mine' } }).text).toBe('mine');
  });

  test('/context lists what was read', () => {
    const source = '${pillar.app[name]} ${lookup(grains, "rack", "")} ${salt("config.option", "id")}';
    const { reads } = ask('context', {
      path: 'a.tftpl',
      files: { 'a.tftpl': source },
      context: { name: 'port' },
      pillar: { app: { port: 80 } },
    });
    expect(reads).toMatchObject({
      pillar: expect.arrayContaining(['app:port']),
      functions: ['config.option'],
    });
    expect(reads.grains).toContain('rack');
  });

  test('a call needs an answer even inside try, but not in a branch that is not taken', () => {
    expect(render('\n${try(salt("cmd.run", "id"), "")}')).toMatchObject({ code: 'needs_answer', line: 2 });
    expect(render('${true ? "a" : salt("cmd.run", "id")} ${false && salt("cmd.run", "id")}').text).toBe(
      'a false',
    );
    const unanswered = render('a\n${upper(salt("cmd.run", "id"))}', { on_unanswered: 'unknown' });
    expect(unanswered).toMatchObject({ text: 'a\n<computed>', warnings: [{ code: 'unanswered', line: 2 }] });
  });

  test('the clock and chance come from the request', () => {
    expect(render('${timestamp()}', { now: '2024-01-31T12:00:00Z' }).text).toBe('2024-01-31T12:00:00Z');
    const [first, again, other] = [1, 1, 2].map((seed) => render('${uuid()}', { seed }).text);
    expect(first).toMatch(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
    expect([again === first, other === first]).toEqual([true, false]);
  });

  test.each([
    ['${file("salt://web/conf/../conf/a.conf")}${filebase64("web/conf/a.conf")}', 'é\nw6kK'],
    [
      '${fileexists("web/user.tftpl")} ${fileexists("nope")} ${filemd5("web/conf/deep/b.conf") == md5("")}',
      'true false true',
    ],
    [
      '${join(" ", fileset("web", "conf/**/*.conf"))} ${join(" ", fileset(".", "*/{old,init}.*"))}',
      'conf/a.conf conf/deep/b.conf web/init.sls web/old.tpl',
    ],
    [
      '${templatefile("web/user.tftpl", {name = "bob", uid = 2})} ${templatefile("web/count.tftpl", {n = 2})}',
      'bob:2 210',
    ],
  ])('files: %s', (source, text) => {
    expect(render(source).text).toBe(text);
  });

  test('a BOM is dropped, and CRLF is kept', () => {
    expect(render('\ufeff%{ if true ~}\r\na\r\n%{ endif ~}\r\n${<<E\r\nb\r\nE\r\n}').text).toBe('a\r\nb\r\n');
  });
});

describe('errors', () => {
  test.each([
    [
      'a\r\n ${nmae}',
      { code: 'undefined', line: 2, column: 4, detail: "there is no variable 'nmae'. Did you mean 'name'?" },
    ],
    ['${uper(name)}', { code: 'undefined', detail: expect.stringContaining("Did you mean 'upper'") }],
    ['%{ endfi }', { code: 'syntax', detail: expect.stringContaining("Did you mean 'endif'") }],
    ['${HOME:-/root}', { code: 'syntax', column: 7, detail: expect.stringContaining("write '$${'") }],
    ['\n%{ if true }\n', { code: 'syntax', line: 2, detail: "this 'if' has no 'endif'" }],
    [
      '${substr(name, "x", 1)}',
      { code: 'runtime', column: 16, detail: expect.stringContaining('argument 2 of substr') },
    ],
    [
      '${file("user.tftpl")}',
      { code: 'template_not_found', detail: expect.stringContaining("'web/user.tftpl'") },
    ],
    ['${try(file("/etc/hostname"), "")}', { code: 'unsupported' }],
    ['${fileexists("web")}', { code: 'runtime', detail: expect.stringContaining('folder') }],
    ['${fileexists("../a")}', { code: 'unsupported' }],
    ['${try(bcrypt(name), "")}', { code: 'unsupported', detail: expect.stringContaining("'bcrypt'") }],
    ['${provider::aws::arn_parse(name)}', { code: 'unsupported' }],
  ])('%j', (source, problem) => {
    expect(render(source, { context: { name: 'web' } })).toMatchObject({ status: 422, ...problem });
  });

  test('one in another template has its place, its excerpt and the way there', () => {
    expect(render('\n\n${templatefile("web/broken.tftpl", {user = {name = 1}})}')).toMatchObject({
      file: 'web/broken.tftpl',
      line: 2,
      detail: "this object has no key 'nme'. Did you mean 'name'?",
      excerpt: expect.stringContaining('${user.nme}'),
      chain: [{ file: 'source', line: 3 }],
    });
  });

  test('a YAML error points to the line of the template', () => {
    const source = '%{ for n in range(5) ~}\nk${n}: 1\n%{ endfor ~}\nbad: [}\n';
    expect(render(source, { renderer: 'hcl|yaml' })).toMatchObject({ code: 'yaml', line: 4 });
  });

  test.each([
    'tonumber(pillar.key)',
    'grains[pillar.key]',
    'file(pillar.key)',
    'regex("(${pillar.key}", "")',
    'templatestring("$${${pillar.key}}", {})',
  ])('%s shows no pillar value', (expression) => {
    const problem = render(`\${${expression}}`, { pillar: { key: 'hunter2-secret' } });
    expect(problem.status).toBe(422);
    expect(JSON.stringify(problem)).not.toContain('hunter2');
  });
});

describe('unknown values', () => {
  const plan = {
    context: { name: 'web', vm: { size: 2 }, ips: ['a', 'b'] },
    unknown: ['id', 'vm:ip', 'ips:1'],
  };

  test.each([
    ['${name} ${vm.size} ${vm.ip} ${length(ips)} ${ips[0]} ${lookup(vm, "size")}', 'web 2 <computed> 2 a 2'],
    [
      '${upper(id)} ${id.a[0]} ${id + 1} ${id == 1} ${id ? 1 : 2} ${try(id.a, 1)} ${can(id)}',
      Array(7).fill('<computed>').join(' '),
    ],
    [
      '${length("a${id}")} ${md5(jsonencode(vm))} ${contains(ips, "b")} ${length(toset(ips))}',
      Array(4).fill('<computed>').join(' '),
    ],
    [
      '${length([for ip in ips : ip if ip != "b"])} ${length(flatten(ips))} ${salt("pillar.get", id)}',
      Array(3).fill('<computed>').join(' '),
    ],
    [
      '${id && false} ${true || id} ${contains(ips, "a")} ${true ? name : id} ${coalesce(name, id)}',
      'false true true web web',
    ],
    [
      '%{ for ip in ips }${ip},%{ endfor } ${join("+", ips)} ${format("%s:%d", id, 80)}',
      'a,<computed>, a+<computed> <computed>:80',
    ],
    [
      '${jsonencode(vm)} ${indent(1, chomp(yamlencode(vm)))}',
      '{"ip":"<computed>","size":2} "ip": "<computed>"\n "size": 2',
    ],
    ['${(true ? [{a = id}, {a = [1]}] : [])[1].a[0]}', '1'],
    ['${templatefile("web/user.tftpl", {name = name, uid = id})}', 'web:<computed>'],
  ])('%s', (source, text) => {
    expect(render(source, plan)).toMatchObject({ text, warnings: [{ code: 'unknown_value' }] });
  });

  test.each(['%{ if id }y%{ else }n%{ endif }', '%{ for a in id }y%{ endfor }'])(
    '%s takes no branch',
    (source) => {
      expect(render(`a\n${source}b`, plan)).toMatchObject({
        text: 'a\n<computed>b',
        warnings: [{ code: 'unknown_value' }, { code: 'unknown_branch', line: 2 }],
      });
    },
  );

  test('without one, <computed> is ordinary text', () => {
    expect(render('${length(a)}', { context: { a: '<computed>' } }).text).toBe('10');
  });
});

describe('limits', () => {
  const loops = (count) =>
    `%{ for a in range(${count}) }%{ for b in range(${count}) }x%{ endfor }%{ endfor }`;
  const brackets = (count) => `\${${'('.repeat(count)}1${')'.repeat(count)}}`;
  const countdown = (n) => `\${templatefile("web/count.tftpl", {n = ${n}})}`;

  test.each([
    ['steps', 5000, loops(5), loops(100)],
    ['output', 1000, loops(30), loops(40)],
    ['nesting', 20, brackets(19), brackets(20)],
    ['recursion', 5, countdown(4), countdown(5)],
  ])('%s', (name, limit, within, beyond) => {
    expect(render(within, {}, { [name]: limit }).status).toBe(200);
    expect(render(beyond, {}, { [name]: limit })).toMatchObject({
      code: 'limit',
      detail: expect.stringContaining(`"${name}"`),
    });
  });

  test.each([
    'templatefile("web/loop.tftpl", {})',
    'format("%999999999d", 1)',
    'indent(999999999, "\\n")',
    'tonumber("1e999999999")',
    'setproduct(range(1000), range(1000), range(1000))',
  ])('try does not catch the limit that stops %s', (expression) => {
    expect(render(`\${try(${expression}, "")}`).code).toBe('limit');
  });
});
