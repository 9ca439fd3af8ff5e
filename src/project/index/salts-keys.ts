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

/** The last steps by which a module takes its connection from a key of its own name, as in `consul:token`. */
const SETTING =
  /^(\w*(url|uri|token|key|pass(word)?|user(name)?|host|port|hook|channel|chat_id)|connection|config|master|dbs|realm|timeout|build_env|disk|nic|images|storagepool|tunnel|auth)$/;

export function isSaltsOwn({ session, uses }: TreeIndex, key: string): boolean {
  const [top, second] = key.split(':');
  const { modules } = session.release.tables;
  if (TOP_KEYS.test(top)) return true;
  // Modules take their options from keys such as `mysql.pass`.
  const [module] = splitName(top);
  if (top.includes('.'))
    return [...modules.keys()].some((name) => name.startsWith(module.replace(/\d+$/, '')));
  if (!modules.has(top) || (second !== undefined && !SETTING.test(second))) return false;
  return uses.some(({ kind, name }) => (kind === 'call' || kind === 'state_call') && name.startsWith(top));
}
