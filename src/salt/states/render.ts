import { Fault, type Place } from '../../base/fault.js';
import { areIdentical } from '../../base/identical.js';
import { limits, overLimit, spend } from '../../base/limits.js';
import { type Message, say } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { Dict } from '../../semantics/values/dict.js';
import { JoinedDict, partsOf } from '../../semantics/values/joined.js';
import type { Value } from '../../semantics/values/object.js';
import { PySet } from '../../semantics/values/set.js';
import { isComputed, Unknown } from '../../semantics/values/types.js';
import { askForFile, findGap, isSlsElsewhere, unlocked } from '../context/elsewhere.js';
import { slsJob } from '../context/jobs.js';
import { type KeptSls, skipRenders } from '../context/kept-renders.js';
import type { RenderContext } from '../context/render-context.js';
import { isKnownSaltenv, leftOutHint } from '../context/saltenvs.js';
import type { Faults } from '../files/faults.js';
import { itemPlace, placeOf, startOf } from '../files/faults.js';
import { expandSls, matchingSls } from '../files/globs.js';
import type { SharedStore } from '../files/reuse/store.js';
import type { SourceFile } from '../files/site.js';
import type { SlsName } from '../files/sls.js';
import { findSls, missingSls, pathsOfSls } from '../files/sls.js';
import { enableReplays } from '../renderers/jinja/replays.js';
import type { Matches, Wanted } from '../top/file.js';
import { takesPlaceholder } from './blanks.js';
import { shapeComputed } from './computed.js';
import type { Position } from './finish.js';
import { finishedPiece, type Piece } from './kept.js';
import { Pieces } from './pieces.js';
import { type KeptVisit, revived, type Visit } from './visits.js';

export const FIRST_ORDER = 10000;

export interface Progress {
  /** The items of `rendered_sls`. */
  readonly done: readonly string[];
  /** The next free number. */
  readonly order: number;
}

/** Renders SLS files and their includes into one high data, as `BaseHighState.render_highstate` does. */
export class HighState {
  /** In order. Those of skipped files are made only if asked for. */
  private readonly visited: (Visit | readonly KeptVisit[])[] = [];
  /** Every include, also of a file that was rendered already. */
  readonly includes: { from: SlsName; to: SlsName; place?: Place }[] = [];
  /** `saltenv:sls` of each file so far. Templates see it as `rendered_sls`. */
  private readonly done = new PySet();
  /** The same, but out of the templates' reach. */
  readonly rendered: string[] = [];
  readonly autoOrder: boolean;
  private order = FIRST_ORDER;

  constructor(
    private readonly context: RenderContext,
    private readonly matches: Matches,
    private readonly faults: Faults,
    /** Where finished pieces are kept. With it, they may have placeholders for the host's names. */
    private readonly store?: SharedStore,
  ) {
    this.autoOrder = truthy(context.opts.get('state_auto_order') ?? true);
    enableReplays(context);
  }

  /** High data that the caller may change. */
  render(): Dict {
    return new JoinedDict(this.renderPieces().finish(this.context, this.faults)).copy();
  }

  renderPieces(): Pieces {
    const pieces = new Pieces();
    for (const [saltenv, wanted] of this.matches) {
      for (const one of wanted) this.renderWanted(saltenv, one, (some) => pieces.add(some));
    }
    return pieces;
  }

  /** Gives `take` the states of each SLS that one name or glob stands for, with those that it includes. */
  renderWanted(saltenv: string, { sls: pattern, place }: Wanted, take: (pieces: Piece[]) => void): void {
    const tree = this.context.tree(saltenv);
    if (!this.serves(saltenv)) {
      const hint = leftOutHint(this.context, saltenv) ?? '';
      this.faults.report(say`there is no saltenv '${saltenv}' for the SLS '${pattern}'${hint}`, place);
      return;
    }
    if (this.isLeftOut({ sls: pattern, saltenv }, place)) return;
    for (const sls of expandSls(tree, pattern)) {
      const pieces = this.renderState({ sls, saltenv }, place, 0);
      if (pieces) take(pieces);
    }
  }

  /** All that the files so far leave for the next ones. Nothing once a template has changed `rendered_sls`. */
  get progress(): Progress | undefined {
    const { rendered, done, order } = this;
    return areIdentical(done.items(), rendered) ? { done: [...rendered], order } : undefined;
  }

  get visits(): Visit[] {
    return this.visited.flatMap((entry) => ('sls' in entry ? entry : revived(this.context, entry)));
  }

  /** Runs `work`, and gives the visits that it made. */
  visiting(work: () => void): Visit[] {
    const first = this.visited.length;
    work();
    return this.visited.slice(first) as Visit[];
  }

  /** Goes on as if these further files had been rendered. `includes` will lack them. */
  skip({ done, order }: Progress, visits: readonly KeptVisit[], renders: readonly KeptSls[]): void {
    skipRenders(this.context, renders, Dict.single('rendered_sls', this.done));
    for (const name of done) this.noteDone(name);
    this.order = order;
    this.visited.push(visits);
  }

  private noteDone(name: string): void {
    this.done.add(name);
    this.rendered.push(name);
  }

  /** A root under `__env__` serves names that are in no list. */
  private serves(saltenv: string): boolean {
    const { context } = this;
    return (
      isKnownSaltenv(context, saltenv) || (!context.saltenvs().includes(saltenv) && !!context.tree(saltenv))
    );
  }

  /** One file's states with those that it includes. Nothing if it is empty, broken or rendered already. */
  private renderState(
    name: SlsName,
    wantedAt: Place | undefined,
    depth: number,
    includer?: Visit,
  ): Piece[] | undefined {
    if (this.done.has(`${name.saltenv}:${name.sls}`)) return undefined;
    if (depth > limits().recursion)
      throw overLimit('recursion', say`SLS files include one another too deeply`);
    const found = this.find(name, wantedAt);
    const file = found instanceof Unknown ? undefined : found;
    const unknown = found instanceof Unknown ? 'elsewhere' : undefined;
    const visit: Visit = { sls: name.sls, saltenv: name.saltenv, file, rendered: false, includer, unknown };
    this.visited.push(visit);
    if (!file) return undefined;
    const { store, context } = this;
    const misses = store?.misses;
    const { states, hasPlaceholders } = this.renderFile(visit, file);
    if (!states) return undefined;
    visit.rendered = true;
    const wasRendered = store?.misses !== misses;
    const passages = partsOf(states).map((entries) => ({ entries, lender: entries.lender }));
    if (context.journal.unknown) for (const { entries } of passages) shapeComputed(context, entries);
    const includes = passages.flatMap(({ entries }) => this.takeIncludes(entries, name));
    const included: Piece[] = [];
    for (const { entry, place } of includes) {
      for (const other of this.resolveInclude(entry, name, file, place)) {
        this.includes.push({ from: name, to: other, place });
        included.push(...(this.renderState(other, place, depth + 1, visit) ?? []));
      }
    }
    // A file's own states are numbered after those that it includes, so only then can kept ones be looked for.
    const position: Position = { name, includers: this.includersOf(visit), autoOrder: this.autoOrder };
    const own = passages.map((passage) => {
      const unfinished = { ...passage, wasRendered, hasPlaceholders, position, order: this.order };
      const { piece, order } = finishedPiece(context, store, unfinished, this.faults);
      this.order = order;
      return piece;
    });
    spend(included.length);
    return [...own, ...included];
  }

  /** Reports an SLS that is missing. */
  private find(name: SlsName, wantedAt: Place | undefined): SourceFile | Unknown | undefined {
    const { context } = this;
    const tree = context.tree(name.saltenv);
    const file = tree && findSls(tree, name.sls);
    try {
      if (file) return unlocked(context, file, 'states', wantedAt);
      const gap = findGap(context, { tree, paths: pathsOfSls(name.sls) });
      if (gap) return askForFile(context, gap, wantedAt);
      throw missingSls(tree, name, wantedAt);
    } catch (error) {
      this.faults.add(error);
      return undefined;
    }
  }

  /** A name with an unknown value in it may be any that fits the rest. */
  private isLeftOut({ sls, saltenv }: SlsName, place: Place | undefined): boolean {
    if (!isComputed(sls, this.context.journal.unknown)) return false;
    this.context.warn('unknown_branch', say`this SLS name is computed, and was left out`, place);
    const glob = sls.replace(/^\.+/, '*').replaceAll(Unknown.text, '*');
    this.visited.push({ sls: glob, saltenv, rendered: false, unknown: 'computed' });
    return true;
  }

  /** The SLS files that led to this one, the nearest first, where Salt notes them. */
  private includersOf({ includer }: Visit): string[] {
    return includer && this.context.release.notesIncludes
      ? [includer.sls, ...this.includersOf(includer)]
      : [];
  }

  private renderFile(visit: Visit, file: SourceFile): { states?: Dict; hasPlaceholders?: boolean } {
    const { context, store } = this;
    const { sls, saltenv } = visit;
    try {
      const given = Dict.single('rendered_sls', this.done);
      const job = slsJob(context, { saltenv, sls, file, context: given });
      const { data, text, hasPlaceholders } = context.compileTemplate(
        store ? { ...job, takesPlaceholder } : job,
      );
      if (data instanceof Dict) return { states: data, hasPlaceholders };
      if (!truthy(data === undefined ? (text ?? null) : data)) return { states: new Dict() };
      this.faults.report(say`SLS '${sls}' does not render to a mapping`, startOf(file));
    } catch (error) {
      if (error instanceof Fault) {
        error.place ??= startOf(file);
        visit.failedAt = error.place;
      }
      this.faults.add(error);
    } finally {
      this.noteDone(`${saltenv}:${sls}`);
    }
    return {};
  }

  private takeIncludes(states: Dict, { sls }: SlsName): { entry: Value; place?: Place }[] {
    const includes = states.get('include');
    if (includes === undefined) return [];
    if (!Array.isArray(includes)) {
      this.faults.report(say`the include of SLS '${sls}' is not a list`, placeOf(states, 'include'));
    }
    states.delete('include');
    if (!Array.isArray(includes)) return [];
    return includes.map((entry, index) => ({
      entry,
      place: this.context.trace && itemPlace(includes, index),
    }));
  }

  /** The files that `name`, `.relative`, `glob*` or `saltenv: name` stands for. */
  private resolveInclude(entry: Value, from: SlsName, file: SourceFile, place?: Place): SlsName[] {
    const refuse = (why: Message): SlsName[] => {
      this.faults.report(say`an include of SLS '${from.sls}' ${why}`, place);
      return [];
    };
    const [saltenv, given] = (entry instanceof Dict && entry.entries().at(-1)) || [from.saltenv, entry];
    if (typeof saltenv !== 'string' || !this.serves(saltenv)) {
      return refuse(
        say`names the saltenv '${str(saltenv)}', which does not exist${leftOutHint(this.context, str(saltenv)) ?? ''}`,
      );
    }
    if (typeof given !== 'string') return refuse(say`is not a string`);
    if (this.isLeftOut({ sls: given, saltenv }, place)) return [];
    const pattern = absoluteName(given, from.sls, file);
    if (pattern === undefined) return refuse(say`goes above the top folder: '${given}'`);
    const tree = this.context.tree(saltenv);
    const isListed = this.matches.has(saltenv) || matchingSls(tree, pattern).length > 0;
    if (!isListed && !isSlsElsewhere(this.context, tree, pattern)) {
      this.visited.push({ sls: pattern, saltenv, rendered: false });
      this.faults.add(missingSls(tree, { sls: pattern, saltenv }, place));
      return [];
    }
    // `render_state` expands a glob in the including file's saltenv, whichever one it then reads.
    return expandSls(this.context.tree(from.saltenv), pattern).map((sls) => ({ sls, saltenv }));
  }
}

export function absoluteName(name: string, sls: string, file: SourceFile): string | undefined {
  const levels = name.search(/[^.]|$/);
  if (levels === 0) return name;
  const parts = sls.split('.');
  // Also where the name ends in `.init` already, so that `.b` in `a.init` is `a.init.b`.
  if (file.path.endsWith('/init.sls')) parts.push('init');
  return levels > parts.length ? undefined : [...parts.slice(0, -levels), name.slice(levels)].join('.');
}
