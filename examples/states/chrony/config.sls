{%- set tplroot = tpldir.split('/')[0] %}
{%- from tplroot ~ '/map.jinja' import chrony with context %}

include:
  - .install

chrony-config:
  file.managed:
    - name: {{ chrony.config }}
    - source: salt://{{ tplroot }}/files/chrony.conf.jinja
    - template: jinja
    - user: root
    - group: {{ chrony.root_group }}
    - mode: '0644'
    - context:
        settings: {{ chrony | json }}
    - require:
      - pkg: chrony-package
