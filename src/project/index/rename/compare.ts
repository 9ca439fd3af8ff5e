/** Proves a rename for one minion: its states, their order, their requisites and their files must stay as they are. */
import { withLimits } from '../../../base/limits.js';
import { Resolver } from '../../../salt/analysis/check/requisites.js';
import { isRequisite } from '../../../salt/analysis/forced/links.js';
import { traverse } from '../../../salt/data/traverse.js';
import { withPillarFiles } from '../../../salt/files/pillar-files.js';
import type { Site } from '../../../salt/files/site.js';
import { slsNameOf } from '../../../salt/files/sls.js';
import { errorsOf } from '../../../salt/operations/diff/failures.js';
import { PILLAR } from '../../../salt/operations/diff/named.js';
import type { PlannedState } from '../../../salt/operations/diff/planned.js';
import { compileSide, type Side } from '../../../salt/operations/diff/side.js';
import { encodeReply } from '../../../semantics/json/index.js';
import { repr, str } from '../../../semantics/operations/print.js';
import { escapeRegex } from '../../../semantics/regex/index.js';
import { deepCopy } from '../../../semantics/values/copy.js';
import { Dict } from '../../../semantics/values/dict.js';
import { Unknown } from '../../../semantics/values/types.js';
import type { Host } from '../../../service/host.js';
import type { Run } from '../../check/result.js';
import type { View } from '../../view.js';
import { Workspace } from '../../workspace.js';
import { type Change, changedSite } from './change.js';
import { ignoresName } from './state.js';

/** `from` and `to` are IDs, keys with their paths, or the paths of files. */
export interface Renaming extends Change {
  readonly kind: 'state' | 'pillar' | 'file';
  readonly from: string;
  readonly to: string;
  /** The clock of both sides. */
  readonly now: number;
}

/** One side's part, with the words for where it lies. */
type Part = readonly [where: string, text: string];

/** The minions of a fleet share the two sites, and so what is kept for them. */
let latest: { key: string; sites: Site[] } | undefined;

/** What would differ, in words that hold no value. Nothing if all stays the same. */
export function compareRenamed(
  { view, renaming, item }: { view: View; renaming: Renaming; item: Run },
  host: Host,
): string | undefined {
  const workspace = Workspace.of(view, host);
  const request = Dict.of({ on_unanswered: 'unknown', now: renaming.now, seed: 0 }).update(
    workspace.requestOf(item.minion),
  );
  const unsaved = request.get('pillar_files');
  for (const field of ['files', 'pillar_files']) request.delete(field);
  const key = `${view.key} ${JSON.stringify(renaming)}`;
  if (latest?.key !== key) {
    const { site, fileRoots, saltenv } = workspace;
    const whole = unsaved instanceof Dict ? withPillarFiles(site, view.pillarenv ?? 'base', unsaved) : site;
    latest = {
      key,
      sites: [{ edits: [] }, renaming].map((change) => changedSite(whole, fileRoots, saltenv, change)),
    };
  }
  const { move } = renaming;
  const isMoved = (sls: string): boolean => move?.root === 'states' && sls === slsNameOf(move.from);
  const [before, after] = latest.sites.map((site, side) => {
    const sls = item.sls?.map((name) => (side === 1 && move && isMoved(name) ? slsNameOf(move.to) : name));
    return compileSide(() => (deepCopy(request) as Dict).update(Dict.of({ sls })), site);
  });
  return withLimits(workspace.site.limits, () => differenceOf(before, after, renaming));
}

function differenceOf(before: Side, after: Side, renaming: Renaming): string | undefined {
  const [old, now] = [before, after].map(({ problem }) => errorsOf(problem));
  const placeOf = (error: Dict): string =>
    `${error.get('code')} ${error.get('file') === renaming.to ? renaming.from : error.get('file')}`;
  const fresh = now.find(
    (error) =>
      now.filter((one) => placeOf(one) === placeOf(error)).length >
      old.filter((one) => placeOf(one) === placeOf(error)).length,
  );
  if (fresh)
    return fresh.has('file') ? `${fresh.get('file')}:${fresh.get('line')} would fail` : 'the run would fail';
  const { kind, from, to } = renaming;
  if (
    kind === 'pillar' &&
    (valueAt(before, from) !== valueAt(after, to) || valueAt(after, from) !== undefined)
  )
    return 'the key is also set in a way that we cannot edit';
  const [first, second] = [before, after].map((side) => partsOf(side, renaming));
  const at = [...first, ['', '']].findIndex(([, text], index) => text !== (second[index]?.[1] ?? ''));
  return at < 0 ? undefined : `${(first[at] ?? second[at])[0]} would change`;
}

/** Nothing for a key that is absent, or in a part of the pillar that is out of sight. */
function valueAt({ pillar }: Side, key: string): string | undefined {
  const value = traverse(pillar ?? null, key);
  return value === undefined || value instanceof Unknown ? undefined : repr(value);
}

/** All that a side does, with the new name read as the old one wherever it is only a reference. */
function partsOf({ states, settings = [] }: Side, renaming: Renaming): Part[] {
  const { kind, from, to } = renaming;
  const asOld = referencesAsOld(renaming);
  const idOf = (id: string): string => (kind === 'state' && id === to ? from : id);
  const slsOf = (sls: string): string =>
    renaming.move?.root === 'states' && sls === slsNameOf(to) ? slsNameOf(from) : sls;
  const nameOf = ({ id, module, name, args }: PlannedState): string =>
    kind === 'state' && name === id && ignoresName(module, args.keys()) ? idOf(name) : name;
  const byChunk = new Map(states.map((state) => [state.chunk, state]));
  const labelOf = (state: PlannedState): string => `${state.module} ${idOf(state.id)} ${nameOf(state)}`;
  const required = new Map<Dict | undefined, string[]>();
  const chunks = states.flatMap(({ chunk }) => chunk ?? []);
  for (const { chunk, keyword, found } of new Resolver(chunks, undefined).requisites([])) {
    const targets = found.flatMap((one) => byChunk.get(one) ?? []).map(labelOf);
    required.set(chunk, [...(required.get(chunk) ?? []), `${keyword} ${[...new Set(targets)].sort()}`]);
  }
  return [...states, ...settings].flatMap((state): Part[] => {
    const { sls, args, chunk, files } = state;
    const own = args.entries().filter(([key]) => key !== 'name' && !isRequisite(str(key)));
    // Those are the values that the arguments name, by their keys.
    const values = own.map(([key, value]) => [
      key,
      key === PILLAR && value instanceof Dict ? value.values() : value,
    ]);
    const text = encodeReply(
      Dict.from(values.sort(([a], [b]) => str(a).localeCompare(str(b))) as [string, string][]),
    );
    const where = sls === PILLAR ? "the minion's own settings" : `a state of ${sls}`;
    return [
      [where, asOld(`${slsOf(sls)} ${labelOf(state)} ${text}`)],
      [`a requisite in ${sls}`, asOld(`${required.get(chunk)?.sort()}`)],
      ...files.map(({ name, source, hash, copied, text: contents, error }): Part => {
        const isEdited = renaming.edits.some(({ file }) => file === source);
        return [
          source ? `the file made from ${source}` : where,
          asOld(`${name} ${error?.get('code')} ${copied && !isEdited ? hash : contents?.()}`),
        ];
      }),
    ];
  });
}

function referencesAsOld({ kind, from, to, move }: Renaming): (text: string) => string {
  const forms: [before: string, old: string, now: string][] = [];
  if (kind === 'pillar')
    forms.push(['[IJ]@|(?:pillar|config)\\.\\w+[ (]+|"\\w*(?:pillar|profile|tgt)\\w*": ?\\[?"', from, to]);
  if (move?.root === 'states') forms.push(['salt://', from, to]);
  if (move?.root === 'states' && from.endsWith('.sls'))
    forms.push([
      'state\\.\\w+ (?:mods=)?[\\w.,]*|"(?:sls|sls_list|mods|args?)": ?(?:\\[[^\\]]*)?"',
      slsNameOf(from),
      slsNameOf(to),
    ]);
  const patterns = forms.map(
    ([before, old, now]) => [new RegExp(`(${before})${escapeRegex(now)}(?![\\w./-])`, 'g'), old] as const,
  );
  return (text) =>
    patterns.reduce((all, [pattern, old]) => all.replace(pattern, (_, start) => start + old), text);
}
