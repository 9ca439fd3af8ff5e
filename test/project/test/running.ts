import { onTestFinished } from 'vitest';
import { openProject } from '../../../dist/project/library.js';
import { tempFolder } from '../../roots/fixtures.js';

export async function open(folder, env = {}) {
  const project = await openProject(folder, { env: { SALTERN_CACHE_DIR: tempFolder(), ...env } });
  onTestFinished(project.close);
  return project;
}

/** A test file with one test for each expectation, named after it. */
export function eachAlone(head, expectations) {
  const tests = expectations.map((one) => `- name: ${JSON.stringify(one)}\n  expect:\n  - ${one}\n`);
  return `${head}\ntests:\n${tests.join('')}`;
}

export const SECRET = 'hunter2-is-secret';

export const SITE = {
  'pillar/top.sls': "base: {'*': [app]}",
  'pillar/app.sls': `app:\n  password: ${SECRET}\n`,
  'states/top.sls': "base: {'*': [app]}",
  'states/app/map.jinja': `{% import_yaml 'app/defaults.yaml' as app %}
{% do app.update(pillar.get('app', {})) %}
{% set digest = app.password | sha256 %}`,
  'states/app/defaults.yaml': 'port: 80\npassword: none\nusers: [{name: ann}, {name: bob}]\n',
  'states/app/init.sls': `{% from 'app/map.jinja' import app with context %}
app-service:
  service.running:
    - name: app
    - enable: true
    - require:
      - pkg: app-package
app-package:
  pkg.installed:
    - name: {{ 'app' if grains.os_family == 'Debian' else 'app-el' }}
app-config:
  file.managed:
    - name: /etc/app.json
    - source: salt://app/app.json.j2
    - template: jinja
    - mode: '0640'
    - context: {{ app | json }}
    - watch_in:
      - service: app-service
    - listen_in:
      - service: app-service
/etc/app.toml:
  file.managed:
    - order: last
    - contents: |
        [db]
        port = {{ app.port }}
        key = "{{ app.password | base64_encode }}"
/etc/app.yaml:
  file.managed:
    - source: salt://app/defaults.yaml
/etc/hosts:
  file.append:
    - text: one more line
`,
  'states/app/app.json.j2':
    '{\n  "port": {{ port }},\n  "users": {{ users | json }},\n  "password": "{{ password }}"\n}\n',
};
