export const APP = `{% from 'app/map.jinja' import app %}
app-config:
  file.managed:
    - name: /etc/app.conf
    - contents: port {{ app.port }}
{% if app.port == 80 %}
    - user: nobody
{% endif %}
`;

/** web1 has port 8080 by its pillar, and db1 the default. */
export const TREE = {
  'saltern.yaml':
    'file_roots: {base: [states]}\npillar_roots: {base: [pillar]}\nsaltern: {minions: minions.yaml}\n',
  'minions.yaml': '- {id: web1, platform: debian-12}\n- {id: db1, platform: debian-12}\n',
  'states/top.sls': "base:\n  '*':\n    - app\n",
  'states/app/init.sls': APP,
  'states/app/map.jinja': "{% set app = salt['pillar.get']('app', {'port': 80}) %}\n",
  'pillar/top.sls': "base:\n  'web*':\n    - web\n",
  'pillar/web.sls': '# For web servers.\napp:\n  port: 8080\n  workers: 4\n',
};
