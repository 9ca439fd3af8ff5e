{%- set tplroot = tpldir.split('/')[0] %}
{%- from tplroot ~ '/map.jinja' import chrony with context %}

include:
  - .config

chrony-service:
  service.running:
    - name: {{ chrony.service }}
    - enable: true
    - watch:
      - file: chrony-config
