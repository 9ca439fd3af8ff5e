// The benchmark's inputs: the example formula, and beside it an application of adjustable size.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const USUAL = { pillarKeys: 1000, states: 200, files: 2000, minions: 1000 };
export const SMALL = { sls: ['chrony'], id: 'web1', platform: 'debian-12', pillar: {} };
const STATES_PER_SLS = 10;

const MAP = `{%- import_yaml 'app/defaults.yaml' as defaults %}
{%- set by_os = salt['grains.filter_by']({'Debian': {'user': 'www-data'}, 'default': {}}) %}
{%- set app = salt['slsutil.merge_all']([defaults, by_os, salt['pillar.get']('app', {})]) %}
`;

const PART = `{%- from 'app/map.jinja' import app with context %}
{%- for n in range(${STATES_PER_SLS}) %}
{{ sls }}-{{ n }}:
  file.managed:
    - name: {{ app.root }}/{{ sls | replace('.', '/') }}/{{ '%02d' % n }}.conf
    - user: {{ app.user }}
    - contents: {{ {'host': grains.id, 'port': app.port + n, 'tls': app.tls} | json }}
    - require:
      - pkg: chrony
{%- endfor %}
`;

/** Writes a file under `root`, with its folders. */
export function writerIn(root) {
  return (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
}

export function writeTree(root, { states, files }) {
  const write = writerIn(root);
  cpSync(new URL('../../examples/states/chrony', import.meta.url), join(root, 'chrony'), { recursive: true });
  const parts = Array.from({ length: states / STATES_PER_SLS }, (_, i) => `part${i}`);
  write('app/init.sls', `include: [chrony, ${parts.map((part) => `.${part}`).join(', ')}]\n`);
  write('app/map.jinja', MAP);
  write(
    'app/defaults.yaml',
    'root: /srv\nuser: root\nport: 8000\ntls: {enabled: true, protocols: [TLSv1.3]}\n',
  );
  for (const part of parts) write(`app/${part}.sls`, `{# ${part} #}\n${PART}`);
  for (let i = 0; i < files; i++) write(`assets/${i % 100}/${i}.conf`, `setting = ${i}\n`);
}

export function requestOf({ pillarKeys }) {
  const users = Array.from({ length: pillarKeys / 4 }, (_, i) => [
    `user${i}`,
    { uid: 1000 + i, shell: '/bin/bash', groups: ['staff'] },
  ]);
  return {
    sls: ['app'],
    id: 'web1',
    grains: { os: 'Debian', os_family: 'Debian' },
    pillar: { app: { port: 9000 }, users: Object.fromEntries(users) },
  };
}
