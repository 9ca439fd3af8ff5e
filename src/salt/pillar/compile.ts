/**
 * The pillar compiler. roots.ts compiles a tree of SLS files: top.ts picks a minion's files, and render.ts
 * renders each. sources/ has the kinds of `ext_pillar`, and merging.ts joins all parts. context.ts says what
 * the templates see meanwhile, unseen.ts stands in for the parts that are out of reach, and kept.ts reuses the result.
 */

import { isUtf8 } from 'node:buffer';
import { Fault } from '../../base/fault.js';
import type { Message } from '../../base/message.js';
import { truthy } from '../../semantics/operations/truth.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Bytes, Unknown } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import { HOW_TO_RUN_PYTHON } from '../context/tree-python.js';
import type { Faults } from '../files/faults.js';
import type { ExtPillar } from '../files/site.js';
import { GPG_CALL } from '../renderers/gpg.js';
import { afterRoots, pillarContext } from './context.js';
import { decryptPillar } from './decrypt.js';
import { keptPillar } from './kept.js';
import { addMasterOpts } from './master-opts.js';
import { Merging } from './merging.js';
import { compileRoots, warnOfNoTop } from './roots.js';
import { FileContents } from './sources/file-tree.js';
import { sourceNamed } from './sources/registry.js';
import { askForPart, settle, unseenPart, watchBranches } from './unseen.js';

/**
 * The request's own pillar or else the mounted one, with its `pillar_override`.
 * A part that fails is reported to `faults`, and is unknown in the result.
 */
export function minionPillar(context: RenderContext, faults: Faults): Dict {
  const { pillar, pillarOverride } = context.request;
  if (!pillar && (isMounted(context) || isAllElsewhere(context))) return mountedPillar(context, faults);
  const own = pillar ?? new Dict();
  return pillarOverride?.size ? new Merging(context.opts).merge(own, pillarOverride) : own;
}

/** With no pillar roots, `private_pillar: [top]` says that there is a pillar all the same. */
function isAllElsewhere(context: RenderContext): boolean {
  return context.takesUnknowns && context.elsewhere(undefined, 'top.sls', 'pillar') !== undefined;
}

function isMounted({ site }: RenderContext): boolean {
  if (site.snapshot.pillarRoots.names().length === 0 && site.snapshot.extPillar.length === 0) return false;
  if (site.mayReadPillar) return true;
  const detail = "the mounted pillar needs the scope 'pillar'; without it, send a `pillar` of your own";
  throw new Fault('forbidden', detail);
}

/** As `Pillar.compile_pillar`, which starts from the override, shows it to each source, and lays it over the end. */
function mountedPillar(minion: RenderContext, faults: Faults): Dict {
  const context = pillarContext(minion);
  const merging = new Merging(context.opts);
  const { pillarRoots, extPillar } = context.site.snapshot;
  const { pillarOverride } = minion.request;
  const override = deepCopy(pillarOverride ?? new Dict());
  const overridden = (pillar: Dict): Dict =>
    override.size > 0 ? merging.accumulate(pillar, override) : pillar;
  const withExternal = (pillar: Dict, within = context): Dict => {
    let [soFar, wasUnseen] = [overridden(pillar), false];
    for (const entry of extPillar) {
      const data = load(entry, within, soFar, faults);
      // A source that is out of reach marks every dict of the pillar, so the next such one adds nothing.
      const isUnseen = data.size === 0 && data.unseen !== undefined;
      if (!isUnseen || !wasUnseen) soFar = settled(context, merging.accumulate(soFar, data));
      wasUnseen = isUnseen;
    }
    return soFar;
  };
  const start = deepCopy(override);
  const known = faults.all.length;
  const finished = (merged: Dict, last = context): Dict => {
    const isEmpty = merged.keys().every((key) => override.has(key));
    addMasterOpts(last, merged, faults);
    const pillar = settled(context, decrypted(context, overridden(merged), pillarOverride, faults));
    for (const fault of faults.all.slice(known)) fault.place &&= { ...fault.place, inPillar: true };
    if (isEmpty && !pillar.unseen) warnOfNoTop(context, pillarRoots);
    asSent(pillar, context.site.masterOpts ? Bytes : FileContents, new Set());
    return pillar;
  };
  if (truthy(context.opts.get('ext_pillar_first') ?? false)) {
    const first = withExternal(deepCopy(override));
    const later = pillarContext(minion, first);
    return finished(
      merging.merge(first, compileRoots(later, pillarRoots, faults, { start, topContext: context })),
      later,
    );
  }
  const ofRoots = (): Dict => settled(context, compileRoots(context, pillarRoots, faults, { start }));
  const completed = (first: Dict): Dict => finished(withExternal(first, afterRoots(context, first)));
  if (override.size > 0) return completed(ofRoots());
  // An external source's data is secret and is never kept, so only what comes before it can be.
  if (extPillar.length > 0) return completed(keptPillar(context, faults, 'roots', ofRoots));
  return keptPillar(context, faults, 'whole', () => completed(ofRoots()));
}

/** A kind that we cannot run is a call, whose answer is its data. */
function load(entry: ExtPillar, context: RenderContext, soFar: Dict, faults: Faults): Dict {
  const fun = `ext_pillar.${entry.name}`;
  const isAnswered = context.answers.has(fun);
  const known = faults.all.length;
  try {
    const [loaded, unseen] = watchBranches(context, () =>
      isAnswered
        ? undefined
        : (context.site.python?.extPillar(context, entry, soFar) ??
          sourceNamed(entry.name)?.load(entry, context, soFar, faults)),
    );
    const data = loaded ?? askForPart(context, fun, context.id, undefined, adviceOn(context, entry));
    data.unseen ??= unseen;
    context.secret(data);
    return faults.all.length > known ? unseenPart(context, fun).update(data) : data;
  } catch (error) {
    faults.add(error);
    return unseenPart(context, fun);
  }
}

function decrypted(context: RenderContext, pillar: Dict, override: Dict | undefined, faults: Faults): Dict {
  try {
    decryptPillar(context, pillar, override);
  } catch (error) {
    faults.add(error);
    context.journal.unknown = new Unknown(GPG_CALL);
  }
  return pillar;
}

function adviceOn(context: RenderContext, { name }: ExtPillar): Message | undefined {
  return !context.site.python && context.tree('base')?.file(`_pillar/${name}.py`)
    ? HOW_TO_RUN_PYTHON
    : undefined;
}

function settled({ journal }: RenderContext, pillar: Dict): Dict {
  if (journal.unknown) settle(pillar, journal.unknown);
  return pillar;
}

/**
 * The master sends the pillar as msgpack, which has no OrderedDict, and from which UTF-8 bytes come out as text.
 * A masterless minion keeps `!!binary` as it is, so `decoded` says which bytes.
 */
function asSent(value: Value, decoded: typeof Bytes, seen: Set<Value>): Value {
  if (value instanceof decoded) return isUtf8(value.data) ? value.data.toString() : value;
  if (!(value instanceof Dict || Array.isArray(value)) || seen.has(value)) return value;
  seen.add(value);
  if (Array.isArray(value)) for (const [i, item] of value.entries()) value[i] = asSent(item, decoded, seen);
  else {
    value.ordered = false;
    value.each((item, key) => {
      const sent = asSent(item, decoded, seen);
      if (sent !== item) value.adopt(value, key, sent);
    });
  }
  return value;
}
