// A highstate of 100 states, each of which calls the tree's own module once.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PARTS = 10;
const CALLS_PER_PART = 10;

const MODULE = `import ipaddress


def account(name, number):
    user = __pillar__["users"][name]
    address = ipaddress.ip_network("10.0.0.0/16")[user["uid"] + number]
    return {"home": f"/home/{name}", "address": str(address), "host": __grains__["id"], **user}
`;

const partOf = (part) => `{%- for n in range(${CALLS_PER_PART}) %}
{%- set name = 'user' ~ (${part * CALLS_PER_PART} + n) %}
{%- set account = salt['accounts.account'](name, n) %}
{{ name }}:
  user.present:
    - uid: {{ account.uid }}
    - home: {{ account.home }}
    - fullname: {{ account.address }} on {{ account.host }}
    - groups: {{ account.groups | json }}
{%- endfor %}
`;

/** Adds the SLS `accounts` to the tree at `root`. It reads the pillar of `requestOf`. */
export function writePythonTree(root) {
  for (const folder of ['_modules', 'accounts']) mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(join(root, '_modules/accounts.py'), MODULE);
  const parts = Array.from({ length: PARTS }, (_, part) => part);
  writeFileSync(join(root, 'accounts/init.sls'), `include: [${parts.map((part) => `.part${part}`)}]\n`);
  for (const part of parts) writeFileSync(join(root, `accounts/part${part}.sls`), partOf(part));
}
