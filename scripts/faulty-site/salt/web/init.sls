{% from 'web/macros.jinja' import account with context %}
{% set web = salt['pillar.get']('web', {}) %}
include:
  - .extra

web-packages:
  pkg.installed:
    - pkgs: [nginx, curl]
    - refresh: true
    - retry: {attempts: 3}

/etc/hostname:
  file.managed:
    - contents: {{ grains['host'] }}
    - mode: '0644'

/etc/web/site.json:
  file.managed:
    - source: salt://web/site.json
    - template: jinja
    - context: {{ web.hosts.get(grains['host'], {'port': 80}) | json }}
    - watch_in:
      - service: nginx

/etc/web/limits.yaml:
  file.managed:
    - contents: |
        open_files: [1024, 4096]

/etc/web/flavour:
  file.managed:
    - source: salt://web/{{ web.flavour }}.conf

nginx:
  service.running:
    - enable: true
    - require:
      - pkg: web-package

{% for user in web.users | sort %}
{{ account(user) }}
{% endfor %}
