/** A tree with one use of each kind, for the tests of the index. */
export const INDEXED = {
  'salt/top.sls': `base:
  '*':
    - app
  'web*':
    - web
  'I@tier:gold':
    - extra
`,
  'salt/app/defaults.yaml': `path: /opt/app
user: app
`,
  'salt/app/map.jinja': `{% import_yaml 'app/defaults.yaml' as defaults %}
{% set app = salt['pillar.get']('app', defaults, merge=True) %}
`,
  'salt/app/macros.jinja': `{% macro owned(user) %}
    - user: {{ user }}
{% endmacro %}
`,
  'salt/app/init.sls': `{% from 'app/map.jinja' import app with context %}
{% import 'app/macros.jinja' as macros %}
include:
  - .service

app-config:
  file.managed:
    - name: {{ app.path }}/app.conf
    - source: salt://{{ tpldir }}/files/app.conf
    - template: jinja
{{ macros.owned(app.user) }}

{% for site in pillar.get('sites', []) %}
site-{{ site }}:
  file.managed:
    - name: /srv/{{ site }}
    - source: salt://app/sites/{{ site }}.conf
{% endfor %}
`,
  'salt/app/service.sls': `{% from 'app/map.jinja' import app with context %}
appd:
  service.running:
    - watch:
      - file: app-config
{% for site in pillar.get('sites', []) %}
      - file: site-{{ site }}
{% endfor %}
{% if grains.os == 'Plan9' %}
rare:
  acme.tuned:
    - port: {{ app.port }}
    - size: {{ salt['acme.size']() }}{{ app.user }}
    - require:
      - service: appd
      - sls: app.service
{% endif %}
`,
  'salt/app/files/app.conf': `{% from 'app/map.jinja' import app with context -%}
port {{ app.port }}
`,
  'salt/app/sites/blog.conf': 'blog\n',
  'salt/app/sites/shop.conf': 'shop\n',
  'salt/web.sls': `include:
  - app.service

extend:
  appd:
    service:
      - reload: True

web-key:
  file.managed:
    - name: /etc/key
    - contents_pillar: tls:key
    - require:
      - file: site-blog
`,
  'salt/extra.sls': 'extra: test.nop\n',
  'salt/_modules/acme.py': 'import os\n\n\ndef size():\n    return 1\n',
  'salt/_states/acme.py': 'def tuned(name, port, size):\n    return {}\n',
  'pillar/top.sls': `base:
  '*':
    - common
  'web*':
    - web
`,
  'pillar/common.sls': `app:
  port: 80
tier: plain
`,
  'pillar/web.sls': `app:
  port: 8080
  path: /srv/app
sites: [blog]
tls:
  key: first-secret
`,
  'minions.yaml': '- {id: web1, platform: debian-12}\n- {id: db1, platform: debian-12}\n',
  'saltern.yaml':
    'file_roots: {base: [salt]}\npillar_roots: {base: [pillar]}\nsaltern: {minions: minions.yaml}\n',
};
