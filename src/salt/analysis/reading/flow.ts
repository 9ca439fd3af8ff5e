/**
 * Follows a part of the pillar or the grains from the expression that takes it: through lookups, variables, loops,
 * imports, macros and merges. Wherever it cannot follow, the value counts as dumped, so no use is missed.
 */
import type { Place } from '../../../base/fault.js';
import { spend } from '../../../base/limits.js';
import { siteOf } from '../../../jinja/compiler/sites.js';
import type { AnyNode } from '../../../jinja/compiler/walk.js';
import type { Call, Expr, Filter, Stmt, Target } from '../../../jinja/syntax/nodes.js';
import { functionOf, stepOf } from './calls.js';
import { type Cast, readsOf } from './cast.js';
import type { ReadFile } from './files.js';
import { macroOf } from './macros.js';
import { GAP, stringOf } from './patterns.js';
import { spellingsOf } from './spellings.js';
import { COLON, STEP, type Use, type UseKind, use } from './use.js';

/** What an expression holds. The root of a store has the one path ''. */
export interface Held {
  readonly kind: UseKind;
  readonly paths: readonly string[];
  readonly isMerged?: boolean;
  /** The use that looked it up, if that is the same expression. */
  readonly by?: Use;
}

/** A macro that calls itself on a part of its argument would go on for ever. */
const MOST_STEPS = 10;
const MOST_PATHS = 200;
const PASSING_FILTERS = /^(default|d)$/;
const ENTRIES = /^(items|iteritems|dictsort)$/;
/** These give their arguments merged, or one of them, and change none. */
const MERGING = /^(slsutil\.merge|defaults\.deepcopy)$/;
const WITH_DEFAULT = /^(pillar|grains|config)\.(get|fetch)$/;
const FILTER_BY = /^(grains|pillar)\.filter_by$/;
const IN_PLACE = /^(defaults\.merge|slsutil\.update)$/;

export function below(path: string, step: string): string {
  return path === '' ? step : `${path}:${step}`;
}

export class Flow {
  readonly uses: Use[] = [];
  private readonly followed = new Map<Expr | Stmt, Set<string>>();

  constructor(private readonly cast: Cast) {}

  /** Notes the lookup of one of `steps` in what is `held`, and gives what that holds. */
  step(read: ReadFile, held: Held, steps: readonly string[], place: Place): Held {
    const paths = held.paths.flatMap((path) => steps.map((step) => below(path, step)));
    const by = { ...use(held.kind, read, paths, place), isMerged: held.isMerged };
    this.uses.push(by);
    return { ...held, paths, by };
  }

  /** The steps of a key with colons, such as the argument of `pillar.get`. */
  path(read: ReadFile, held: Held, key: Expr, delimiter = ':'): Held {
    const place = read.placeOfValue(key);
    const written = place.literal ? stringOf(key) : undefined;
    if (written !== undefined) return this.spelled(read, held, written, key.start + 1, delimiter);
    const keys = spellingsOf(read, key, this.cast).map((one) => stepsIn(one, delimiter));
    const above = keys.flatMap((steps) =>
      steps.slice(1).map((_, last) => steps.slice(0, last + 1).join(':')),
    );
    // All that a GAP passes through is kept by the key below it.
    if (above.length > 0) this.step(read, held, [...new Set(above)].map(asOneStep), place);
    return this.step(
      read,
      held,
      keys.map((steps) => steps.join(':')),
      place,
    );
  }

  /** The same for a key that the file has at `start`. */
  spelled(read: ReadFile, held: Held, key: string, start: number, delimiter = ':'): Held {
    let [inner, at] = [held, start];
    for (const step of stepsIn(key, delimiter)) {
      const place = { ...read.place({ start: at, end: at + step.length }), literal: !step.includes(GAP) };
      inner = this.step(read, inner, [step], place);
      at += step.length + delimiter.length;
    }
    return inner;
  }

  dump(read: ReadFile, node: Expr, held: Held): void {
    const place = { ...read.place({ start: node.start, end: node.end }), literal: false };
    if (held.by) held.by.isDumped = true;
    else this.uses.push({ ...use(held.kind, read, held.paths, place), isDumped: true });
  }

  /** `node` has the value that is `held`. */
  follow(read: ReadFile, node: Expr, held: Held): void {
    spend(1);
    const isEndless = held.paths.length > MOST_PATHS || held.paths[0].split(':').length > MOST_STEPS;
    if (isEndless || !this.passOn(read, node, read.outline.parentOf(node), held)) this.dump(read, node, held);
  }

  /** False if anything may become of the value. */
  private passOn(read: ReadFile, node: Expr, parent: AnyNode | undefined, held: Held): boolean {
    switch (parent?.kind) {
      case 'Getattr':
      case 'Getitem':
        return parent.node === node && this.lookup(read, parent, held);
      case 'Filter':
        return this.filter(read, node, parent, held);
      case 'Call':
        return parent.node !== node && this.argument(read, node, parent, held);
      case 'CondExpr':
        return parent.test === node || this.goOn(read, parent, held);
      case 'And':
      case 'Or':
        return this.goOn(read, parent, held);
      case 'Compare': {
        const [{ op, expr }, more] = parent.ops;
        if (more || expr !== node || !op.endsWith('in')) return false;
        this.key(read, held, parent.expr);
        return true;
      }
      case 'Test':
        return parent.node === node && parent.args.length === 0;
      case 'For':
        if (parent.iter === node) this.each(read, node, held);
        return true;
      case 'Assign':
        return this.bind(read, parent.target, parent, held);
      case 'With':
        return this.bind(read, parent.targets[parent.values.indexOf(node)], parent, held);
      default:
        return parent?.kind === 'If' || parent?.kind === 'Not' || parent?.kind === 'ExprStmt';
    }
  }

  private goOn(read: ReadFile, node: Expr, held: Held): true {
    this.follow(read, node, held);
    return true;
  }

  private key(read: ReadFile, held: Held, key: Expr): Held {
    const steps = spellingsOf(read, key, this.cast).map((one) => asOneStep(one.replaceAll(':', COLON)));
    return this.step(read, held, steps, read.placeOfValue(key));
  }

  private each(read: ReadFile, { start, end }: Expr, held: Held): Held {
    return this.step(read, held, [STEP], { ...read.place({ start, end }), literal: false });
  }

  private lookup(read: ReadFile, node: Extract<Expr, { kind: 'Getattr' | 'Getitem' }>, held: Held): boolean {
    if (node.kind === 'Getitem')
      return node.arg.kind !== 'Slice' && this.goOn(read, node, this.key(read, held, node.arg));
    const call = read.outline.parentOf(node);
    if (call?.kind !== 'Call' || call.node !== node)
      return this.goOn(read, node, this.step(read, held, [node.attr], read.place(siteOf(node))));
    const [first] = call.args;
    if (first && /^(get|pop|setdefault)$/.test(node.attr))
      return this.goOn(read, call, this.key(read, held, first));
    if (node.attr === 'copy') return this.goOn(read, call, held);
    if (node.attr === 'keys') this.each(read, call, held);
    return node.attr === 'keys' || node.attr === 'update' || this.loop(read, call, node.attr, held);
  }

  /** `node` gives the entries or the values of what is held, by the method or filter `how`. */
  private loop(read: ReadFile, node: Expr, how: string, held: Held): boolean {
    const parent = read.outline.parentOf(node);
    if (parent?.kind === 'Filter' && parent.node === node && /^(sort|list)$/.test(parent.name))
      return parent.args.length + parent.kwargs.length === 0 && this.loop(read, parent, how, held);
    if (parent?.kind !== 'For' || parent.iter !== node || parent.recursive) return false;
    const { target } = parent;
    const ofPair = ENTRIES.test(how) && target.kind === 'Tuple' ? target.items[1] : undefined;
    const value = how === 'values' ? target : ofPair;
    return value !== undefined && this.bind(read, value, parent, this.each(read, node, held));
  }

  private filter(read: ReadFile, node: Expr, filter: Filter, held: Held): boolean {
    const { name, args, kwargs } = filter;
    if (PASSING_FILTERS.test(name) || (name === 'traverse' && args[1] === node))
      return this.goOn(read, filter, held);
    if (filter.node !== node) return false;
    if (
      name === 'traverse' &&
      args.length > 0 &&
      args.length < 3 &&
      kwargs.every(({ key }) => key === 'default')
    )
      return this.goOn(read, filter, this.path(read, held, args[0]));
    if (name === 'length' || name === 'count') this.each(read, filter, held);
    return (
      name === 'length' || name === 'count' || (args.length === 0 && this.loop(read, filter, name, held))
    );
  }

  private argument(read: ReadFile, node: Expr, call: Call, held: Held): boolean {
    const index = call.args.indexOf(node);
    const keyword = call.kwargs.find(({ value }) => value === node)?.key;
    const merged = { ...held, isMerged: true };
    const fun = functionOf(call.node, read.outline.scopes)?.name ?? '';
    const method = fun === '' ? stepOf(call.node) : undefined;
    const isDefault = index === 1 || keyword === 'default';
    if (MERGING.test(fun) || (isDefault && (WITH_DEFAULT.test(fun) || method?.key === 'get')))
      return this.goOn(read, call, merged);
    if (FILTER_BY.test(fun))
      return (
        (index === 2 || keyword === 'merge') &&
        isOnlyHere(read, call.args[0]) &&
        this.goOn(read, call, merged)
      );
    if (IN_PLACE.test(fun))
      return (
        (index === 0 || (index === 1 && this.mergeInto(read, call.args[0], merged))) &&
        this.goOn(read, call, merged)
      );
    if (method?.key === 'update' && index === 0) return this.mergeInto(read, method.owner, merged);
    const found = macroOf(read, call.node);
    const parameter = found?.macro.args.find(({ name }, at) => at === index || name === keyword);
    return !!found && !!parameter && this.bind(found.read, parameter, found.macro, held);
  }

  /** Only a dict that the file has made itself has no other names. */
  private mergeInto(read: ReadFile, dest: Expr, held: Held): boolean {
    const bindings = dest.kind === 'Name' ? (read.outline.scopes.reads.get(dest)?.bindings ?? []) : [];
    const made = bindings.filter(({ by }) => !(by.kind === 'Import' && by.via));
    return (
      made.length > 0 &&
      made.every(
        ({ by }) => by.kind === 'Assign' && isNew(read, by.node) && this.bind(read, by.target, by, held),
      )
    );
  }

  private bind(read: ReadFile, target: Target | undefined, by: Stmt, held: Held): boolean {
    return target?.kind === 'Name' && this.variable(read, target.name, by, { ...held, by: undefined });
  }

  /** The statement `by` gives the value to `name`, or else lets the file see it from outside. */
  private variable(read: ReadFile, name: string, by: Stmt, held: Held, isInherited = false): boolean {
    const seen = this.followed.get(by) ?? new Set();
    const key = `${read.file.path} ${name} ${held.kind} ${held.paths}`;
    if (seen.has(key)) return true;
    this.followed.set(by, seen.add(key));
    const { scopes } = read.outline;
    const mayBeOuter = (node: Expr): boolean =>
      node.kind === 'Name' &&
      !!scopes.reads.get(node)?.bindings.every((one) => read.outline.parentOf(one.by)?.kind === 'If');
    const reads = isInherited ? readsOf(read, name).filter(mayBeOuter) : readsOf(read, name, by);
    for (const node of reads) this.follow(read, node, held);
    const verdicts = [...read.links].map(([load, links]) => {
      const isSeen =
        (load.kind === 'Extends' || load.withContext) &&
        (isInherited || scopes.loads.get(load)?.includes(name));
      if (!isSeen || load === by) return true;
      const targets = links.flatMap((link) => link.targets);
      return targets.length > 0 && targets.every((target) => this.variable(target, name, load, held, true));
    });
    const isExported =
      !isInherited &&
      scopes
        .exports()
        .get(name)
        ?.some((one) => one.by === by);
    return (!isExported || this.exported(read, name, held)) && !verdicts.includes(false);
  }

  private exported(home: ReadFile, name: string, held: Held): boolean {
    const verdicts = this.cast.loadersOf(home).flatMap(({ read, load }) => {
      if (load.kind === 'FromImport')
        return load.names.map((one) => one.name !== name || this.variable(read, one.alias, load, held));
      if (load.kind !== 'Import' || load.via) return load.kind !== 'Extends';
      return readsOf(read, load.target, load).map((module) => {
        const parent = read.outline.parentOf(module);
        return parent?.kind === 'Getattr' && (parent.attr !== name || this.goOn(read, parent, held));
      });
    });
    return !verdicts.includes(false);
  }
}

function stepsIn(key: string, delimiter: string): string[] {
  return key.split(delimiter).map((step) => step.replaceAll(':', COLON));
}

function asOneStep(pattern: string): string {
  return pattern.replace(/\0+/g, STEP);
}

function isNew(read: ReadFile, node: Expr): boolean {
  if (node.kind === 'Dict' || (node.kind === 'Filter' && node.name.startsWith('load_'))) return true;
  if (node.kind !== 'Call') return false;
  const fun = functionOf(node.node, read.outline.scopes)?.name ?? '';
  return MERGING.test(fun) || (FILTER_BY.test(fun) && isOnlyHere(read, node.args[0]));
}

/** `filter_by` merges into an entry of its table, which shows wherever else the table is read. */
function isOnlyHere(read: ReadFile, table: Expr | undefined): boolean {
  if (table?.kind !== 'Name') return table !== undefined && isNew(read, table);
  const { outline } = read;
  const isLoad = (node: Expr): boolean => {
    const parent = outline.parentOf(node);
    return parent?.kind === 'Filter' && parent.name.startsWith('load_');
  };
  return readsOf(read, table.name).every((node) => node === table || isLoad(node));
}
