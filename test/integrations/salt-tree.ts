/** A state tree and a pillar for test/integrations/salt.test.ts, beside the bundled examples. */

const PATHS =
  '{{ [saltenv, sls, slspath, sls_path, slsdotpath, slscolonpath, tplfile, tpldir, tpldot] | json }}';

const showing = (id, value) => `${id}:\n  test.nop:\n    - value: ${value}\n`;

export const TREE = {
  'states/top.sls': `base:\n  '{{ grains.id }}':\n    - chrony\n    - {{ 'types' if tplfile == 'top.sls' }}\n    - deep\n`,
  'states/types.sls': `
types:
  test.nop:
    - keys: {443: a, 80: b, true: c, 1.5: d, z: e, a: f}
    - scalars: [1.0, 0644, '0644', 2025-01-31, 22:22, 123456789012345678901234567890, ~, "é\\n"]
    - ports: {% for port, name in pillar.ports.items() %}{{ port + 1 }}={{ name }} {% endfor %}
    - sent: {{ pillar.scalars | json }}
    - paths: ${PATHS}
`,
  'states/deep/init.sls': `include: [.leaf]\n${showing('deep', PATHS)}`,
  'states/deep/leaf.sls': `{% from './map.jinja' import n %}\r\n${showing('leaf-{{ n }}', PATHS)}`,
  'states/deep/map.jinja': '{% set n = 7 %}',
  'dev/deep.sls': `{% from 'deep/map.jinja' import n %}${showing('dev-{{ n }}', PATHS)}`,
  'dev/deep/map.jinja': '{% set n = 8 %}',
  'states/marked.sls': `#!saltern\n${showing('marked', "{{ salt['cmd.run']('echo hi') }}")}`,
  'states/piped.sls': '#!saltern jinja|json\n{"piped": {"test.nop": [{"value": {{ 1 + 1 }} }]}}\n',
  'states/calls.sls': showing(
    'calls',
    `{{ [salt['cmd.run']('echo ' ~ salt.cmd.run('echo one')), salt['test.arg'](2, a=1.0).kwargs, 'sh' | which] | json }}`,
  ),
  'states/touch.sls': `{% do salt['file.touch'](opts.root_dir ~ '/touched') %}`,
  'states/many.sls': '{% for n in range(3) %}{% do salt.cmd.run("echo " ~ n) %}{% endfor %}',
  'states/logs.sls': `{% do salt.log.warning('from the template') %}${showing('logs', 1)}`,
  'states/option.sls': showing('option', "{{ salt['config.get']('site:name', 'none') }}"),
  'states/undefined.sls': "{% import 'broken.jinja' as broken with context %}\n",
  'states/broken.jinja': '\n{% set family = grains.os_famly ~ 1 %}\n',
  'states/bad-yaml.sls': '{% for n in range(9) %}\nkey{{ n }}: 1\n{% endfor %}\nlast: a: b\n',
  'states/data.yaml': '{{ greeting }}: {{ [tplfile, tpldir, sls, slspath] | json }}\n',
  'states/site/defaults.yaml': 'origin: states\n',

  'pillar/top.sls': `base:\n  '{{ grains.id }}':\n    - common\n    - site\n`,
  'pillar/site/init.sls': `
{% from 'site/map.jinja' import defaults with context %}
include:
  - site.user: {defaults: {name: ada}, key: user}
site: {{ defaults | json }}
ports: {443: https, 80: http}
scalars: [1.0, '0644', '1e3', 'no', '2025-01-31', 123456789012345678901234567890, "é\\n", ~]
`,
  'pillar/site/user.sls': `name: {{ name }}\nminion: {{ grains.id }} {{ opts.id }}\npaths: ${PATHS}\n`,
  'pillar/site/map.jinja': "{% import_yaml 'site/defaults.yaml' as defaults %}",
  'pillar/site/defaults.yaml': 'origin: pillar\n',
  'computed/top.sls': "base: {'*': [host]}\n",
  'computed/host.sls': "{% include 'hosts/' ~ grains.id ~ '.sls' ignore missing %}\n",
};
