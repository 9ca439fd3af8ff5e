{% if grains['os'] == 'Fedora' and pillar.get('selinux') is defined %}
httpd_can_network_connect:
  selinux.boolean: &on
    - value: true
{% elif salt['cmd.run']('uname -m').startswith('arm') %}
zram-tools:
  pkg.instaled
{% endif %}

reload-web:
  cmd.run:
    - name: "nginx -s reload"
    - onlyif: nginx -t
    - onchanges:
      - file: /etc/web/*

/etc/hosts:
  file.replace:
    - pattern: '^127\.0\.1\.1.*$'
    - repl: 127.0.1.1 {{ grains['fqdn'] }}

/etc/web/token:
  file.managed:
    - contents_pillar: web:token
