/** The edits for the last step of a pillar's key. */
import { groupBy } from '../../../base/groups.js';
import { linesOf, spannedText } from '../../../base/spans.js';
import { siteOf } from '../../../jinja/compiler/sites.js';
import type { ReadFile, Use } from '../../../salt/analysis/reading/index.js';
import { stringOf } from '../../../salt/analysis/reading/patterns.js';
import { STEP } from '../../../salt/analysis/reading/use.js';
import { findMethod } from '../../../semantics/operations/attributes.js';
import { escapeRegex } from '../../../semantics/regex/index.js';
import { Dict } from '../../../semantics/values/dict.js';
import { bearingOf } from '../bearing.js';
import { fitsKey, isOpen, lastStepOf, readsStore, rootOf, spanOf, spotKey } from '../model.js';
import { isSaltsOwn } from '../salts-keys.js';
import { Refusal } from './change.js';
import { formulaOf, renameInMaps, withoutLookup } from './maps.js';
import type { Plan } from './plan.js';

/** Gives the new key with its whole path. `name` is that, or its last step. No refusal names the steps above, which a secret may be. */
export function renameKey(plan: Plan, old: string, name: string): string {
  const { index, seen } = plan;
  const parent = old.slice(0, old.lastIndexOf(':') + 1);
  const [last, step] = [old.slice(parent.length), name.startsWith(parent) ? name.slice(parent.length) : name];
  const renamed = parent + step;
  if (!/^[\p{L}_][\p{L}\p{N}_.-]*$/u.test(step))
    throw new Refusal(`'${name}' is no plain key under the same parent`);
  const salts = [old, renamed].find((key) => isSaltsOwn(index, key));
  if (salts) throw new Refusal(`Salt itself reads '${lastStepOf(salts)}' there`);
  const uses = index.uses.filter((use) => use.kind === 'key' || readsStore(use, 'pillar'));
  const taken = uses.find(({ patterns }) => patterns.includes(renamed));
  if (taken) plan.refuse(taken, `${taken.kind === 'key' ? 'sets' : 'reads'} '${step}' there already`);

  const subject = { kind: 'pillar', name: old } as const;
  const bySpot = groupBy(uses, (use) => spotKey(index.spanOf(use)));
  const [escapes, merged]: Use[][] = [[], []];
  const isSet = (key: string): boolean =>
    uses.some(({ kind, patterns }) => kind === 'key' && patterns.some((own) => fitsKey(own, key)));
  // A formula takes both `app:port` and `app:lookup:port`, and most pillars set only one.
  const meansAnother = ({ patterns, isMerged }: Use): boolean =>
    patterns.some(
      (key) => key !== old && !(isMerged && withoutLookup(key) === withoutLookup(old) && !isSet(key)),
    );
  for (const use of uses) {
    const how = bearingOf(use, subject, []);
    const isSpelled = use.place.literal && spannedText(use.place) === last;
    if (how === undefined) continue;
    if (how === 'below') {
      // Each step of a key that is spelled out has a use of its own.
      if (!uses.some((other) => other.patterns.includes(old) && other.read.root === use.read.root))
        plan.refuse(use, 'spells the key where we cannot edit it');
    } else if (
      how === 'whole' ||
      isOpen(use) ||
      use.patterns.every((pattern) => pattern.endsWith(`:${STEP}`))
    )
      escapes.push(use);
    else if (isSpelled) {
      const shared = bySpot.get(spotKey(index.spanOf(use))) ?? [];
      if (shared.some(meansAnother)) plan.refuse(use, 'stands for other keys too');
      if (use.isMerged) merged.push(use);
      editStep(plan, use, step);
    } else if (!editWithin(plan, use, old, renamed)) plan.refuse(use, 'computes a key that can be this one');
  }
  const inMaps = renameInMaps(plan, merged, old, step);
  for (const { fact } of seen.facts) {
    const read = index.files.find(
      ({ root, file }) => root === rootOf(fact.place) && file.path === fact.place.file,
    );
    if (!read || fact.patterns[0] !== old) continue;
    const left = fact.origins?.find((place) => !plan.isEdited({ place }));
    if (left) throw new Refusal(`it is laid over the key at ${left.file}:${left.line}, which we cannot edit`);
    if (plan.isEdited(fact)) continue;
    const { column = 1, endColumn = 1, line, literal } = fact.place;
    const isSpelled =
      literal &&
      linesOf(read.file.text())
        .line(line)
        .replace(/^\ufeff/, '')
        .slice(column - 1, endColumn - 1) === last;
    if (isSpelled) editStep(plan, { read, place: fact.place }, step);
    else if (fact.kind === 'key') plan.refuse({ read, place: fact.place }, 'computes this key');
  }
  if (!plan.edits.some(({ root }) => root === 'pillar'))
    throw new Refusal(`no pillar file here sets '${last}', so it may be set elsewhere`);
  for (const use of escapes.filter(({ kind }) => kind !== 'key')) weighEscape(plan, use, old, last);
  for (const read of inMaps.size > 0 ? readersOf(plan, inMaps) : []) {
    // A run of one system says nothing of what a map does for the others.
    const left = spellingsIn(read, last).find(
      (at) => !plan.isEdited(at) && !isOtherKey(plan, at, old) && (inMaps.has(read) || !plan.isReached(at)),
    );
    if (left) plan.refuse(left, `has '${last}', which may be the key of a map`);
  }
  return renamed;
}

/** The maps' files, those of their formulas, and all that import them. */
function readersOf({ index }: Plan, maps: ReadonlySet<ReadFile>): Set<ReadFile> {
  const folders = new Set([...maps].map(formulaOf));
  const readers = new Set(index.files.filter((read) => folders.has(formulaOf(read))));
  for (const { importers } of readers) for (const importer of importers) readers.add(importer);
  return readers;
}

function editStep(plan: Plan, use: Pick<Use, 'read' | 'place'>, step: string): void {
  const span = plan.index.spanOf(use);
  const { line, column } = span.start;
  const isAttribute =
    linesOf(use.read.file.text())
      .line(line)
      .replace(/^\ufeff/, '')[column - 2] === '.';
  const needsBrackets = isAttribute && (/[.-]/.test(step) || findMethod(new Dict(), step) !== undefined);
  if (needsBrackets) plan.edit({ ...span, start: { line, column: column - 1 } }, `['${step}']`);
  else plan.edit(span, step);
}

/** In a key whose start is spelled out, as in `'app:users:' ~ name`, and in a string of Python. */
function editWithin(plan: Plan, use: Use, old: string, renamed: string): boolean {
  const written = spannedText(use.place) ?? '';
  const start = new RegExp(`^(['"]?)${escapeRegex(old)}(?=:|['"]?$)`);
  const isOwn = use.patterns.some((pattern) => pattern === old) && start.test(written);
  if (isOwn)
    plan.edit(
      plan.index.spanOf(use),
      written.replace(start, (_, quote) => quote + renamed),
    );
  return isOwn;
}

/** The comparison sees what the minions make of a dict that is handed on. In other arms, the text must show no use. */
function weighEscape(plan: Plan, use: Use, old: string, last: string): void {
  const isReached = plan.isReached(use);
  if (!isReached && !isOpen(use))
    plan.refuse(use, 'takes the dict that holds it whole, and no minion gets there');
  const near = plan.index.files.filter((read) => formulaOf(read) === formulaOf(use.read));
  for (const read of isOpen(use) ? [use.read] : near) {
    const spelled = spellingsIn(read, last).find(
      (at) => !plan.isEdited(at) && !plan.isReached(at) && !isOtherKey(plan, at, old),
    );
    if (spelled)
      plan.refuse(spelled, `has '${last}' in an arm that no minion takes, and may get it from the pillar`);
  }
  if (!isReached) plan.unproved.push(plan.index.spanOf(use));
}

function spellingsIn(read: ReadFile, key: string): Pick<Use, 'read' | 'place'>[] {
  return [...read.outline.scopes.expressions.keys()].flatMap((node) => {
    if (node.kind === 'Getattr' && node.attr === key) return [{ read, place: read.place(siteOf(node)) }];
    const at = `:${stringOf(node) ?? ''}:`.indexOf(`:${key}:`);
    const start = node.start + 1 + at;
    return at < 0 ? [] : [{ read, place: read.place({ start, end: start + key.length }) }];
  });
}

function isOtherKey({ index }: Plan, { place }: Pick<Use, 'place'>, old: string): boolean {
  const here = index.uses.filter(
    (use) => use.place.line === place.line && spotKey(spanOf(use.place)) === spotKey(spanOf(place)),
  );
  return here.length > 0 && here.every(({ patterns }) => !patterns.some((pattern) => fitsKey(pattern, old)));
}
