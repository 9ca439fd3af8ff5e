/** A pillar's key that is laid over a map's is renamed with it: in the defaults, and in the table of every system. */
import type { Extent } from '../../../base/lines.js';
import type { Expr } from '../../../jinja/syntax/nodes.js';
import { functionOf } from '../../../salt/analysis/reading/calls.js';
import { readsOf } from '../../../salt/analysis/reading/cast.js';
import type { ReadFile, Use } from '../../../salt/analysis/reading/index.js';
import { stringOf } from '../../../salt/analysis/reading/patterns.js';
import type { Entry } from '../../../salt/analysis/reading/skeleton.js';
import { escapeRegex } from '../../../semantics/regex/index.js';
import { keysAbove, lastStepOf, readsStore } from '../model.js';
import { Refusal } from './change.js';
import type { Plan } from './plan.js';

interface MapKey extends Extent {
  /** From the top of its data. In a table for `filter_by`, from below the name of the system. */
  readonly path: string;
}

/** The files that make a map, and the paths that one key of the pillar can have in them. The shortest is last. */
interface Merge {
  readonly files: ReadonlySet<ReadFile>;
  readonly paths: readonly string[];
}

export function formulaOf({ root, file }: ReadFile): string {
  return `${root} ${file.path.split(/[/.]/)[0]}`;
}

export function withoutLookup(key: string): string {
  return key.replace(':lookup:', ':');
}

/** `merged` are the uses that read `old` from a map. Gives the files in which it has edited a key. */
export function renameInMaps(plan: Plan, merged: readonly Use[], old: string, step: string): Set<ReadFile> {
  const edited = new Set<ReadFile>();
  if (merged.length === 0) return edited;
  const last = lastStepOf(old);
  const { files, paths } = mergeOf(plan, old);
  const below = `:${paths.at(-1)}`;
  for (const read of files) {
    const all = keysOf(read);
    const named = all.filter(({ path }) => lastStepOf(path) === last);
    const own = named.filter(({ path }) => paths.includes(path));
    const at = (key: MapKey): Pick<Use, 'read' | 'place'> => ({ read, place: read.place(key) });
    const taken = all.find(({ path }) => paths.some((one) => path === one.slice(0, -last.length) + step));
    if (taken) plan.refuse(at(taken), `has '${step}' already`);
    // Beside the key itself, one that lies deeper is another. Alone, it may be this one under a name that is taken off.
    const unsure = own.length === 0 && named.find(({ path }) => path.endsWith(below));
    if (unsure) plan.refuse(at(unsure), `has '${last}' in a map, where we cannot tell that it is this key`);
    if (writtenKeys(dataIn(read), last) > named.length)
      throw new Refusal(`${read.file.path} has the key '${last}' where we cannot edit it`);
    // A dict in an SLS, or one that is filled from the map, may be no part of it.
    const isForeign = ({ place }: Pick<Use, 'place'>): boolean =>
      (read.role !== 'import' && !plan.isReached({ read, place })) ||
      merged.some((use) => use.read === read && use.place.line === place.line);
    const foreign = own.map(at).find(isForeign);
    if (foreign) plan.refuse(foreign, `has '${last}' in a dict that may not be the map's`);
    for (const key of own) plan.edit(plan.index.spanOf(at(key)), step);
    if (own.length > 0) edited.add(read);
  }
  refuseIfShared(plan, old, edited);
  refuseIfLoadedUnseen(plan, merged, files, last);
  return edited;
}

function mergeOf({ index }: Plan, key: string): Merge {
  const way = [...keysAbove(key), key];
  const along = index.uses.filter((use) => readsStore(use, 'pillar') && way.includes(use.patterns[0]));
  const first = way.findIndex((step) =>
    along.some(({ isMerged, patterns }) => isMerged && patterns[0] === step),
  );
  // The files that take the dict which is merged, of those that lead to a use of the map.
  const leading = withImports(along.filter(({ isMerged }) => isMerged).map(({ read }) => read));
  const takers = along.filter(({ patterns, read }) => patterns[0] === way[first - 1] && leading.has(read));
  const steps = key.split(':');
  const paths = way.slice(0, first).map((_, from) => steps.slice(from).join(':'));
  return { files: withImports(takers.map(({ read }) => read)), paths: [withoutLookup(key), ...paths] };
}

function withImports(reads: readonly ReadFile[]): Set<ReadFile> {
  const all = new Set(reads);
  for (const { links } of all)
    for (const target of [...links.values()].flat().flatMap(({ targets }) => targets)) all.add(target);
  return all;
}

/** Those of its YAML, unless that is states, and those of its dicts in Jinja. */
function keysOf(read: ReadFile): MapKey[] {
  const under = (entries: readonly Entry[], above: string): MapKey[] =>
    entries.flatMap(({ key, isItem, children }) =>
      key && !isItem
        ? [
            { start: key.start, end: key.end, path: above + key.text },
            ...under(children, `${above}${key.text}:`),
          ]
        : [],
    );
  const { entries } = read.outline.skeleton;
  const tops = isLoadedAsTable(read) ? entries.flatMap(({ children }) => children) : entries;
  const within = (node: Expr, above: string): MapKey[] =>
    (node.kind === 'Dict' ? node.items : []).flatMap(({ key, value }) => {
      const path = above + (stringOf(key) ?? '*');
      return [{ start: key.start + 1, end: key.end - 1, path }, ...within(value, `${path}:`)];
    });
  const dicts = [...read.outline.scopes.expressions.keys()].flatMap((node) => {
    if (node.kind !== 'Dict' || read.outline.parentOf(node)?.kind === 'Dict') return [];
    return isTable(read, node) ? node.items.flatMap(({ value }) => within(value, '')) : within(node, '');
  });
  return [...(read.role === 'import' ? under(tops, '') : []), ...dicts];
}

/** Whether `node`, or a variable that is set to it, is the first argument of `filter_by`. */
function isTable(read: ReadFile, node: Expr): boolean {
  const parent = read.outline.parentOf(node);
  if (parent?.kind === 'Assign' && parent.target.kind === 'Name')
    return readsOf(read, parent.target.name, parent).some((name) => isTable(read, name));
  if (parent?.kind !== 'Call' || parent.args[0] !== node) return false;
  return functionOf(parent.node, read.outline.scopes)?.name.endsWith('.filter_by') ?? false;
}

function isLoadedAsTable(data: ReadFile): boolean {
  return [...data.importers].some((read) =>
    [...read.links.keys()].some(
      (load) =>
        load.kind === 'Import' &&
        read.targetOf(load) === data &&
        readsOf(read, load.target).some((name) => isTable(read, name)),
    ),
  );
}

/** The text that can hold a map's keys. In an SLS or a template, that is its tags and the blocks that they capture. */
function dataIn({ role, outline: { source, captured } }: ReadFile): string {
  if (role === 'import') return source;
  const blocks = captured.map(({ start, end }) => source.slice(start, end));
  return [...(source.match(/\{%.*?%\}|\{\{.*?\}\}/gs) ?? []), ...blocks].join('\n');
}

/** How often the text has it before a colon or as a keyword, in any syntax. */
function writtenKeys(source: string, key: string): number {
  const text = source.replace(/\{#.*?#\}|^[ \t]*#[^\n]*/gms, '');
  const name = escapeRegex(key);
  return (
    text.match(
      new RegExp(`(^|[\\s{,])(${name} *:(?!\\S)|['"]${name}['"]\\s*:)|[(,]\\s*${name} *=(?!=)`, 'gm'),
    )?.length ?? 0
  );
}

/** One file may make two maps, or give its defaults to two keys of the pillar. */
function refuseIfShared(plan: Plan, old: string, edited: ReadonlySet<ReadFile>): void {
  const ending = `:${lastStepOf(old)}`;
  const others = plan.index.uses.filter(
    ({ isMerged, patterns: [key] }) =>
      isMerged && key.endsWith(ending) && withoutLookup(key) !== withoutLookup(old),
  );
  for (const [key, use] of new Map(others.map((one) => [one.patterns[0], one]))) {
    const { files, paths } = mergeOf(plan, key);
    const isEdited = (read: ReadFile): boolean =>
      keysOf(read).some((one) => paths.includes(one.path) && plan.isEdited({ place: read.place(one) }));
    if ([...edited].some((read) => files.has(read) && isEdited(read)))
      plan.refuse(use, 'may read the same default under another key');
  }
}

/** A formula may load its data by a computed name, and no minion may show that. */
function refuseIfLoadedUnseen(
  plan: Plan,
  merged: readonly Use[],
  known: ReadonlySet<ReadFile>,
  last: string,
): void {
  const paths = new Set([...known].map(({ file }) => file.path));
  const folders = new Set([...merged.map(({ read }) => read), ...known].map(formulaOf));
  const left = plan.mentions
    .of(last)
    .find(
      ({ by: { root, path, text } }) =>
        folders.has(`${root} ${path.split(/[/.]/)[0]}`) &&
        !paths.has(path) &&
        /\.(jinja|ya?ml|json)$/.test(path) &&
        !/\/(files|templates)\//.test(path) &&
        writtenKeys(text, last) > 0,
    );
  if (left) throw new Refusal(`it is read from a map, and ${left.by.path} has a key of that name too`);
}
