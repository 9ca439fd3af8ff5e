{%- set tplroot = tpldir.split('/')[0] %}
{%- from tplroot ~ '/map.jinja' import chrony with context %}

chrony-package:
  pkg.installed:
    - name: {{ chrony.package }}
