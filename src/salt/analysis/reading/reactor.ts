/** Holds a reactor's calls to what `ReactWrap.run` makes of them. */
import type { FindingCode } from '../../../base/codes.js';
import type { Place } from '../../../base/fault.js';
import { didYouMean, type Message, say, term } from '../../../base/message.js';
import { isOneSlip, nearMatches } from '../../../base/near.js';
import { spannedText } from '../../../base/spans.js';
import { str } from '../../../semantics/operations/print.js';
import { truthy } from '../../../semantics/operations/truth.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { itemsOf, textOf } from '../../../semantics/values/types.js';
import type { RenderContext } from '../../context/render-context.js';
import { itemPlace, placeOf, valuePlaceOf } from '../../files/faults.js';
import { type Arguments, type Binding, bind, checkCall } from '../../functions/call-check.js';
import { type CallableKind, splitName } from '../../releases/tables.js';
import type { Finding, Severity } from '../check/findings.js';
import { targetFault } from '../check/targets.js';
import { isOwnText } from '../forced/own-text.js';
import { isSurelyAbsent } from './calls.js';
import { type Declaration, isUnseen } from './declarations.js';

/** `cmd` is the old name of `local`. */
const CLIENTS = new Map<string, CallableKind>([
  ['local', 'modules'],
  ['caller', 'modules'],
  ['runner', 'runners'],
  ['wheel', 'wheel'],
  ['cmd', 'modules'],
]);

/** `REACTOR_INTERNAL_KEYWORDS`, which reach a function only if it names them. */
const INTERNAL = ['name', 'order', 'fun', 'key', 'state'];
/** What `LocalClient.cmd_async` takes. It passes over any other key. */
const OF_LOCAL = ['tgt', 'tgt_type', 'arg', 'args', 'kwarg', 'ret'];
const RENAMED = new Map([
  ['expr_form', 'tgt_type'],
  ['target', 'tgt'],
]);
/** A minion reads such a string among its arguments as a keyword. */
const KEYWORD = /^([^\d\W][\w.-]*)=(?!=)/;

export function checkReactions(context: RenderContext, declaration: Declaration): Finding[] {
  const { body, place } = declaration;
  if (typeof body === 'string') return new Reaction(context, declaration, body, place, []).check();
  if (!(body instanceof Dict)) return [];
  return body.entries().flatMap(([key, value]) => {
    const items = itemsOf(value) ?? [];
    // The function may also be an item of the list, under the client's bare name.
    const index = str(key).includes('.') ? -1 : items.findIndex((item) => typeof item === 'string');
    const call = index < 0 ? str(key) : `${str(key)}.${str(items[index])}`;
    const where = index < 0 ? placeOf(body, key) : itemPlace(items, index);
    const isWhole = declaration.isWhole && !items.some((item) => typeof item === 'string' && isUnseen(item));
    return new Reaction(context, { ...declaration, isWhole }, call, where, items).check();
  });
}

class Reaction {
  private readonly low = new Dict();

  constructor(
    private readonly context: RenderContext,
    private readonly declaration: Declaration,
    private readonly call: string,
    private readonly place: Place | undefined,
    items: readonly Value[],
  ) {
    for (const item of items) if (item instanceof Dict) this.low.update(item);
  }

  check(): Finding[] {
    const [client, fun] = splitName(this.call);
    if (isUnseen(client)) return [];
    const kind = CLIENTS.get(client);
    if (!kind) {
      const near = nearMatches(client, CLIENTS.keys()).map(term);
      const detail = say`a reactor calls local, runner, wheel or caller, and not '${client}'${didYouMean(near)}`;
      return [this.finding('unknown_state', detail, narrowed(this.place, client))];
    }
    const isLocal = client === 'local' || client === 'cmd';
    return [
      ...(isLocal ? this.checkPublishing() : []),
      ...(isUnseen(fun) ? [] : this.checkFunction(client, kind, fun)),
    ];
  }

  private checkPublishing(): Finding[] {
    const { low } = this;
    const { isWhole } = this.declaration;
    const findings = low.keys().flatMap((given) => {
      const key = str(given);
      const meant = RENAMED.get(key) ?? OF_LOCAL.find((name) => isOneSlip(key, name) || key === `${name}s`);
      if (OF_LOCAL.includes(key) || meant === undefined || low.has(meant)) return [];
      const detail = say`Salt ignores the argument '${key}'${didYouMean([term(meant)])}`;
      return [this.finding('ignored_argument', detail, placeOf(low, key), 'warning')];
    });
    if (isWhole && !low.has('tgt'))
      findings.push(this.finding('missing_argument', say`a local call needs the argument 'tgt'`, this.place));
    const type = low.has('tgt_type') ? textOf(low.get('tgt_type')) : 'glob';
    const tgt = isWhole && isOwnText(valuePlaceOf(low, 'tgt')) ? low.get('tgt') : undefined;
    const fault = type === undefined || isUnseen(type) ? undefined : targetFault(this.context, type, tgt);
    if (fault)
      findings.push(this.finding('bad_target', fault.detail, valuePlaceOf(low, fault.key), fault.severity));
    return findings;
  }

  private checkFunction(client: string, kind: CallableKind, fun: string): Finding[] {
    const { low, context } = this;
    const { isWhole } = this.declaration;
    if (isWhole && low.has('args') && !truthy(low.get('args') ?? null))
      return [
        this.finding('bad_argument', say`Salt refuses an empty args: leave it out`, placeOf(low, 'args')),
      ];
    const misfit = checkCall(context, kind, fun, isWhole ? this.arguments(client, kind) : undefined);
    if (!misfit) return [];
    const { code, detail, keyword } = misfit;
    const holders = [
      low,
      ...['args', 'kwarg'].flatMap((key) => itemsOf(low.get(key)) ?? [low.get(key) ?? null]),
    ];
    const place =
      keyword === undefined ? undefined : holders.map((one) => placeOf(one, keyword)).findLast(Boolean);
    const severity =
      code !== 'unknown_function' || isSurelyAbsent(context, kind, fun, detail) ? 'error' : 'warning';
    return [this.finding(code, detail, place ?? narrowed(this.place, fun), severity)];
  }

  /** Nothing if they are computed. */
  private arguments(client: string, kind: CallableKind): Arguments | Binding | undefined {
    const { low } = this;
    if (low.has('args')) return fromArgs(low.get('args') ?? null, client === 'caller');
    if (kind !== 'modules' && !(low.has('arg') && low.has('kwarg'))) {
      // In the old style the keys themselves are the arguments, and the ID is the `name`.
      const keys = ['name', ...low.keys().map((key) => str(key))];
      if (keys.some(isUnseen)) return undefined;
      return (signature) =>
        bind(signature, {
          positional: 0,
          keywords: keys.filter((key) => signature.names.includes(key) || !INTERNAL.includes(key)),
        });
    }
    const [arg, kwarg] = [itemsOf(low.get('arg') ?? []), low.get('kwarg') ?? new Dict()];
    if (!arg || !(kwarg instanceof Dict) || kwarg.keys().some(isUnseen)) return undefined;
    const keywords = kwarg.keys().map((key) => str(key));
    if (client === 'runner' || client === 'wheel') return { positional: arg.length, keywords };
    // What an event fills in, or a mapping, may be a keyword too.
    const plain = arg.filter((item) => !(item instanceof Dict) && !isUnseen(item));
    const named = plain.flatMap((item) => KEYWORD.exec(textOf(item) ?? '')?.[1] ?? []);
    const isOpen = plain.length < arg.length;
    return { positional: plain.length - named.length, keywords: [...keywords, ...named], isOpen };
  }

  private finding(
    code: FindingCode,
    detail: Message,
    place: Place | undefined,
    severity: Severity = 'error',
  ): Finding {
    const { declaration } = this;
    const labelled = say`the reaction '${str(declaration.id)}': ${detail}`;
    return { code, severity, detail: labelled, place: place ?? declaration.place };
  }
}

/** The span of `part` in that of a call such as `local.test.ping`, if the file spells it out. */
function narrowed(place: Place | undefined, part: string): Place | undefined {
  const index = place?.literal ? (spannedText(place)?.lastIndexOf(part) ?? -1) : -1;
  if (!place?.column || index < 0 || part === '') return place;
  return { ...place, column: place.column + index, endColumn: place.column + index + part.length };
}

/** `args` holds keywords. Only for `caller` is a list of plain values still positional. */
function fromArgs(args: Value, isCaller: boolean): Arguments | undefined {
  const items = args instanceof Dict ? [args] : itemsOf(args);
  if (!items) return undefined;
  if (isCaller && !items.every((item) => item instanceof Dict))
    return { positional: items.length, keywords: [] };
  const keywords = items
    .flatMap((item) => (item instanceof Dict ? item.keys() : [item]))
    .map((key) => str(key));
  return keywords.some(isUnseen) ? undefined : { positional: 0, keywords };
}
