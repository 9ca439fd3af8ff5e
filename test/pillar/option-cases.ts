/** Configs, each with what Salt makes of it. `@` stands for the case's folder. options.test.ts holds both sides to them. */

const pillarOf = (text) => ({ 'pillar/top.sls': "base: {'*': [a]}", 'pillar/a.sls': text });
const LISTS = {
  'pillar/top.sls': "base: {'*': [a, b]}",
  'pillar/a.sls': 'l: [1]',
  'pillar/b.sls': 'l: [2]',
};
const TREE = { 'tree/hosts/web1/key': 'value\n' };
const STATE = { 'states/top.sls': "base: {'*': [a]}", 'states/a.sls': 'a: {test.nop: []}' };
const UNORDERED = { a: { test: ['nop'], __sls__: 'a', __env__: 'base' } };
const TWO_ENVS = { ...STATE, 'dev/top.sls': "dev: {'*': [b]}" };
const BOTH_ROOTS = 'file_roots: {base: [@/states], dev: [@/dev]}\n';
const DYNAMIC = {
  'envs/base/top.sls': "'{{ saltenv }}': {'*': [a]}",
  'envs/base/a.sls': 'of: base',
  'envs/dev/top.sls': "'{{ saltenv }}': {'*': [a]}",
  'envs/dev/a.sls': 'of: dev\nseen: {{ opts.saltenv }}',
};
const DYNAMIC_ROOTS = 'pillar_roots: {__env__: [@/envs/__env__]}\n';
const GROUPS = "nodegroups: {web: 'G@tier:web', db: 'db*', both: 'N@web or N@db', listed: [web1, web2]}\n";
const STACK = { 'stack/s.cfg': 's.yml', 'stack/s.yml': 'stacked: {{ pillar.get("nodegroups") | json }}' };
const SHEBANG = (pipe) => pillarOf(`#!${pipe}\na: '{{ 1 + 1 }}'\n`);

/** `[role, route, config, files, result]`. A result that differs by release is `{ 3006: ..., 3007: ..., 3008: ... }`. */
export const CASES = [
  ['master', 'pillar', "pillar_merge_lists: 'True'", LISTS, { l: [1, 2] }],
  ['master', 'pillar', "pillar_merge_lists: 'False'", LISTS, { l: [1, 2] }],
  ['master', 'pillar', 'pillar_merge_lists: 0', LISTS, { l: [2] }],
  ['master', 'pillar', 'pillar_source_merging_strategy: 0\ndecrypt_pillar: false', LISTS, { l: [2] }],
  ['master', 'pillar', 'jinja_env: []\njinja_sls_env: 1\nnodegroups: []', LISTS, { l: [2] }],
  ['master', 'pillar', "file_ignore_regex: '*.sls'", LISTS, { l: [2] }],
  ['minion', 'top', "file_ignore_regex: false\nfile_ignore_glob: ''", STATE, { base: ['a'] }],
  ['master', 'pillar', 'pillar_roots: {base: @/pillar}', LISTS, {}],
  ['minion', 'pillar', 'pillar_roots: {base: @/pillar}', LISTS, {}],
  ['minion', 'top', 'file_roots: {base: [@/states], dev: @/dev}', TWO_ENVS, { base: ['a'] }],
  ['master', 'pillar', 'yaml_utf8: true\nexternal_nodes: x\nlock_saltenv: true', LISTS, { l: [2] }],
  ['minion', 'states', 'state_auto_order: 0', STATE, UNORDERED],
  ['minion', 'states', 'state_auto_order:', STATE, UNORDERED],
  ['minion', 'top', 'top_file_merging_strategy: newest', STATE, { base: ['a'] }],
  ['minion', 'top', `${BOTH_ROOTS}env_order: [dev, 7]`, TWO_ENVS, { dev: ['b'] }],
  ['minion', 'top', `${BOTH_ROOTS}env_order: dev`, TWO_ENVS, {}],

  ['master', 'pillar', 'ext_pillar: [file_tree: @/tree]', TREE, { key: 'value' }],
  ['master', 'pillar', 'ext_pillar: [file_tree: [@/tree, false, false, true]]', TREE, { key: 'value\n' }],
  ['master', 'pillar', 'ext_pillar: [file_tree: null]', TREE, {}],
  ['master', 'pillar', "ext_pillar: [file_tree: {root_dir: @/tree, keep_newline: '*'}]", TREE, {}],
  ['master', 'pillar', "ext_pillar: [file_tree: @/tree]\nexclude_ext_pillar: 'git,file_tree'", TREE, {}],

  ['minion', 'top', `${BOTH_ROOTS}environment: dev`, TWO_ENVS, { dev: ['b'] }],
  ['minion', 'top', `${BOTH_ROOTS}environment: dev\nsaltenv: base`, TWO_ENVS, { base: ['a'] }],
  ['master', 'pillar', `${DYNAMIC_ROOTS}environment: dev`, DYNAMIC, { of: 'dev', seen: 'dev' }],
  ['master', 'pillar', `${DYNAMIC_ROOTS}saltenv: dev\npillarenv: base`, DYNAMIC, { of: 'base' }],
  ['minion', 'pillar', `${DYNAMIC_ROOTS}saltenv: dev`, DYNAMIC, { of: 'dev', seen: 'dev' }],
  [
    'master',
    'pillar',
    'id: boss\nappend_domain: example.org',
    pillarOf("id: {{ salt['config.get']('id') }}"),
    { id: 'boss.example.org' },
  ],

  ['master', 'pillar', 'renderer_blacklist: [jinja]', SHEBANG('jinja|yaml'), { a: '{{ 1 + 1 }}' }],
  ['master', 'pillar', 'renderer_whitelist: [jinja, yaml]', SHEBANG('jinja|mako|yaml'), { a: '2' }],
  ['master', 'pillar', 'renderer_whitelist: [jinja, yaml]', SHEBANG('py'), {}],
  ['minion', 'states', 'renderer_blacklist: [json]', { ...STATE, 'states/a.sls': '#!json\n{"a": 1}' }, {}],

  ['master', 'pillar', '', SHEBANG('gpg|jinja|yaml'), 'fails'],
  ['master', 'pillar', '', SHEBANG('gpg|stateconf'), 'fails'],
  ['master', 'pillar', '', SHEBANG('gpg|jinja -s|yaml'), { a: '2' }],
  ['master', 'pillar', '', SHEBANG('jinja|gpg|yaml'), { a: '2' }],

  ['master', 'pillar', `${GROUPS}ext_pillar: [nodegroups: null]`, {}, { nodegroups: ['web', 'both'] }],
  ['master', 'pillar', `${GROUPS}ext_pillar: [nodegroups: {pillar_name: in}]`, {}, { in: ['web', 'both'] }],
  [
    'master',
    'pillar',
    `nodegroups: [web: 'web*']\next_pillar: [nodegroups: '', stack: @/stack/s.cfg]`,
    STACK,
    { nodegroups: ['web'], stacked: ['web'] },
  ],
  [
    'master',
    'pillar',
    "nodegroups: {commas: 'db*,web*'}\next_pillar: [nodegroups: in]",
    {},
    { 3006: { in: [] }, 3007: { in: [] }, 3008: { in: ['commas'] } },
  ],
  [
    'master',
    'pillar',
    'gpg_keydir: KEYS\npillar_merge_lists: true\next_pillar: [gpg: {}]',
    pillarOf('a: {b: [CIPHERTEXT, plain]}'),
    { a: { b: ['secret', 'plain'] } },
  ],
  [
    'minion',
    'pillar',
    'gpg_keydir: KEYS\next_pillar: [gpg: null]',
    pillarOf('a: CIPHERTEXT'),
    { a: 'secret' },
  ],
  [
    'minion',
    'states',
    'pillar_opts: true\nstate_auto_order: false',
    { ...STATE, 'states/a.sls': "{{ pillar.master.id }}-{{ 'grains' in pillar.master }}: {test.nop: []}" },
    Object.fromEntries(
      [3006, 3007, 3008].map((n) => [n, { [`web1-${n === 3008 ? 'True' : 'False'}`]: UNORDERED.a }]),
    ),
  ],
];
