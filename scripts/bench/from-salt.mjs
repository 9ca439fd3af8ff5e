// The benchmark of integrations/salt: a top file and a pillar for the usual tree, and the run of from_salt.py.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const TEAMS = Array.from({ length: 10 }, (_, i) => `team${i}`);
const TEAM = `{{ sls }}:
  host: {{ grains.id }}
  users:
{%- for n in range(10) %}
    {{ sls }}-{{ n }}: {uid: {{ 1000 + n }}, shell: /bin/bash, groups: [staff]}
{%- endfor %}
`;

export function writeMastersFiles(states, pillar) {
  writeFileSync(join(states, 'top.sls'), "base:\n  'G@os_family:Debian':\n    - app\n");
  mkdirSync(pillar);
  writeFileSync(join(pillar, 'top.sls'), `base:\n  'web*': [app, ${TEAMS.join(', ')}]\n`);
  writeFileSync(join(pillar, 'app.sls'), 'app: {port: 9000}\n');
  for (const team of TEAMS) writeFileSync(join(pillar, `${team}.sls`), TEAM);
}

/** By what was compiled: Salt's milliseconds alone, and with the service. */
export function timesFromSalt(given) {
  const script = fileURLToPath(new URL('from_salt.py', import.meta.url));
  return JSON.parse(execFileSync(process.env.SALT_PYTHON, [script], { input: JSON.stringify(given) }));
}
