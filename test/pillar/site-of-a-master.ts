/** One tree for real Salt and for us. */
import { readFileSync } from 'node:fs';

const RECORDED = JSON.parse(readFileSync(new URL('expected.json', import.meta.url), 'utf8'));

/** Its pillar. real-master.test.ts holds this to a real master's. Since 3008, a stack's `pillar.get` sees the pillar so far. */
export function recordedOn(release) {
  return release >= 3008 ? { ...RECORDED, functions: ['web', 'prod'] } : RECORDED;
}

const STACK = {
  'stack/stack.cfg': `{# a comment #}
# no path
core.yml
{% if pillar.env == 'prod' %}env/{{ pillar.env }}.yml{% endif %}
parts/*.yml
./hosts//{{ minion_id }}.yml
missing/{{ not_defined }}.yml
`,
  'stack/core.yml': `
users: {ann: {uid: 1, groups: [a]}, bob: {uid: 2}, eve: {uid: 3}}
first: {kept: old, list: [1], inner: {a: 1}}
whole: {a: 1}
lists: {last: [1], first: [1], over: [1], less: [1, 2, {a: 1}]}
retyped: [1]
fresh: {__: overwrite, list: [{__: remove}, 1, {__: stays}]}
mode: 0644
`,
  'stack/env/prod.yml': `
users: {__: remove, eve: }
first: {__: merge-first, kept: new, added: 1, list: [2], inner: {a: 2, b: 2}}
whole: {__: overwrite, b: 2}
lists:
  last: [1, 2]
  first: [{__: merge-first}, 2]
  over: [{__: overwrite}, 2]
  less: [{__: remove}, 2, {a: 1}]
retyped: {__: merge-first, a: 1}
`,
  'stack/parts/.hidden.yml': 'hidden: true',
  'stack/parts/B.yml': 'order: [B]',
  'stack/parts/a.yml': `{% import_yaml 'data/values.yaml' as values %}{% from 'data/lib.jinja' import id %}
order: [a]
values: {{ values | json }}
seen: {{ [id, stack.users.ann.uid, __stack__.traverse(stack, 'users:ann:groups:0'), __stack__.traverse(stack, 'no', 7)] }}
names: {{ [ymlpath.split('/')[-2:], __stack__.cfg_path.split('/')[-1], pillarenv, __grains__.tier, __opts__.renderer] | json }}
functions: {{ [__salt__['grains.get']('tier'), __salt__['pillar.get']('env', 'none')] | json }}
blank: '{{ nothing }}{{ grains }}'
jinjas: {{ [[1, 1, 2] | unique | list, {'b': 1, 'a': '<'} | tojson, 'regex_replace' is filter, 'zip' is filter] | json }}
`,
  'stack/parts/list.yml': '[not, a, dict]',
  'stack/data/values.yaml': 'n: {{ 1 + 1 }}',
  'stack/data/lib.jinja': '{% set id = minion_id ~ (stack is defined) %}',
  'stack/hosts/web1.yml': 'users: {ann: {groups: [b]}}',
  'stack/number.cfg': '- number.yml',
  'stack/number.yml': 'by_number: {{ pillar.users.ann.groups }}\nraw: "{{ pillar.token }}"',
  'stack/text.cfg': 'text.yml',
  'stack/text.yml': 'by_text: true',
  'envs/base/stack.cfg': 'env.yml',
  'envs/base/env.yml': 'by_env: true',
};

const FILE_TREE = {
  'tree/hosts/web1/token': 't0\n\n',
  'tree/hosts/web1/top.pem': 'kept\n',
  'tree/hosts/web1/tls/site.key': 'kept\n',
  'tree/hosts/web1/tls/café': 'é\r\n',
  'tree/hosts/web1/link': { link: 'tls' },
  'tree/hosts/web1/empty/.git': '',
  'tree/lost/hosts/web1/lost': 'a dash is missing in the config',
  'tree/hosts/db1/other': 'no',
  'tree/nodegroups/web/token': 'of the group',
  'tree/nodegroups/web/tls/ca': 'ca\n',
  'tree/nodegroups/db/other': 'no',
  'tree/nodegroups/listed/other': 'no',
  'tree/nodegroups/unknown/other': 'no',
  'templates/hosts/web1/rendered/text': '{{ grains.tier }} {{ 1 + 1 }}\n',
  'templates/hosts/web1/rendered/data': '#!jinja|yaml\n{% from "lib.jinja" import n %}n: {{ n }}\n',
  'templates/hosts/web1/rendered/blank': '\n',
  'templates/hosts/web1/rendered/skipped': '#!jinja|json\n{{ 1 }}',
  'templates/hosts/web1/rendered/link': { link: '../real' },
  'templates/hosts/web1/real/file': 'followed',
};

export const FILES = {
  ...STACK,
  ...FILE_TREE,
  'pillar/top.sls': "base: {'*': [one, two, seen]}",
  'pillar/one.sls': 'env: prod\nmerged: [1]\n',
  'pillar/two.sls': 'merged: [2]\nlenient: "{{ nothing }}"\n',
  'pillar/seen.sls': `
role: {{ [opts.__role, salt['config.get']('__role'), opts.id, salt['config.get']('id'), opts.file_client] | json }}
custom: {{ [opts.get('site'), salt['config.get']('site:names', 'none'), opts.get('replaced'), opts.get('nested')] | json }}
of_the_minion: {{ opts.get('only_on_the_minion') | json }}
ports: {{ [opts.get('worker_threads'), opts.get('master_type')] | json }}
`,
  'states/lib.jinja': '{% set n = 7 %}',
  'states/options.sls': `
options:
  test.nop:
    - saltenvs: {{ opts.file_roots | sort | json }}
    - sent: {{ [opts.state_top, opts.nodegroups.web, opts.jinja_sls_env, opts.__role] | json }}
    - not_sent: {{ [opts.pillar_merge_lists, opts.get('allow_undefined'), opts.get('site'), opts.pillarenv] | json }}
    - merged: {{ salt['pillar.get']('merged', [0], merge=True) | json }}
    - missing: {{ salt['pillar.get']('no:such', 'default') | json }}
`,
  'states/roots.sls': 'roots:\n  test.nop:\n    - value: {{ opts.file_roots | json }}\n',
  'states/undefined.sls': 'undefined:\n  test.nop:\n    - value: "{{ nothing }}"\n',
  'states/missing.sls': "missing:\n  test.nop:\n    - value: {{ salt['pillar.get']('no:such') | json }}\n",
  'dev/top.sls': '',
  'etc/master.d/a.conf':
    'site: {names: [a], first: 1}\nreplaced: {by: master.d}\ninclude: ../more/nested.conf',
  'etc/master.d/b.conf': 'site: {names: [b]}',
  'etc/master.d/ignored.yaml': 'site: ignored',
  'etc/more/nested.conf': 'nested: true',
  'etc/more/last.yaml': 'replaced: {last: include}',
};

export const GRAINS = { tier: 'web', major: 12 };

/** The keys that mean something to a masterless minion too. */
export function sharedConfig(folder) {
  return `
file_roots: {base: [${folder}/states], dev: [${folder}/dev]}
pillar_roots: {base: [${folder}/pillar]}
allow_undefined: true
pillar_merge_lists: true
pillar_raise_on_missing: true
jinja_sls_env: {trim_blocks: false}
nodegroups: {web: 'web* and G@tier:web', db: 'db*', listed: [web1, web2]}
`;
}

export function masterConfig(folder) {
  return `${sharedConfig(folder)}
id: boss
worker_threads: 1
include: [more/*.yaml]
replaced: {in: the main file}
pillarenv: base
exclude_ext_pillar: [cmd_yaml]
ext_pillar:
  - file_tree: {root_dir: ${folder}/tree/lost}
    stack: [${folder}/stack/stack.cfg, ${folder}/stack/missing.cfg]
  - cmd_yaml: 'echo "excluded: false"'
  - file_tree:
      root_dir: ../tree
      keep_newline: ['./*.pem', 'tls/*.key']
  - stack:
      grains:major:
        12: ${folder}/stack/number.cfg
        '12': ${folder}/stack/text.cfg
      opts:pillarenv:
        __env__: [${folder}/envs/__env__/stack.cfg]
  - file_tree:
      root_dir: ${folder}/templates
      template: true
      follow_dir_links: true
      render_default: jinja
      renderer_blacklist: [json]
`;
}
