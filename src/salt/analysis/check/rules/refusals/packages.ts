/** The states of `pkg`. */
import { say } from '../../../../../base/message.js';
import { str } from '../../../../../semantics/operations/print.js';
import { Dict } from '../../../../../semantics/values/dict.js';
import type { Value } from '../../../../../semantics/values/object.js';
import { itemsOf, numberOf } from '../../../../../semantics/values/types.js';
import { exclusive, type Opening, refuse, shaped, when } from './opening.js';

const isPair = (item: Value): item is Dict => item instanceof Dict && item.size === 1;

/** zypper's `resolve_capabilities` makes a list of a mapping's keys before anything looks. */
const listed: Opening = (state, minion) =>
  state.get('pkgs') instanceof Dict && (minion.grains.get('os_family') ?? 'Suse') === 'Suse'
    ? undefined
    : shaped('pkgs', 'list')(state, minion);

/** As `_repack_pkgs` reads the list. */
const packed: Opening = (state) => {
  const seen = new Set<string>();
  for (const item of itemsOf(state.get('pkgs')) ?? []) {
    if (typeof item !== 'string' && numberOf(item) === undefined && !isPair(item)) {
      return { key: 'pkgs', detail: say`each item of pkgs must be a name, or one 'name: version'` };
    }
    const name = str(isPair(item) ? item.keys()[0] : item);
    if (seen.has(name))
      return { key: 'pkgs', detail: say`pkgs lists '${name}' twice, which Salt refuses: remove one` };
    if (!state.isUnseen(name)) seen.add(name);
  }
  return undefined;
};

export const PACKAGE_REFUSALS: Record<string, readonly Opening[]> = {
  'pkg.installed': [
    listed,
    packed,
    exclusive(['pkgs', 'sources']),
    when(
      (state) => !state.isSet('pkgs') && !Array.isArray(state.get('pkgs')),
      refuse('sources', say`sources must be a list in which each item is one 'name: URL'`, (state) => {
        const sources = state.get('sources');
        // Salt reads a text as YAML, which may give such a list.
        if (
          !state.isSet('sources') ||
          state.isUnseen(sources) ||
          /^\s*[[-]/.test(state.text('sources') ?? '')
        )
          return false;
        return !itemsOf(sources)?.every((item) => isPair(item) || state.isUnseen(item));
      }),
    ),
  ],
  'pkg.latest': [
    shaped('pkgs', 'list'),
    packed,
    refuse('sources', say`pkg.latest takes no sources: use pkg.installed`, (state) => state.isSet('sources')),
  ],
  'pkg.removed': [shaped('pkgs', 'list'), packed],
  'pkg.purged': [shaped('pkgs', 'list'), packed],
};
