/** The keys that Salt reads from the pillar by itself, with no line of the tree to show for it. */
import { splitName } from '../../salt/releases/tables.js';
import type { TreeIndex } from './tree.js';

/** The minion acts on these, and modules take them whole. */
const TOP_KEYS = new RegExp(
  `^(${[
    'schedule|beacons|engines|mine_functions|mine_interval|proxy|whens|minion_blackout\\w*|cmd_\\w+list_glob',
    '\\w+_signing_policies|gpg_\\w+|ca_bundle\\w*|venv_bin|(.*-)?docker-registries|vault|saltcheck\\w*|saltern',
    'napalm\\w*|netmiko\\w*|textfsm\\w*|libcloud_\\w+|splunk\\w*|nxos\\w*|PUREF\\w+|grafana\\w*_version|_errors',
  ].join('|')})$`,
);

/** These modules take their connection from a key of their own name, as in `consul:token`. */
const CONNECTING = new Set(
  `cassandra cloud consul dockercompose glance ifttt jenkins jira k8s keystone mandrill mattermost modjk msteams nagios netbox neutron
   oracle peeringdb portage pushbullet pushover pyeapi random_org rbenv sensehat slack statuspage telegram uptime victorops virt zenoss`.split(
    /\s+/,
  ),
);

export function isSaltsOwn({ session, uses }: TreeIndex, key: string): boolean {
  const [top] = key.split(':');
  const { modules } = session.release.tables;
  if (TOP_KEYS.test(top)) return true;
  // Modules take their options from keys such as `mysql.pass`.
  const [module] = splitName(top);
  if (top.includes('.'))
    return [...modules.keys()].some((name) => name.startsWith(module.replace(/\d+$/, '')));
  if (!CONNECTING.has(top)) return false;
  return uses.some(({ kind, name }) => (kind === 'call' || kind === 'state_call') && name.startsWith(top));
}
