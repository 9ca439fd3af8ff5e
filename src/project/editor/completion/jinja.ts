/** What may come next in a Jinja tag, outside a string. */
import { recover, tagNames } from '../../../jinja/syntax/recover.js';
import { functionOf, stepOf } from '../../../salt/analysis/reading/calls.js';
import { isDictAttribute } from '../../../semantics/operations/attributes.js';
import { repr } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { argumentsOf, functionsIn, functionsOf, modulesOf } from './functions.js';
import { type Candidate, named, type Offer } from './item.js';
import { attributesOf, keysOf } from './members.js';
import { builtinsOf, exportsOf, keywordsOf, macroAt, namesInScope } from './names.js';
import { valuesAt } from './probe.js';
import type { Tag } from './tag.js';
import type { Tokens } from './tokens.js';

const OF_A_LOOP =
  'index index0 first last length revindex revindex0 previtem nextitem depth depth0 cycle changed';
const IDENTIFIER = /^[\p{XID_Start}]\p{XID_Continue}*$/u;
const OPERATORS = ['and', 'or', 'is', 'in', 'not in', 'if', 'else'];
const CONTEXT = ['with context', 'without context'];
/** Each tag that makes up a name, with the word after which an expression follows. */
const NAMING = new Map([
  ['set', '='],
  ['with', '='],
  ['for', 'in'],
  ['macro', '='],
  ['block', ''],
]);

/** `all` are the tokens up to the cursor, with the word that is being typed. */
export function inCode(tag: Tag, all: Tokens): Offer {
  const isTyping = all.last.type === 'symbol' && all.last.end === tag.cursor;
  const start = isTyping ? all.last.at : tag.cursor;
  return { start, candidates: candidatesAfter(tag, isTyping ? all.without(1) : all) };
}

function candidatesAfter(tag: Tag, tokens: Tokens): Candidate[] {
  const { draft } = tag;
  if (tokens.last.type === 'block-start') return tagsAt(tag);
  if (tokens.endsWith('.')) return members(tag, tokens);
  if (tokens.endsWith('|') || (tokens.tag === 'filter' && tokens.all.length === 2))
    return builtinsOf(draft, 'filter');
  if (tokens.endsWith('is')) return [...builtinsOf(draft, 'test'), ...named(['not'], 'keyword')];
  if (tokens.endsWith('is', 'not')) return builtinsOf(draft, 'test');
  if (tokens.endsWith('as') || tokens.tag?.startsWith('end') || tokens.tag === 'else') return [];
  if (tokens.endsWith('with') || tokens.endsWith('without'))
    return tokens.all.length > 2 ? named(['context'], 'keyword') : [];
  // A closing quote makes an editor ask, too.
  if (tokens.endsInOperand)
    return tokens.last.end === tag.cursor ? [] : named(wordsAfterOperand(tokens), 'keyword');
  if (tokens.tag === 'from' && tokens.has('import')) return importable(tag, tokens);
  if (isNaming(tokens)) return [];
  return [...keywordArguments(tag, tokens), ...subscripts(tag, tokens), ...namesInScope(tag)];
}

/** The tags that end the open block come first. */
function tagsAt({ draft, start }: Tag): Candidate[] {
  const tags = draft.loading?.dialect.tags ?? {};
  const [ending = []] = recover(draft.text.slice(0, start), draft.options, tags).unclosed;
  return named(
    [...ending.toReversed(), 'if', 'for', 'set', 'from', ...tagNames(draft.options, tags)],
    'keyword',
  );
}

function isNaming(tokens: Tokens): boolean {
  const word = NAMING.get(tokens.tag ?? '');
  if (tokens.tag === 'macro') return tokens.all.length === 2 || tokens.endsWith('(') || tokens.endsWith(',');
  return word !== undefined && !tokens.all.some(({ value }) => value === word);
}

function wordsAfterOperand(tokens: Tokens): string[] {
  const { tag = '' } = tokens;
  if (tag === 'for' && isNaming(tokens)) return ['in'];
  if (tag === 'from') return tokens.has('import') ? [...CONTEXT, 'as'] : ['import'];
  if (tag.startsWith('import')) return tokens.has('as') ? CONTEXT : ['as'];
  if (tag === 'include') return ['ignore missing', ...CONTEXT];
  return isNaming(tokens) ? [] : OPERATORS;
}

function importable(tag: Tag, { all }: Tokens): Candidate[] {
  const word = all.findIndex(({ type, value }) => type === 'symbol' && value === 'import');
  const template = tag.place({ start: all[1].end, end: all[word].at });
  const taken = all.slice(word).map(({ value }) => value);
  return template ? exportsOf(tag.draft, template).filter(({ label }) => !taken.includes(label)) : [];
}

/** After a dot. A key that a dot cannot reach is written in brackets. */
function members(tag: Tag, tokens: Tokens): Candidate[] {
  const { draft } = tag;
  const placed = tag.place(tokens.without(1).operand);
  if (!placed) return [];
  const { node, read } = placed;
  const { scopes } = read.outline;
  const step = stepOf(node);
  if (scopes.isGiven(node, 'salt')) return named(modulesOf(draft, 'modules'), 'module');
  if (step && scopes.isGiven(step.owner, 'salt')) return functionsIn(draft, 'modules', step.key);
  if (node.kind === 'Name' && node.name === 'loop' && scopes.soleBinding(node)?.by.kind === 'For')
    return named(OF_A_LOOP.split(' '), 'key');
  const values = valuesAt(draft, placed);
  const dot = { start: tokens.last.at, end: tokens.last.end, text: '' };
  const isDict = [...values.own, ...(values.written ?? [])].some((value) => value instanceof Dict);
  const keys = keysOf(draft, values).map((key) =>
    IDENTIFIER.test(key.label) && !(isDict && isDictAttribute(key.label))
      ? key
      : { ...key, insert: `[${repr(key.label)}]`, also: dot },
  );
  return [...keys, ...attributesOf(values)];
}

/** After `[`, with the quotes that have not been typed. */
function subscripts(tag: Tag, tokens: Tokens): Candidate[] {
  const placed = tokens.endsWith('[') ? tag.place(tokens.without(1).operand) : undefined;
  if (!placed) return [];
  const { draft } = tag;
  const isSalt = placed.read.outline.scopes.isGiven(placed.node, 'salt');
  const keys = isSalt ? functionsOf(draft, 'modules') : keysOf(draft, valuesAt(draft, placed));
  return keys.map((key) => ({ ...key, label: repr(key.label) }));
}

/** Where an argument of a function, a macro or a filter begins. */
function keywordArguments(tag: Tag, tokens: Tokens): Candidate[] {
  const call = tokens.endsWith('(') || tokens.endsWith(',') ? tokens.call : undefined;
  if (!call) return [];
  return parametersOf(tag, call.callee)
    .slice(call.position - call.keywords.length)
    .filter(({ label }) => !call.keywords.includes(label))
    .map((parameter) => ({ ...parameter, label: `${parameter.label}=` }));
}

function parametersOf(tag: Tag, callee: Tokens): Candidate[] {
  const { draft } = tag;
  const filter = draft.loading?.dialect.filters.get(callee.filter ?? '');
  if (filter) return named(keywordsOf(filter, true), 'argument');
  const placed = tag.place(callee.operand);
  if (!placed) return [];
  const fun = functionOf(placed.node, placed.read.outline.scopes);
  if (fun) return argumentsOf(draft, 'modules', fun.name);
  return named(macroAt(draft, placed)?.args.map(({ name }) => name) ?? [], 'argument');
}
