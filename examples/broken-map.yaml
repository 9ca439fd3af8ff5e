# A request body for docs/debugging.md. The map works from web/init.sls, and fails from web/tls/init.sls.
platform: debian-12
pillar:
  web:
    port: 8443
files:
  web/defaults.yaml: |
    port: 80
    user: root
  web/map.jinja: |
    {% import_yaml tpldir ~ '/defaults.yaml' as defaults %}
    {% do defaults.update(salt['grains.filter_by']({'Debian': {'port': 8080}})) %}
    {% set web = salt['pillar.get']('web', defaults, merge=True) %}
  web/init.sls: |
    {% from 'web/map.jinja' import web with context %}
    web: {test.nop: [{port: {{ web.port }}}]}
  web/tls/init.sls: |
    {% from 'web/map.jinja' import web with context %}
    web-tls: {test.nop: [{port: {{ web.port }}}]}
