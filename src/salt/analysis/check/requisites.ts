import type { Place } from '../../../base/fault.js';
import { spend } from '../../../base/limits.js';
import { didYouMean, type Suggestion, say, term } from '../../../base/message.js';
import { nearMatches } from '../../../base/near.js';
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { isComputed, itemsOf, Unknown } from '../../../semantics/values/types.js';
import { firstEntry } from '../../data/traverse.js';
import { placeOf, targetPlace } from '../../files/faults.js';
import { isGlob } from '../../files/globs.js';
import { REQUISITE_KEYWORDS } from '../../states/high.js';
import { labelOf } from '../../states/sources.js';
import type { Finding } from './findings.js';

/** One item of a chunk's requisite. */
export class Requisite {
  constructor(
    readonly chunk: Dict,
    readonly keyword: string,
    /** A state module, `sls`, or `id` for any module. */
    readonly state: string,
    readonly target: Value,
    /** The chunks that it names. Equal requisites share this list. */
    readonly found: readonly Dict[],
    private readonly items: readonly Value[],
    private readonly index: number,
  ) {}

  /** Few are ever asked for, so it is found only then. */
  get place(): Place | undefined {
    return targetPlace(this.items, this.index) ?? placeOf(this.chunk, this.keyword);
  }
}

// `onfail_stop` is a flag, and `listen_in` is the one `_in` form that Salt resolves at run time.
const KEYWORDS = [...REQUISITE_KEYWORDS, 'listen_in']
  .map(String)
  .filter((keyword) => keyword !== 'onfail_stop');
const IS_KEYWORD: ReadonlySet<Value> = new Set(KEYWORDS);

/** A search for near names reads every name of the run, so thousands of searches would take minutes. */
const MOST_SEARCHES = 100;

/** Looks requisites up among the chunks as `check_requisite` and `call_listen` do. */
export class Resolver {
  private readonly byName = new Map<string, Dict[]>();
  private readonly bySls = new Map<string, Dict[]>();
  private readonly byIncluder = new Map<string, Dict[]>();
  private readonly answers = new Map<string, readonly Dict[]>();
  private readonly computedNames: string[];
  private searches = 0;

  constructor(
    private readonly chunks: readonly Dict[],
    private readonly latest: Unknown | undefined,
  ) {
    const enter = (index: Map<string, Dict[]>, key: Value | undefined, chunk: Dict): void => {
      const name = str(key ?? null);
      if (!index.get(name)?.push(chunk)) index.set(name, [chunk]);
    };
    for (const chunk of chunks) {
      enter(this.byName, chunk.get('__id__'), chunk);
      enter(this.byName, chunk.get('name'), chunk);
      enter(this.bySls, chunk.get('__sls__'), chunk);
      for (const sls of itemsOf(chunk.get('__sls_included_from__')) ?? []) enter(this.byIncluder, sls, chunk);
    }
    this.computedNames = [...this.byName.keys()].filter((name) => isComputed(name, latest));
  }

  requisites(disabled: readonly Value[]): Requisite[] {
    const keywords = KEYWORDS.filter((keyword) => !disabled.includes(keyword));
    const requisites: Requisite[] = [];
    for (const chunk of this.chunks) {
      const given = chunk.keys().filter((key) => IS_KEYWORD.has(key));
      if (given.length === 0) continue;
      for (const keyword of keywords) {
        if (given.includes(keyword))
          for (const item of this.itemsUnder(chunk, keyword)) requisites.push(item);
      }
    }
    return requisites;
  }

  private itemsUnder(chunk: Dict, keyword: string): Requisite[] {
    const given = chunk.get(keyword) ?? [];
    const items = given instanceof Dict ? given.keys() : (itemsOf(given) ?? [given]);
    return items.flatMap((item, index) => {
      const [key, target] = firstEntry(item) ?? ['id', item];
      if (target === null) return [];
      const listening = keyword.startsWith('listen');
      const state = listening ? str(key) : str(key).split('.')[0];
      const found =
        typeof target === 'string' && !isComputed(target, this.latest)
          ? this.find(state, target, listening)
          : [];
      return new Requisite(chunk, keyword, state, target, found, items, index);
    });
  }

  /** `listen` knows neither globs nor `sls`. */
  private find(state: string, target: string, literal: boolean): readonly Dict[] {
    const question = `${literal} ${state} ${target}`;
    let found = this.answers.get(question);
    if (found) return found;
    if (state === 'sls' && !literal) {
      found = [...lookUp(this.bySls, target, false), ...(this.byIncluder.get(target) ?? [])];
    } else found = lookUp(this.byName, target, literal).filter((chunk) => isOf(chunk, state));
    this.answers.set(question, found);
    return found;
  }

  /** Whether a state with a computed ID or name could turn out to be the target. */
  mayBeComputed(state: string, target: string): boolean {
    spend(this.computedNames.length);
    return this.computedNames.some(
      (name) =>
        fnmatch(target, name.replaceAll(Unknown.text, '*')) &&
        this.byName.get(name)?.some((chunk) => isOf(chunk, state)),
    );
  }

  /** The same name under another module, or else near names. */
  suggest(state: string, target: string): Suggestion[] {
    const modules = this.byName.get(target)?.map((chunk) => str(chunk.get('state') ?? null));
    const names = state === 'sls' ? this.bySls : this.byName;
    if (modules) return [...new Set(modules)].map((module) => say`${module}: ${target}`);
    if (this.searches++ >= MOST_SEARCHES) return [];
    spend(names.size);
    return nearMatches(target, names.keys());
  }
}

function isOf(chunk: Dict, state: string): boolean {
  return state === 'id' || chunk.get('state') === state;
}

function lookUp(index: ReadonlyMap<string, Dict[]>, pattern: string, literal: boolean): readonly Dict[] {
  if (literal || !isGlob(pattern)) return index.get(pattern) ?? [];
  spend(index.size);
  return [...index].flatMap(([name, chunks]) => (fnmatch(name, pattern) ? chunks : []));
}

/** A requisite that names no state, and the finding for it. */
export interface Unmet {
  readonly requisite: Requisite;
  readonly finding: Finding;
}

/** Leaves out those whose target may be computed. */
export function unmetRequisites(requisites: readonly Requisite[], resolver: Resolver): Unmet[] {
  const unmet = requisites.filter(({ found }) => found.length === 0);
  return unmet.flatMap((requisite) => {
    const { chunk, keyword, state, target, place } = requisite;
    const name = str(target);
    if (resolver.mayBeComputed(state, name)) return [];
    const near = typeof target === 'string' ? resolver.suggest(state, name) : [];
    const named = state === 'id' ? name : say`${state}: ${name}`;
    const problem =
      typeof target === 'string' ? say`which is no state of this run` : say`which is not a string`;
    const detail = say`the ${term(keyword)} of '${labelOf(chunk)}' names '${named}', ${problem}${didYouMean(near, '')}`;
    // `call_listen` passes over a bare name that it does not find.
    const severity = keyword === 'listen' && state === 'id' ? 'warning' : 'error';
    return { requisite, finding: { code: 'missing_requisite', severity, detail, place } };
  });
}
