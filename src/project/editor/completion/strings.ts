/** What may come next in a string of a Jinja tag: a key, a path, or the name of a function. */
import { INDIRECT } from '../../../salt/analysis/reading/builtins.js';
import { functionOf, stepOf } from '../../../salt/analysis/reading/calls.js';
import { GAP } from '../../../salt/analysis/reading/patterns.js';
import { functionsOf } from './functions.js';
import type { Offer } from './item.js';
import { keysOf, type Store, stepsOf, storesOf } from './members.js';
import { builtinsOf } from './names.js';
import { pathsAfter, SCHEME } from './paths.js';
import { valuesAt } from './probe.js';
import type { Placed, Tag } from './tag.js';
import type { Tokens } from './tokens.js';

const LOADING_TAG = /^(from|include|extends|import(_\w+)?)$/;
/** The functions whose first argument is a path with colons, and where each looks. */
const LOOKUPS: readonly [RegExp, Store[]][] = [
  [/^pillar\.(get|item|fetch|keys|raw)$/, ['pillar']],
  [/^grains\.(get|item|fetch|has_value|equals)$/, ['grains']],
  [/^config\.(get|option)$/, ['pillar', 'grains', 'opts']],
];

/** `tokens` are those before the string, whose text begins at `start`. */
export function inString(tag: Tag, tokens: Tokens, start: number): Offer | undefined {
  const { draft, cursor } = tag;
  const typed = draft.text.slice(start, cursor);
  if (typed.startsWith(SCHEME)) return pathsAfter(draft, typed, cursor);
  if (LOADING_TAG.test(tokens.tag ?? '') && !tokens.call)
    return pathsAfter(draft, leadOf(tag, tokens) + typed, cursor);
  if (tokens.endsWith('[')) {
    const owner = tag.place(tokens.without(1).operand);
    if (!owner) return undefined;
    const isSalt = owner.read.outline.scopes.isGiven(owner.node, 'salt');
    return {
      start,
      candidates: isSalt ? functionsOf(draft, 'modules') : keysOf(draft, valuesAt(draft, owner)),
    };
  }
  return inArgument(tag, tokens, start);
}

/** The text of what is joined before the string, as in `tplroot ~ '/map.jinja'`. */
function leadOf(tag: Tag, tokens: Tokens): string {
  if (!tokens.endsWith('~') && !tokens.endsWith('+')) return '';
  const lead = tag.place({ start: tokens.all[1].end, end: tokens.last.at });
  return lead ? lead.read.patternOf(lead.node) : GAP;
}

function inArgument(tag: Tag, tokens: Tokens, start: number): Offer | undefined {
  const { draft } = tag;
  const typed = draft.text.slice(start, tag.cursor);
  const { call } = tokens;
  if (!call || (!tokens.endsWith('(') && !tokens.endsWith(','))) return undefined;
  const { callee, position } = call;
  const [kind, named] = INDIRECT.get(callee.filter ?? '') ?? [];
  if (kind && position === named) return { start, candidates: builtinsOf(draft, kind) };
  if (position > 0) return undefined;
  if (callee.filter === 'traverse') {
    const subject = tag.place(callee.without(2).operand);
    return subject && stepsOf(draft, valuesAt(draft, subject), typed, start);
  }
  const placed = callee.filter === undefined ? tag.place(callee.operand) : undefined;
  if (!placed) return undefined;
  const name = functionOf(placed.node, placed.read.outline.scopes)?.name;
  if (name === undefined) return inGet(tag, callee, placed, start);
  const [, stores] = LOOKUPS.find(([pattern]) => pattern.test(name)) ?? [];
  return stores && stepsOf(draft, storesOf(draft, stores), typed, start);
}

/** A dict's own `get` takes one key. So a path in `pillar.get` would find nothing, and Salt's function is put in its place. */
function inGet(tag: Tag, callee: Tokens, placed: Placed, start: number): Offer | undefined {
  const { draft } = tag;
  const { key, owner } = stepOf(placed.node) ?? {};
  if (key !== 'get' || !owner) return undefined;
  const typed = draft.text.slice(start, tag.cursor);
  const store = (['pillar', 'grains'] as const).find((name) =>
    placed.read.outline.scopes.isGiven(owner, name),
  );
  if (!store || !typed.includes(':'))
    return { start, candidates: keysOf(draft, valuesAt(draft, { ...placed, node: owner })) };
  const offer = stepsOf(draft, storesOf(draft, [store]), typed, start);
  const quote = draft.text[start - 1];
  const also = callee.operand && { ...callee.operand, text: `salt[${quote}${store}.get${quote}]` };
  return { ...offer, candidates: offer.candidates.map((candidate) => ({ ...candidate, also })) };
}
