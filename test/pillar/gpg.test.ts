import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { saltern } from '../cli/running.js';
import { git, tempFolder, write } from '../roots/fixtures.js';
import { folderOf, serve } from '../service/serving.js';
import { block, makeKey, openSite, siteOf } from './fixtures.js';

const TOP = { 'pillar/top.sls': "base: {'*': [secrets]}" };
const ROOTS = 'file_roots: {base: [states]}\npillar_roots: {base: [pillar]}\n';

let key: ReturnType<typeof makeKey>;
let secret: string;
let withKey: string;

beforeAll(() => {
  key = makeKey();
  secret = key.encrypt('hunter2-secret\n');
  withKey = `gpg_keydir: ${key.folder}\n`;
});

const pillarOf = (text) => ({ ...TOP, 'pillar/secrets.sls': text });
const usual = () => pillarOf(`#!yaml|gpg\n${block('password', secret)}`);

describe('with the key', () => {
  test('values are decrypted at any depth and in any spelling, and keys are not', async () => {
    const oneLine = secret.trim().replaceAll('\n', '\\n');
    const { ask } = await siteOf(
      pillarOf(
        `#!jinja|yaml|gpg\nport: {{ 40 + 40 }}\ndb:\n${block('password', secret, '  ')}` +
          `list: ["${oneLine}", 'user:${oneLine}@host']\n${block('binary', key.encrypt(Buffer.from([255, 10])))}`,
      ),
      withKey,
    );
    const source = '{{ pillar.port }} {{ pillar.db }} {{ pillar.list }} {{ pillar.binary }}';
    expect(ask('render', { source, renderer: 'jinja' }).text).toBe(
      "80 {'password': 'hunter2-secret'} ['hunter2-secret', 'user:hunter2-secret\\n@host'] b'\\xff'",
    );
  });

  test('a whole file can be one message, and the lines after it keep their numbers', async () => {
    const text = `#!gpg|yaml\n${key.encrypt('a: 1\nb: 2\n')}`;
    expect((await siteOf(pillarOf(text), withKey)).ask('pillar').data).toEqual({ a: 1, b: 2 });
    const broken = (await siteOf(pillarOf(`${text}c: d: e\n`), withKey)).ask('pillar');
    expect(broken).toMatchObject({ code: 'yaml', file: 'secrets.sls', line: text.split('\n').length });
  });

  test('CRLF changes nothing', async () => {
    const crlf = pillarOf(usual()['pillar/secrets.sls'].replaceAll('\n', '\r\n'));
    expect((await siteOf(crlf, withKey)).ask('pillar').data).toEqual({ password: 'hunter2-secret' });
  });

  test('decrypt_pillar decrypts only the keys that it names, also those of an ext_pillar', async () => {
    const files = {
      ...pillarOf(`a:\n${block('b', secret, '  ')}${block('c', secret, '  ')}`),
      'tree/hosts/web1/token': secret,
    };
    const options =
      "decrypt_pillar: ['a/b', {token: gpg}, 'no/such']\ndecrypt_pillar_delimiter: /\n" +
      'pillarenv: base\next_pillar: [{file_tree: {root_dir: ../tree}}]';
    expect((await siteOf(files, withKey + options)).ask('pillar').data).toEqual({
      a: { b: 'hunter2-secret', c: secret },
      token: 'hunter2-secret',
    });
    const other = await siteOf(files, `${withKey}decrypt_pillar: [{a: nacl}]`);
    expect(other.ask('pillar').detail).toBe('decrypt_pillar_renderers does not list the renderer nacl');
  });

  test('nothing that a request brings is decrypted', async () => {
    const files = {
      ...pillarOf(`#!jinja|yaml|gpg\n${block('password', secret)}echo: {{ grains.get('echo') | json }}\n`),
      'states/own.sls': `#!yaml|gpg\n${block('password', secret)}`,
    };
    const { ask } = await siteOf(files, `${withKey}decrypt_pillar: [sent]`);
    const text = files['states/own.sls'];
    for (const [route, request] of [
      ['render', { source: text }],
      ['render', { sls: 'own' }],
      ['render', { sls: 'new', files: { 'new.sls': text } }],
      [
        'render',
        { source: "{{ salt.slsutil.renderer(string=text, default_renderer='gpg') }}", context: { text } },
      ],
      ['pillar', { pillar_override: { sent: { inner: secret } } }],
      ['pillar', { grains: { echo: key.encrypt('from-elsewhere') } }],
      ['pillar', { pillar_files: { 'secrets.sls': `#!yaml|gpg\n${block('a', key.encrypt('sent'))}` } }],
    ]) {
      expect(ask(route, request)).toMatchObject({ code: 'needs_answer', needs: [{ fun: 'renderer.gpg' }] });
    }
    expect(ask('pillar', { pillar: { sent: secret } }).data).toEqual({ sent: secret });
    const edited = { 'secrets.sls': `#!yaml|gpg\n${block('renamed', secret)}` };
    expect(ask('pillar', { pillar_files: edited }).data).toEqual({ renamed: 'hunter2-secret' });
  });

  test('plaintext is masked in errors', async () => {
    const { ask } = await siteOf(usual(), withKey);
    const { detail } = ask('render', { source: '{{ raise("bad " ~ pillar.password) }}' });
    expect(detail).toMatch(/^bad /);
    expect(detail).not.toContain('hunter2');
  });

  test('plaintext is hidden under mask: secrets too, whatever its key is', async () => {
    const inPlace = `#!yaml|gpg\nopen: in-sight\n${block('motto', secret)}`;
    const whole = `#!gpg|yaml\n${key.encrypt('colour: "deep\\tblue"\n')}`;
    const files = { 'pillar/top.sls': "base: {'*': [a, b]}", 'pillar/a.sls': inPlace, 'pillar/b.sls': whole };
    const { ask } = await siteOf(files, withKey);
    const failing = { 'x.sls': "{{ raise(pillar.values() | join(' ')) }}" };
    const { data } = ask('check', { sls: ['x'], files: failing, mask: 'secrets' });
    expect(data[0].detail).toBe('in-sight *** ***');
  });

  test('a message for another key needs an answer, a damaged one fails, and both may be left as they are', async () => {
    const foreign = makeKey().encrypt('x');
    const damaged = secret.replace(/\n\n.{8}/, '\n\nAAAAAAAA');
    for (const [ciphertext, code] of [
      [foreign, 'needs_answer'],
      [damaged, 'runtime'],
    ]) {
      const files = pillarOf(`#!yaml|gpg\nfirst: 1\n${block('password', ciphertext)}`);
      const strict = (await siteOf(files, withKey)).ask('pillar');
      expect(strict).toMatchObject({ code, file: 'secrets.sls', line: 3 });
      expect(JSON.stringify(strict)).not.toContain(key.folder);
      const lenient = (await siteOf(files, `${withKey}gpg_decrypt_must_succeed: false`)).ask('pillar');
      expect(lenient).toMatchObject({
        data: { password: ciphertext.trim() },
        warnings: [{ code: 'not_decrypted' }],
      });
    }
  });

  test('a key with a passphrase is named as the cause', async () => {
    const locked = makeKey('passphrase');
    execFileSync('gpgconf', ['--homedir', locked.folder, '--kill', 'gpg-agent']);
    const files = pillarOf(`#!yaml|gpg\n${block('password', locked.encrypt('x'))}`);
    const { code, detail } = (await siteOf(files, `gpg_keydir: ${locked.folder}`)).ask('pillar');
    expect([code, detail]).toEqual([
      'unsupported',
      'a PGP message cannot be decrypted: the key needs a passphrase',
    ]);
  });

  test('gpgkeys beside the config is found, and is no part of any root or of the options', async () => {
    const folder = tempFolder({
      ...pillarOf(`#!jinja|yaml|gpg\n${block('password', secret)}seen: {{ 'gpgkeys' in opts | string }}`),
      master: 'file_roots: {base: [.]}\npillar_roots: {base: [pillar]}\n',
    });
    const filter = (path) => !path.includes('/S.');
    cpSync(key.folder, join(folder, 'gpgkeys'), { recursive: true, filter });
    const { ask, site } = await openSite(join(folder, 'master'), 'master');
    const { data } = ask('pillar');
    execFileSync('gpgconf', ['--homedir', join(folder, 'gpgkeys'), '--kill', 'gpg-agent']);
    expect(data).toEqual({ password: 'hunter2-secret', seen: false });
    expect(site.snapshot.fileRoots.tree('base').paths()).toEqual([
      'master',
      'pillar/secrets.sls',
      'pillar/top.sls',
    ]);
  });

  test('a server runs gpg once for each ciphertext, and not on the time of a render', async () => {
    const real = execFileSync('sh', ['-c', 'command -v gpg']).toString().trim();
    const folder = folderOf({
      ...pillarOf(
        `#!yaml|gpg\n${[0, 1, 2, 3].map((n) => block(`s${n}`, key.encrypt(`secret-${n}`))).join('')}`,
      ),
      'states/top.sls': '',
      'saltern.yaml': ROOTS + withKey,
      'bin/gpg': `#!/bin/sh\necho >> "$0.runs"\nsleep 0.7\nexec ${real} "$@"\n`,
    });
    chmodSync(join(folder, 'bin/gpg'), 0o755);
    const server = await serve({
      SALTERN_CONFIG: join(folder, 'saltern.yaml'),
      SALTERN_LIMITS_TIME: '2000',
      PATH: `${join(folder, 'bin')}:${process.env.PATH}`,
    });
    const replies = await Promise.all([...'abcdefgh'].map((id) => server.post('/pillar', { id })));
    for (const { json } of replies)
      expect(json.data).toEqual({ s0: 'secret-0', s1: 'secret-1', s2: 'secret-2', s3: 'secret-3' });
    expect(readFileSync(join(folder, 'bin/gpg.runs'), 'utf8')).toBe('\n'.repeat(4));
    expect(server.log()).not.toContain(key.folder);
  });
});

describe('with no key', () => {
  test('each ciphertext is a call, and its answer is the plaintext', async () => {
    const second = key.encrypt('two');
    const { ask } = await siteOf(pillarOf(`#!yaml|gpg\n${block('a', secret)}${block('b', second)}`));
    const { needs } = ask('pillar');
    expect(needs).toEqual(
      [secret, second].map((text) => ({ fun: 'renderer.gpg', args: [text.trim()], kwargs: {} })),
    );
    const answers = needs.map((need, n) => ({ ...need, result: `plain${n}\n` }));
    expect(ask('pillar', { answers }).data).toEqual({ a: 'plain0', b: 'plain1' });
    expect(ask('pillar', { on_unanswered: 'unknown' })).toMatchObject({
      data: { a: '<computed>', b: '<computed>' },
      warnings: [
        { code: 'unanswered', file: 'secrets.sls', line: 2 },
        { code: 'unanswered', file: 'secrets.sls' },
      ],
    });
  });

  test.each(['yaml|gpg', 'gpg|yaml'])('/check goes on to the states after a file for %s', async (pipe) => {
    const { ask } = await siteOf({
      ...pillarOf(`#!${pipe}\n${pipe === 'gpg|yaml' ? secret : block('password', secret)}`),
      'states/top.sls': "base: {'*': [app]}",
      'states/app.sls':
        'a:\n  test.nop:\n    - text: {{ pillar.password | upper }}\n    - require: [{pkg: missing}]\n',
    });
    const errors = ask('check').data.filter(({ severity }) => severity === 'error');
    expect(errors).toMatchObject([{ file: 'app.sls', line: 4 }]);
  });

  test('a changed ciphertext is a change in the states that use it, and in no others', async () => {
    const pillar = (password) =>
      pillarOf(`#!yaml|gpg\n${block('password', password)}${block('token', secret)}`);
    const folder = tempFolder({
      ...pillar(secret),
      'saltern.yaml': ROOTS,
      'states/top.sls': "base: {'*': [app]}",
      'states/app.sls':
        'ann:\n  user.present:\n    - password: {{ pillar.password | sha256 }}\n' +
        'same:\n  test.nop:\n    - token: {{ pillar.token }}\n' +
        '/etc/app:\n  file.managed:\n    - source: salt://app.j2\n    - template: jinja\n',
      'states/app.j2': 'password {{ pillar.password }}\n',
    });
    git(folder, 'init', '--quiet');
    git(folder, 'add', '.');
    git(folder, 'commit', '--quiet', '-m', 'first');
    const changes = async () => (await saltern(folder, 'diff --id web1 --json')).json().data[0]?.changes;
    expect(await changes()).toBeUndefined();
    write(folder, pillar(key.encrypt('another')));
    expect(await changes()).toMatchObject([
      { id: 'ann', kind: 'changed', arguments: [{ name: 'password', from: '<computed>', to: '<computed>' }] },
      { id: '/etc/app', kind: 'changed', files: [{ note: expect.stringContaining('cannot be decrypted') }] },
    ]);
    write(folder, pillarOf(`#!gpg|yaml\n${key.encrypt('password: a\ntoken: b')}`));
    expect(await changes()).toMatchObject([{ kind: 'changed', state: 'renderer.gpg' }]);
  });
});
