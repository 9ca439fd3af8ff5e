/** Holds the states of a forced run to the same rules as any others, and keeps what rests on the file's own text. */
import type { Place } from '../../../base/fault.js';
import { spannedText } from '../../../base/spans.js';
import { orElse } from '../../../jinja/forcing/tolerance.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { isComputed, itemsOf, Unknown } from '../../../semantics/values/types.js';
import { isSlsElsewhere } from '../../context/elsewhere.js';
import type { RenderContext } from '../../context/render-context.js';
import { Faults, itemPlace, placeOf, valuePlaceOf } from '../../files/faults.js';
import { expandSls, isGlob } from '../../files/globs.js';
import type { SourceFile } from '../../files/site.js';
import { findSls, missingSls, type SlsName } from '../../files/sls.js';
import { knownStates } from '../../functions/known.js';
import { isSaltName } from '../../releases/names.js';
import { compileChunks } from '../../states/chunks.js';
import { shapeComputed } from '../../states/computed.js';
import { normalize } from '../../states/declarations.js';
import { eachState, isInternal } from '../../states/high.js';
import { callOf } from '../../states/managed.js';
import { absoluteName } from '../../states/render.js';
import { contextOf, managedVariables } from '../../states/template-variables.js';
import { verifyHigh } from '../../states/verify.js';
import { checkFiles } from '../check/files.js';
import { type Finding, findingFrom } from '../check/findings.js';
import { underIndented } from '../check/indentation.js';
import { requisitesInNames } from '../check/names.js';
import { applyRules } from '../check/rules/index.js';
import { type Deployed, runOf, State } from '../check/rules/run.js';
import { skippedDeclarations } from '../check/skipped.js';
import { UNKNOWN } from './environment.js';
import { type Harvest, unlessServed } from './harvest.js';
import { declaredBy, givesArguments, requisitesOf } from './links.js';
import { isOwnText, type Make, makeOf } from './own-text.js';
import type { Path } from './paths.js';

/** These hold whatever other arguments the state has. */
const ABOUT_ONE_NAME = new Set(['unknown_state', 'deprecated', 'unknown_function', 'missing_sls']);
/** These hold for an argument wherever it meets that function. */
const ABOUT_A_KEY = new Set(['unknown_argument', 'ignored_argument']);

/** An `extend` may give what these miss. */
const ABOUT_ALL_KEYS = new Set(['missing_argument', 'bad_argument']);

/** A file that asks the master what it serves may well name what it lacks. */
const ASKS_FOR_FILES = /\bcp\.(list_|stat_file|hash_file)|slsutil\.(file|dir)_exists|sls_exists/;

/** An arm under such a test is often meant for a release that has other functions than ours. */
const ASKS_FOR_RELEASE = /saltversion|salt_version|\bin salt\b|\bsys\./;

const CALL = /^[a-z_]+\.[a-z_]+$/;

export class StateReader {
  /** `isFragment`: a macro wrote the data with nothing around it, so it need not be states at all. */
  constructor(
    private readonly context: RenderContext,
    private readonly name: SlsName & { readonly file: SourceFile },
    private readonly harvest: Harvest,
    private readonly path: Path | undefined,
    private readonly isFragment: boolean,
  ) {}

  /** `isOpenEnded`: whoever calls the macro or includes the file may write more of its last state. */
  read(data: Dict, isRepaired: boolean, isOpenEnded: boolean): void {
    shapeComputed(this.context, data);
    const unfinished = isOpenEnded ? data.keys().at(-1) : undefined;
    // A macro may write only the body of a state, for an ID that its caller writes.
    if (this.isFragment && CALL.test(str(data.firstKey() ?? null))) {
      this.readState(Dict.single(Unknown.text, data), Unknown.text, 'branched');
      return;
    }
    data.each((body, id) => {
      if (id === 'include') this.readIncludes(itemsOf(body) ?? []);
      else if (id === 'extend' && body instanceof Dict)
        for (const key of body.keys()) this.readState(body, key, 'extension');
      else if (id !== 'exclude' && id !== 'extend')
        this.readState(data, id, isRepaired || id === unfinished ? 'branched' : makeOf(placeOf(data, id)));
    });
  }

  private readIncludes(entries: readonly Value[]): void {
    for (const [index, entry] of entries.entries()) {
      if (typeof entry === 'string' && !isComputed(entry, UNKNOWN))
        this.requireSls(absoluteName(entry, this.name.sls, this.name.file), itemPlace(entries, index));
    }
  }

  private requireSls(sls: string | undefined, place: Place | undefined): void {
    const { harvest, name } = this;
    if (sls === undefined) return;
    const files = expandSls(harvest.tree, sls).flatMap((one) => findSls(harvest.tree, one) ?? []);
    for (const { path } of files) harvest.includes.add(path);
    if (files.length > 0 || !isOwnText(place)) return;
    harvest.isOpen = true;
    if (
      this.isUnsure(place) ||
      this.isFragment ||
      isGlob(sls) ||
      isSlsElsewhere(this.context, harvest.tree, sls)
    )
      return;
    const fault = missingSls(harvest.tree, { sls, saltenv: name.saltenv }, place);
    harvest.lacks(sls.replaceAll('.', '/'), sls, findingFrom(fault));
  }

  /** Whether what `place` names may be missing without harm, since no minion need ever get there. */
  private isUnsure(place: Place): boolean {
    return (this.path?.isOverruled(place) ?? false) || ASKS_FOR_FILES.test(place.source ?? '');
  }

  /** Each state is compiled alone, since the others of this run may never be beside it. */
  private readState(data: Dict, id: Value, make: Make | 'extension'): void {
    const { context, harvest } = this;
    const [high, faults] = [new Dict(), new Faults()];
    high.adopt(data, id, data.get(id) ?? null);
    normalize(high, this.name, faults);
    verifyHigh(high, faults, UNKNOWN, context.release);
    let isState = false;
    eachState(high, (_, state, args) => {
      isState ||= knownStates(context).hasModule(state);
      this.readLinks(high, id, state, args, make === 'extension');
    });
    const isWhole = make === 'plain' || make === 'straight';
    if (isWhole && isState) {
      const malformed = [
        ...faults.all.map((fault) => findingFrom(fault)),
        ...underIndented(high),
        ...requisitesInNames(high),
        ...skippedDeclarations(high, context.release),
      ];
      harvest.findings.push(...malformed.filter(({ place }) => isOwnText(place)));
    }
    for (const chunk of compileChunks(high, new Faults())) {
      // Only the ordering reads it, and then drops it.
      chunk.delete('name_order');
      this.readChunk(chunk, isWhole && !chunk.has('use'));
    }
  }

  private readLinks(
    high: Dict,
    id: Value,
    state: string,
    args: readonly Value[],
    isExtension: boolean,
  ): void {
    const { harvest } = this;
    const label = `${state}: ${str(id)}`;
    const declared = declaredBy(high, id, isComputed(state, UNKNOWN) ? Unknown.text : state, args);
    const place = placeOf(high, id);
    // An extension may give its state another name.
    harvest.declare(isExtension ? declared.filter(([, name]) => name !== str(id)) : declared);
    if (isExtension && isOwnText(place) && !isComputed(id, UNKNOWN))
      harvest.want({
        keyword: 'extend',
        state,
        target: str(id),
        label,
        place,
        isUnsure: this.isUnsure(place),
      });
    if (isExtension && args.some((arg) => arg instanceof Dict && (arg.has('context') || arg.has('defaults'))))
      harvest.templates.push({});
    if (isExtension && givesArguments(args)) harvest.extended.add(str(id));
    for (const requisite of requisitesOf(args)) {
      if (requisite.keyword === 'use_in') harvest.extended.add(requisite.target);
      if (requisite.state === 'sls') this.requireSls(requisite.target, requisite.place);
      else harvest.want({ ...requisite, label, isUnsure: this.isUnsure(requisite.place) });
    }
  }

  /** `isWhole`: every minion that gets the state gets these very arguments, if with other values. */
  private readChunk(chunk: Dict, isWhole: boolean): void {
    const { context, harvest } = this;
    const own = withOwnValues(chunk);
    const files = this.filesOf(chunk, own, isWhole);
    const call = placeOf(chunk, 'state');
    const holds = ({ code, detail, place }: Finding): boolean => {
      if (!place || !(place.literal || isOwnText(place))) return false;
      const isNear = detail.suggestions.length > 0;
      if (!isNear && this.path?.conditionsAround(place).some((test) => ASKS_FOR_RELEASE.test(test)))
        return false;
      // A module that is like none that we know may come from a formula that the checkout lacks.
      if (code === 'unknown_state' && !knownStates(context).hasModule(str(chunk.get('state') ?? null)))
        return isNear;
      if (ABOUT_ONE_NAME.has(code)) return true;
      // A name that some state takes may be meant for the function of another arm.
      if (ABOUT_A_KEY.has(code) && isNear && !isSaltName(context.release.tables, spannedText(place) ?? ''))
        return true;
      if (!isOwnText(call)) return false;
      if (ABOUT_A_KEY.has(code)) return isWhole || (this.path?.areNested(call, place) ?? false);
      return isWhole && isOwnText(place);
    };
    const id = str(chunk.get('__id__') ?? null);
    const run = runOf(context, new Map([[own, files]]));
    for (const finding of applyRules(new State(own, false, context.journal.unknown), run).filter(holds)) {
      if (ABOUT_ALL_KEYS.has(finding.code)) harvest.unlessExtended.push({ id, finding });
      else harvest.findings.push(hedged(finding));
    }
  }

  /** Looks up a state's sources. Its templates have forced runs of their own, and are only noted here. */
  private filesOf(chunk: Dict, own: Dict, isWhole: boolean): readonly Deployed[] {
    const { context, harvest } = this;
    // No template renders with a computed context, and there is no pillar to take contents from.
    const unrendered = chunk.copy().set('defaults', Unknown.text);
    for (const key of ['contents_pillar', 'contents_grains']) unrendered.delete(key);
    const faults = new Faults();
    const files = checkFiles(context, unrendered, [unrendered], faults);
    // A tag may add to a list of sources, or say that the source is not needed.
    const isSpelled = !isComputed(own.get('source'), UNKNOWN) && (isWhole || !itemsOf(own.get('source')));
    for (const finding of isSpelled ? faults.all.map((fault) => findingFrom(fault)) : []) {
      const url = finding.detail.facts.source;
      if (url === undefined || url.includes('?') || own.has('saltenv')) continue;
      if (isOwnText(finding.place) && !this.isUnsure(finding.place))
        harvest.lacks(url.slice('salt://'.length), url, finding);
    }
    for (const { file } of files) {
      if (file.file && file.templated && (chunk.get('template') ?? 'jinja') === 'jinja')
        harvest.templates.push({ file: file.file.path, given: isWhole ? variablesGiven(chunk) : undefined });
    }
    return files;
  }
}

/** What is missing and looks like no slip may come from a formula that the checkout lacks. */
function hedged(finding: Finding): Finding {
  const isMissing = finding.severity === 'error' && ABOUT_ONE_NAME.has(finding.code);
  return isMissing && finding.detail.suggestions.length === 0 ? unlessServed(finding) : finding;
}

/** A copy in which each value is computed that is not the file's own text, since another path may give another. */
function withOwnValues(chunk: Dict): Dict {
  const own = chunk.copy();
  chunk.each((value, key) => {
    if (isInternal(key) || key === 'state' || key === 'fun') return;
    const isId = key === 'name' && value === chunk.get('__id__') && !placeOf(chunk, key);
    if (!isOwnText(isId ? placeOf(chunk, '__id__') : valuePlaceOf(chunk, key)))
      own.adopt(chunk, key, Unknown.text);
  });
  return own;
}

/** The names that a state gives its template. Nothing if it may give any. */
function variablesGiven(chunk: Dict): string[] | undefined {
  if (!['file.managed', 'file.recurse'].includes(callOf(chunk))) return undefined;
  const isSpelled = (key: string): boolean => {
    const given = chunk.get(key) ?? null;
    return (
      given === null || (given instanceof Dict && given.keys().every((name) => placeOf(given, name)?.literal))
    );
  };
  if (!isSpelled('context') || !isSpelled('defaults')) return undefined;
  const all = orElse(
    () => managedVariables(chunk, [chunk], '', '').update(contextOf(chunk, UNKNOWN) ?? new Dict()),
    () => undefined,
  );
  const names = all?.keys().map((name) => str(name));
  return names?.some((name) => isComputed(name, UNKNOWN)) ? undefined : names && [...names, 'accumulator'];
}
