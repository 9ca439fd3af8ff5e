import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { REFUSED, ROOTS, slsOf } from './refused-states.js';
import { replyOf } from './states-fixture.js';

function findingsOf(call, args, platform = 'debian-12') {
  const files = { ...ROOTS, 'a.sls': slsOf(call, args, '/srv', 'https://example.org') };
  const { data } = replyOf('check', files, { sls: ['a'], platform, pillar: { a: 'b' } });
  return data.map(({ severity, code }) => `${severity} ${code}`);
}

test.each(REFUSED)('%s: %s with %s', (code, call, args) => {
  expect(findingsOf(call, args)).toEqual([`error ${code}`]);
});

test.each([
  ['file.managed', "name: ~/a, contents: x, mode: '0o644'"],
  ['file.managed', 'contents: x, mode: 0644'],
  ['file.managed', 'contents: x, mode: null, source: null'],
  ['file.managed', 'name: a, create: false'],
  ['file.managed', "name: '__slot__:salt:temp.file()', contents: x"],
  ['file.managed', "source: 'salt://plain.txt', mode: Keep"],
  ['file.managed', "source: 'URL/a', use_etag: true"],
  ['file.managed', "source: 'URL/a', source_hash: 'URL/SUMS'"],
  ['file.managed', "source: 'URL/a', source_hash: md5=d41d8cd98f00b204e9800998ecf8427e"],
  ['file.managed', "source: [{'URL/a': d41d8cd98f00b204e9800998ecf8427e}]"],
  ['file.managed', "source: ['URL/a', 'salt://plain.txt']"],
  ['file.directory', 'mode: 2775, user: a, recurse: [user, mode]'],
  ['file.line', 'match: a, mode: Delete'],
  ['archive.extracted', "source: 'URL/a.tar.gz?x=1', skip_verify: true"],
  ['pkg.installed', 'pkgs: [vim, {git: 1}], hold: true, install_recommends: false'],
  ['pkg.installed', 'pkgs: []'],
  ['service.running', 'reload: true, enable: true'],
  ['cmd.run', 'env: [{A: b}], cwd: /'],
  ['cron.present', "minute: '*/90', hour: 1-5, dayweek: 7, month: jan"],
  ['git.latest', 'target: TMP/b, force_reset: remote-changes'],
  ['git.config_unset', 'global: true, all: true'],
  ['file.managed', "source: 's3://a/b', source_hash: 's3://a/SUMS'"],
  ['module.run', 'name: test.arg, a.b: 1, c: 2'],
  ['module.run', 'name: user.info, m_name: root'],
  ['module.run', 'name: grains.item, args: [os], kwargs: {sanitize: true}'],
  ['module.run', 'grains.get: [os, {default: none, delimiter: /}], test.echo: [{text: a}]'],
  ['test.nop', "unless: ['true', {fun: test.echo, args: [a], get_return: b}], onlyif: null"],
  ['test.nop', `name: '__slot__:salt:test.arg(a, "b, c)", d=[1, 2]).kwargs.d ~ /e'`],
  ['file.replace', String.raw`pattern: '^(a) (?P<b>.*)', repl: '\1\g<b>\n\.', flags: [ignorecase, M]`],
  ['file.replace', String.raw`pattern: a, repl: 'C:\dir', backslash_literal: true`],
  ['file.replace', "pattern: 'a # (', repl: b, flags: VERBOSE"],
  ['file.replace', "pattern: 'a++', repl: b"],
  ['file.comment', "regex: '(?i)^a$'"],
  ['file.line', "mode: ensure, content: '* soft', after: a"],
  ['file.serialize', 'dataset_pillar: a, serializer: TOML'],
  ['network.managed', 'type: eth, ipaddr: 192.0.2.5, ipv6addr: a, slave: a'],
  ['boto_route53.rr_present', 'value: a'],
  ['mysql_user.present', 'connection_host: a, connection_pass: b'],
  ['iptables.append', 'match: state'],
  ['module.run', "'test.ping:again': []"],
  ['local.test.ping', 'tgt: a'],
])('%s with %s is sound', (call, args) => {
  expect(findingsOf(call, args)).toEqual([]);
});

test.each([
  ['cron.present', 'minute: 60'],
  ['cron.present', 'special: daily'],
  ['group.present', 'members: root'],
  ['file.managed', "source: 'URL/a', replace: false"],
  ['file.managed', "name: a, contents: x, onlyif: 'false'"],
  ['archive.extracted', "source: 'URL/a.tar', if_missing: TMP/b"],
])('%s with %s may fail', (call, args) => {
  expect(findingsOf(call, args)).toEqual(['warning bad_argument']);
});

test("the minion's system decides what a path is, and whether it has modes", () => {
  const windows = String.raw`name: 'C:\a', contents: x`;
  expect(findingsOf('file.managed', windows, 'windows-2022')).toEqual([]);
  expect(findingsOf('file.managed', windows)).toEqual(['error bad_argument']);
  expect(findingsOf('file.managed', `${windows}, mode: 644`, 'windows-2022')).toEqual(['error bad_argument']);
});

test.skipIf(!process.env.SALT_PYTHON)(
  'Salt fails on each state that is an error',
  { timeout: 120_000 },
  async () => {
    const scratch = mkdtempSync(join(tmpdir(), 'saltern-refusals-'));
    const server = createServer((_, reply) => reply.end()).listen(0, '127.0.0.1');
    onTestFinished(() => {
      server.close();
      rmSync(scratch, { recursive: true });
    });
    await once(server, 'listening');
    for (const [path, text] of Object.entries(ROOTS)) {
      mkdirSync(dirname(join(scratch, 'roots', path)), { recursive: true });
      writeFileSync(join(scratch, 'roots', path), text);
    }
    const url = `http://127.0.0.1:${server.address().port}`;
    const cases = [['', 'file.managed', 'contents: x, mode: 644'], ...REFUSED];
    const running = promisify(execFile)(process.env.SALT_PYTHON, [
      join(import.meta.dirname, 'run-states.py'),
      scratch,
    ]);
    running.child.stdin.end(
      JSON.stringify(cases.map(([, call, args]) => slsOf(call, args, `${scratch}/work`, url))),
    );
    const results = JSON.parse((await running).stdout);
    // `group.present` gives no result with its error, nor in a dry run of 3006 and 3008 does a missing group.
    const passed = cases.filter(
      (_, i) => results[i][0] !== false && !/^Error|r, ?o, ?o, ?t/.test(results[i][1]),
    );
    expect(passed).toEqual([cases[0]]);
  },
);
