import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fault } from '../../src/base/fault.js';
import { readRootsConfig } from '../../src/roots/config.js';

const URL = 'https://deploy:hunter2@git.example.com/states.git';

test.for([
  [{ file_roots: ['a'] }, 'file_roots must map each environment'],
  [{ pillar_roots: { base: 'a' } }, 'pillar_roots:base must be a list'],
  [{ gitfs_remotes: URL }, 'gitfs_remotes must be a list'],
  [{ gitfs_remotes: ['--upload-pack=x'] }, 'gitfs_remotes[0] is not a git URL'],
  [{ gitfs_remotes: ['ext::x'] }, 'transport helper'],
  [{ gitfs_remotes: ['https://deploy:hunter2/x@git.example.com/a'] }, 'percent-encode'],
  [{ gitfs_remotes: ['https://deploy:12/hunter2@git.example.com/a'] }, 'percent-encode'],
  [{ gitfs_remotes: ['https://deploy:hunter2%0A@git.example.com/a'] }, 'line break'],
  [{ gitfs_remotes: [{ [URL]: null, root: 'a' }] }, 'indented below it'],
  [{ gitfs_remotes: [{ [URL]: [{ mountpont: 'a' }] }] }, 'unknown parameter "mountpont"'],
  [{ gitfs_remotes: [{ [URL]: [{ root: '../a' }] }] }, 'root must not hold ".."'],
  [{ gitfs_remotes: [{ [URL]: [{ base: 'a\nb' }] }] }, 'base must be one line'],
  [{ gitfs_remotes: [URL], gitfs_update_interval: 'often' }, 'update_interval must be a number'],
  [{ fileserver_backend: ['gitfs', 's3fs'] }, 'has s3fs, which saltern cannot read'],
  [{ gitfs_remotes: [URL], gitfs_refspecs: ['+refs/pull/*:x/*'] }, 'has refspecs that are not supported'],
  [{ ext_pillar: [{ git: URL }], git_pillar_ref_types: ['tag'] }, 'which only gitfs supports'],
  [
    { gitfs_remotes: ['http://git.example.com/a'], gitfs_password: 'hunter2', gitfs_insecure_auth: 'false' },
    'insecure_auth',
  ],
  [{ gitfs_remotes: [URL], gitfs_ref_types: ['head'] }, 'ref_types must hold only'],
  [{ gitfs_remotes: ['http://git.example.com/a'], gitfs_password: 'hunter2' }, 'insecure_auth'],
  [{ ext_pillar: [{ git: [{ [`__env__ ${URL}`]: [{ env: 'a' }] }] }] }, 'both the branch __env__ and an env'],
])('%j is refused', ([master, message]) => {
  const read = () => readRootsConfig(master, '/etc/salt');
  expect(read).toThrow(message);
  expect(read).not.toThrow('hunter2');
});

test.for([
  [URL, 'https://git.example.com/states.git', 'https://git.example.com/states.git'],
  ['git@git.example.com:a/b.git', 'git@git.example.com:a/b.git', 'git.example.com:a/b.git'],
  ['ssh://git@git.example.com:22/a', 'ssh://git@git.example.com:22/a', 'ssh://git.example.com:22/a'],
  ['../states', '/etc/states', undefined],
])('%s is fetched from %s and shown as %s', ([remote, url, shown]) => {
  const { address } = readRootsConfig({ gitfs_remotes: [remote] }, '/etc/salt').gitfsRemotes[0];
  expect([address.url, address.shown]).toEqual([url, shown]);
});

test('settings that are not honoured are named', () => {
  const master = {
    gitfs_remotes: [{ [URL]: [{ proxy: 'http://proxy.example.com' }, { depth: 1 }] }],
    ext_pillar: [{ git: [URL] }, { vault: 'path=secret/salt' }, 'mysql:hunter2'],
  };
  expect(readRootsConfig(master, '/').unhonoured).toEqual([
    "gitfs_remotes[0]: proxy (set it in git's own config)",
    'ext_pillar[1]: vault',
    'ext_pillar[2]: mysql',
  ]);
});

test("a remote's flags may be of any type, and git_pillar's one remote needs no list", () => {
  const { gitfsRemotes, extPillar } = readRootsConfig(
    {
      gitfs_remotes: [URL],
      gitfs_disable_saltenv_mapping: 'True',
      gitfs_ssl_verify: 0,
      ext_pillar: [{ git: `dev ${URL}` }],
    },
    '/',
  );
  expect(gitfsRemotes).toMatchObject([{ disableSaltenvMapping: true, address: { sslVerify: false } }]);
  expect(extPillar[0].remotes).toMatchObject([{ branch: 'dev' }]);
});

test('any value is read or refused with a Fault', () => {
  const places = [
    (value) => ({ file_roots: value }),
    (value) => ({ fileserver_backend: value }),
    (value) => ({ gitfs_remotes: [value] }),
    (value) => ({ gitfs_remotes: [{ [URL]: [{ saltenv: value }] }] }),
    (value) => ({ ext_pillar: [value, { git: value }] }),
  ];
  const property = fc.property(fc.constantFrom(...places), fc.jsonValue(), (place, value) => {
    try {
      readRootsConfig(place(value), '/');
    } catch (error) {
      expect(error).toBeInstanceOf(Fault);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
