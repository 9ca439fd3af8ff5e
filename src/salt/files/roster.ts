/** A salt-ssh roster as an inventory. Of each entry only the id, `grains` and `minion_opts` are looked at. */
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf } from '../../semantics/values/types.js';

/** The keys of an entry that are no grain's name. */
const OF_SSH_ALONE =
  /^(passwd|priv|priv_passwd|sudo_user|minion_opts|thin_dir|cmd_umask|set_path|remote_port_forwards|identities_only|winrm|ssh_(options|pre_flight\w*))$/;
const OF_EITHER = /^(host|user|port|sudo|tty|timeout|grains|mine_functions)$/;
const ADDRESS = /^[\w.:@[\]-]+$/;

/** Whether `data` maps ids to logins, and not to grains. */
export function isRoster(data: Dict): boolean {
  const entries = data.values();
  const keysOf = (entry: Value): string[] =>
    entry instanceof Dict ? entry.keys().map((key) => str(key)) : [];
  if (
    entries.some(
      (entry) => keysOf(entry).some((key) => OF_SSH_ALONE.test(key)) && !keysOf(entry).includes('os'),
    )
  )
    return true;
  const isLogin = (entry: Value): boolean =>
    typeof entry === 'string'
      ? ADDRESS.test(entry)
      : entry instanceof Dict && keysOf(entry).every((key) => OF_EITHER.test(key));
  return (
    entries.every(isLogin) &&
    entries.some((entry) => typeof entry === 'string' || keysOf(entry).includes('host'))
  );
}

/** The part of a master's config that `rosterEntry` takes, with no word of how to log in. */
export function rosterDefaults(config: Dict): Dict {
  const defaults = mappingAt(config, 'roster_defaults');
  return Dict.of({
    grains: mappingAt(defaults, 'grains'),
    minion_opts: mappingAt(defaults, 'minion_opts'),
    ssh_minion_opts: mappingAt(config, 'ssh_minion_opts'),
  });
}

/** As a minion's entry. As in salt-ssh, a key of the entry replaces its default, and `grains` win over those in `minion_opts`. */
export function rosterEntry(id: Value, login: Value, defaults = new Dict()): Dict {
  const filled = defaults.copy().update(login instanceof Dict ? login : new Dict());
  const opts = mappingAt(defaults, 'ssh_minion_opts').update(mappingAt(filled, 'minion_opts'));
  const grains = mappingAt(opts, 'grains').update(mappingAt(filled, 'grains'));
  opts.delete('grains');
  return Dict.of({
    id: str(id),
    grains: grains.size > 0 ? grains : undefined,
    opts: opts.size > 0 ? opts : undefined,
  });
}

/** The roster that has `entries` and nothing else, for a copy that is stored. */
export function bareRoster(entries: readonly Dict[]): Dict {
  return Dict.from(
    entries.map((entry) => [
      entry.get('id') ?? null,
      Dict.of({ grains: entry.get('grains'), minion_opts: mappingAt(entry, 'opts') }),
    ]),
  );
}

/** A copy. */
function mappingAt(data: Value, key: string): Dict {
  const value = data instanceof Dict ? data.get(key) : undefined;
  return value instanceof Dict ? value.copy() : new Dict();
}

/** The URLs of an `extra_filerefs`, which is a list or a text with commas. */
export function filerefsOf(given: Value | undefined): string[] {
  return (itemsOf(given) ?? [given ?? '']).flatMap((urls) => str(urls).split(',')).map((url) => url.trim());
}
