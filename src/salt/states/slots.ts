/** Slots, such as `__slot__:salt:temp.dir()`: calls that Salt makes just before a state runs, to fill in an argument. */
import { spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Unknown } from '../../semantics/values/types.js';
import type { Minion } from '../context/minion.js';
import { traverse } from '../data/traverse.js';

export const SLOT = '__slot__:';

export function isSlot(value: Value | undefined): value is `${typeof SLOT}${string}` {
  return typeof value === 'string' && value.startsWith(SLOT);
}

/** Every argument of a slot is a text. */
export interface SlotCall {
  readonly fun: string;
  readonly args: readonly string[];
  readonly kwargs: ReadonlyMap<string, string>;
  /** What stands between the last `)` and a `~`, such as `.stdout`. */
  readonly path: string;
  /** What follows the `~`. */
  readonly suffix: string;
}

/** What `shlex` takes for one token: a word with its quoted parts, a comment, or any other character. */
const TOKEN = /(?:[\wÀ-ÖØ-öø-ÿ]|\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')+|#.*|\S/g;
const QUOTED = /\\(.)|"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'/g;
const CLOSING = new Map(Object.entries({ '(': ')', '[': ']', '{': '}' }));

/** As `__eval_slot` and `parse_function` read it. Nothing if Salt calls it malformed. */
export function parseSlot(slot: string): SlotCall | undefined {
  const prefix = `${SLOT}salt:`;
  if (!slot.startsWith(prefix)) return undefined;
  const tokens = (slot.slice(prefix.length).match(TOKEN) ?? [])
    .filter((token) => !token.startsWith('#'))
    .map((token) => token.replace(QUOTED, (_, escaped, double, single) => escaped ?? double ?? single));
  const opening = tokens.indexOf('(');
  if (opening < 1) return undefined;
  const [args, kwargs, awaited] = [[] as string[], new Map<string, string>(), [] as string[]];
  let [key, word] = ['', ''];
  for (const token of tokens.slice(opening + 1)) {
    if (awaited.length === 0 && (token === ',' || token === ')')) {
      if (key) kwargs.set(key, word);
      else if (word) args.push(word);
      [key, word] = ['', ''];
      if (token === ',') continue;
      const [call, ...rest] = slot.split('~');
      const path = call.includes(')') ? call.slice(call.lastIndexOf(')') + 1) : '';
      return { fun: tokens.slice(0, opening).join(''), args, kwargs, path, suffix: rest.join('~').trim() };
    }
    if (awaited.length === 0 && token === '=') {
      [key, word] = [word, ''];
      continue;
    }
    // Salt asks `token in '[{('`, which an empty text passes too, and nothing closes that.
    if ('[{('.includes(token)) awaited.push(CLOSING.get(token) ?? '');
    else if (']})'.includes(token) && awaited.pop() !== token) return undefined;
    word += token;
  }
  return undefined;
}

/**
 * A copy of an argument in which `fill` has replaced each slot that `format_slots` reaches: the argument itself, a value
 * of its mapping, an item of its list, or a value of a mapping in that list.
 */
export function fillSlots(argument: Value, fill: (slot: string) => Value): Value {
  const filled = (value: Value): Value => {
    spend(1);
    return isSlot(value) ? fill(value) : value;
  };
  const inMapping = (value: Value): Value => (value instanceof Dict ? value.copy(filled) : filled(value));
  return Array.isArray(argument) ? argument.map(inMapping) : inMapping(argument);
}

/** The slots that Salt fills in an argument. */
export function slotsIn(argument: Value): string[] {
  if (typeof argument !== 'object') return isSlot(argument) ? [argument] : [];
  const slots: string[] = [];
  fillSlots(argument, (slot) => slots.push(slot));
  return slots;
}

/** The part of a call's result that its slot picks. */
export function picked({ path }: SlotCall, result: Value): Value {
  return path.includes('.')
    ? (traverse(result, path.slice(path.indexOf('.') + 1).trim(), null, '.') ?? null)
    : result;
}

/** The chunk as its function gets it. */
export function withSlotsFilled(minion: Minion, chunk: Dict): Dict {
  if (!chunk.values().some((argument) => slotsIn(argument).length > 0)) return chunk;
  return chunk.copy((argument) =>
    slotsIn(argument).length > 0 ? fillSlots(argument, (slot) => askSlot(minion, slot)) : argument,
  );
}

/** A slot's value is unknown unless its call has an answer, since the states before it may change anything. */
function askSlot(minion: Minion, slot: string): Value {
  const call = parseSlot(slot);
  if (!call) return slot;
  const result = minion.ask(call.fun, call.args, Dict.from([...call.kwargs]), say`it is called in a slot`);
  const value = result instanceof Unknown ? result : picked(call, result);
  return typeof value === 'string' ? value + call.suffix : value;
}
