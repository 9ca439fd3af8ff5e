/**
 * Carries unknown values through Liquid, where each is the text `<computed>`. What is made from such text is
 * unknown in turn. It is false in a condition and empty in a loop, with a warning.
 */
import type { Context, Liquid, Value as LiquidValue, Template, Token } from 'liquidjs';
import type { Place } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { isComputed, Unknown } from '../../semantics/values/types.js';
import type { Running } from '../context/journal.js';
import type { EngineHost } from './engine-host.js';

export type Library = typeof import('liquidjs');

/** These only move, count or print the items of a list or a dict, so an unknown item stays in sight. */
const KEEP_ITEMS = new Set(
  'concat first inspect join json jsonify last map pop push raw reverse shift size slice unshift'.split(' '),
);
/** These decide for themselves what to do with an unknown argument. */
const TOLERANT = new Set(['default', 'salt']);

export class LiquidUnknowns implements Running {
  private readonly watched = new WeakSet<object>();
  private token: Token | undefined = undefined;

  constructor(
    private readonly library: Library,
    private readonly host: EngineHost,
  ) {}

  get saltenv(): string {
    return this.host.job.saltenv;
  }

  place(): Place | undefined {
    const { token, host } = this;
    return token && host.place(token.file ?? host.job.file.path, token.input, token.begin);
  }

  /** Whether `value` is unknown, or has an unknown value printed into it. */
  isUnknown(value: unknown): boolean {
    return typeof value === 'string' && isComputed(value, this.host.context.journal.unknown);
  }

  /** Call once, after the engine has all of its filters. */
  install(engine: Liquid): void {
    for (const [name, filter] of Object.entries(engine.filters)) {
      if (typeof filter !== 'function' || TOLERANT.has(name)) continue;
      const blocks = (arg: unknown): boolean =>
        KEEP_ITEMS.has(name) ? this.isUnknown(arg) : this.holdsUnknown(arg);
      engine.registerFilter(name, function (value: unknown, ...args: unknown[]) {
        return [value, ...args].some(blocks) ? Unknown.text : filter.call(this, value, ...args);
      });
    }
    const operators = Object.entries(engine.options.operators).map(([name, operator]) => [
      name,
      (...args: unknown[]) =>
        this.isUndecided(name, args.slice(0, -1), args.at(-1) as Context)
          ? Unknown.text
          : (operator as (...args: unknown[]) => unknown)(...args),
    ]);
    engine.options.operators = Object.fromEntries(operators);
    const renderTemplates = engine.renderer.renderTemplates.bind(engine.renderer);
    engine.renderer.renderTemplates = (templates, context, emitter) => {
      if (this.isNew(context)) this.watchLookups(context);
      for (const template of templates) if (this.isNew(template)) this.watch(template);
      return renderTemplates(templates, context, emitter);
    };
  }

  private isNew(object: object): boolean {
    return !this.watched.has(object) && !!this.watched.add(object);
  }

  private holdsUnknown(value: unknown): boolean {
    if (!this.host.context.journal.unknown) return false;
    spend(1);
    const isData = Array.isArray(value) || (value instanceof Object && !(value instanceof this.library.Drop));
    return isData ? Object.values(value).some((item) => this.holdsUnknown(item)) : this.isUnknown(value);
  }

  /** One known side can settle `and` and `or`. */
  private isUndecided(operator: string, operands: unknown[], context: Context): boolean {
    if (!['and', 'or', 'not'].includes(operator))
      return operands.some((operand) => this.holdsUnknown(operand));
    const known = operands.filter((operand) => !this.isUnknown(operand));
    const settles = (operand: unknown): boolean =>
      this.library.isTruthy(operand, context) === (operator === 'or');
    return known.length < operands.length && !known.some(settles);
  }

  private watchLookups(context: Context): void {
    const readProperty = context.readProperty.bind(context);
    context.readProperty = (object, key) =>
      this.isUnknown(object) || this.isUnknown(key) ? Unknown.text : readProperty(object, key);
  }

  private warn(): void {
    const { trace, journal } = this.host.context;
    if (journal.unknown) trace?.unknownBranch(journal.unknown);
  }

  private watch(template: Template): void {
    const { IfTag, UnlessTag, CaseTag, ForTag, TablerowTag } = this.library;
    if (template instanceof IfTag || template instanceof UnlessTag) {
      for (const { value } of template.branches) this.watchCondition(value, null);
    } else if (template instanceof CaseTag) this.watchCondition(template.value, Number.NaN);
    const isLoop = template instanceof ForTag || template instanceof TablerowTag;
    const steering = this.steeringTokens(template, isLoop || template instanceof CaseTag);
    const render = template.render.bind(template);
    const self = this;
    template.render = function* (context, emitter): Generator<unknown, unknown, unknown> {
      self.token = template.token;
      if (
        !self.host.context.journal.unknown ||
        !steering.some((token) => self.readsUnknown(token, context))
      ) {
        return yield render(context, emitter);
      }
      self.warn();
      if (!isLoop) return yield render(context, emitter);
      const otherwise = template instanceof ForTag ? template.elseTemplates : [];
      yield template.liquid.renderer.renderTemplates(otherwise, context, emitter);
      return undefined;
    };
  }

  /** `standIn` is what the tag then finds false, or equal to nothing. */
  private watchCondition(condition: LiquidValue, standIn: unknown): void {
    const evaluate = condition.value.bind(condition);
    condition.value = (context, lenient) => {
      const value = this.library.toValueSync(evaluate(context, lenient));
      if (!this.isUnknown(value)) return value;
      this.warn();
      return standIn;
    };
  }

  /** The ends of each range, which is empty if one is unknown. With `all`, also each argument that has no filters. */
  private steeringTokens(template: Template, all: boolean): Token[] {
    const { TypeGuards, Value } = this.library;
    const endsOf = (token: Token): Token[] => (TypeGuards.isRangeToken(token) ? [token.lhs, token.rhs] : []);
    return [...(template.arguments?.() ?? [])].flatMap((argument) =>
      argument instanceof Value
        ? argument.initial.postfix.flatMap(endsOf)
        : [...endsOf(argument), ...(all ? [argument] : [])],
    );
  }

  private readsUnknown(token: Token, context: Context): boolean {
    const { evalToken, toValueSync, TypeGuards } = this.library;
    return (
      TypeGuards.isPropertyAccessToken(token) && this.isUnknown(toValueSync(evalToken(token, context, true)))
    );
  }
}
