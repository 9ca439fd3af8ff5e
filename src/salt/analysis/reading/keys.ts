/** The keys that a pillar file sets, and those that any text names outside Jinja's lookups. */
import type { Extent } from '../../../base/lines.js';
import type { Expr } from '../../../jinja/syntax/nodes.js';
import type { Cast } from './cast.js';
import type { ReadFile } from './files.js';
import { below, Flow } from './flow.js';
import { GAP, stringOf } from './patterns.js';
import {
  descendants,
  type Entry,
  extentOf,
  groupOf,
  headOf,
  itemsInLine,
  partOf,
  valuesOf,
  type Word,
} from './skeleton.js';
import { spellingsOf, spellingsOfWord } from './spellings.js';
import { COLON, placeOfWord, STEP, type Use, type UseKind, use } from './use.js';

/** A value after which more deeply indented lines are still keys. */
const OPENS_MAPPING = /^([&!]\S*\s*)*$/;
/** `contents_pillar`, `pillar_name` and the like. A connection's `profile` is a key too. */
export const NAMING_ARGUMENT = /(^|_)pillar_|_pillar$|^(connection_)?profile$|^ret(urner)?_config$/;
/** Such an argument in a dict or a call, in any language. */
const IN_BRACES = /[{,(]\s*['"]?(?:contents|dataset)_pillar['"]?\s*(?:: +|: *['"]|= *['"])['"]?([\w:.-]+)/dg;
const IN_TARGET = /(?<![\w@])([IJGP])([^\w\s@]?)@([^\s'"),]+)/dg;
/** A slot, a command such as `salt-call pillar.get a`, or an sdb URL. */
const IN_TEXT =
  /(?:\b(pillar|grains|config)\.(?:get|item|fetch|option)(?: +|\( *(?:key=)?)['"]?|sdb:\/\/)([\w:.\0-]+)/dg;
/** A function that is named as data, as for `module.run`, `unless`, the mine or a schedule. */
const LOOKUP = /^(pillar|grains|config)\.(get|items?|fetch|option|merge|raw|data|keys)$/;
const KEY_ARGUMENT = /^(key|value|(\w+_)?args?)$/;
const CHECKED_ARGUMENT = /^(present|boolean|integer|string|listing|dictionary)$/;
/** What is left for a later render, as by `raw` for a state with `template`. */
const LATER_TAG = /\{[{%]/;
const DUMPING_COMMAND = /\bsalt[\w-]* .*\bpillar\.(items|data|raw)\b/;
/** In Python or another template language: the store or a function of it, and the string that follows, if one does. */
const IN_CODE =
  /(?:__(pillar|grains)__|\b(pillar|grains)(?=\[|\(|\.get\()|\b(pillar|grains|config)\.(?:get|items?|fetch|option|merge|raw)['"]\])(?:(?:\.get)?[[(]\s*(?:f?['"]([^'"\n]*)['"](\s*[%+.])?)?)?/dg;
const IN_OTHER_TEMPLATE = /\b(pillar|grains)\.(?!get\b)([\w-]+)/dg;
const KINDS: Record<string, UseKind> = { pillar: 'pillar', grains: 'grain', config: 'config' };

/** In all arms, and not inside lists. */
export function keysIn(read: ReadFile): Use[] {
  if (read.role !== 'pillar' || !read.parses || isCode(read)) return [];
  const { captured, skeleton } = read.outline;
  const isCaptured = ({ start }: Extent): boolean =>
    captured.some((block) => block.start <= start && start < block.end);
  const under = (entries: readonly Entry[], path: string): Use[] =>
    entries.flatMap((entry) => {
      const { key, value, isItem } = entry;
      if (!key || isItem || isCaptured(key) || key.text === '<<' || (path === '' && key.text === 'include'))
        return [];
      const own = below(path, key.text.replaceAll(':', COLON).replace(/\0+/g, STEP));
      const found = {
        ...use('key', read, [own], placeOfWord(read, key)),
        whole: read.place(extentOf(entry)),
      };
      return [found, ...(OPENS_MAPPING.test(value.text) ? under(entry.children, own) : [])];
    });
  return under(skeleton.entries, '');
}

function isCode({ file, outline }: ReadFile): boolean {
  return file.path.endsWith('.py') || /^\ufeff?#!.*\bpy(thon|objects|dsl)?/.test(outline.source);
}

/** In targets, in arguments such as `contents_pillar`, in commands, and in code that is not Jinja. */
export function keysNamedIn(read: ReadFile, cast: Cast): Use[] {
  const flow = new Flow(cast);
  const dumped = (kind: UseKind, word: Word, delimiter = ':'): void => {
    const root = { kind, paths: [''] };
    const text = word.text.replace(/[*?[]/g, GAP);
    const { by } = word.text.includes(GAP)
      ? flow.step(read, root, spellingsOfWord(read, word, cast).map(asGlob), placeOfWord(read, word))
      : flow.spelled(read, root, text, word.start, delimiter);
    if (by) by.isDumped = true;
  };
  const entries = descendants(read.outline.skeleton.entries);
  const delimiters = entries.flatMap(
    ({ key, value }) => (key?.text.endsWith('delimiter') && value.text) || [],
  );
  for (const entry of isCode(read) ? [] : entries) {
    for (const [kind, word] of namedByArguments(read, entry)) {
      const own = delimiters.find((delimiter) => word.text.includes(delimiter));
      dumped(kind, word, own);
    }
  }
  const words = entries.flatMap(({ key, value }) => (key ? [key, value] : [value]));
  const strings = stringsIn(read);
  for (const word of words) {
    for (const match of word.text.includes('@') ? word.text.matchAll(IN_TARGET) : []) {
      const [, letter, delimiter] = match;
      const key = groupOf(word, match, 3);
      dumped(
        'IJ'.includes(letter) ? 'pillar' : 'grain',
        'JP'.includes(letter) ? beforeRegex(key) : key,
        delimiter || ':',
      );
    }
  }
  for (const word of [...words, ...strings]) {
    for (const match of isCode(read) ? [] : word.text.matchAll(IN_TEXT))
      dumped(KINDS[match[1] ?? 'config'], groupOf(word, match, 2));
    if (DUMPING_COMMAND.test(word.text)) flow.uses.push(anyOf(read, 'pillar', word));
  }
  const all = { text: read.outline.source, start: 0, end: read.outline.source.length };
  for (const match of all.text.matchAll(IN_BRACES)) dumped('pillar', groupOf(all, match, 1));
  const isForeign = !read.parses || isCode(read) || (!read.loading && read.role !== 'template');
  const mayBeTemplate = /\$\{|<%/.test(read.outline.source) || words.some(({ text }) => LATER_TAG.test(text));
  const templates = [...(mayBeTemplate ? words : []), ...strings.filter(({ text }) => LATER_TAG.test(text))];
  return [...flow.uses, ...inStrings(read, cast), ...inCode(read, isForeign ? undefined : templates)];
}

/** Jinja's strings that may hold a command or a template. A GAP stands where a format or a sum would go on. */
function stringsIn({ outline }: ReadFile): Word[] {
  return [...outline.scopes.expressions.keys()].flatMap((node) => {
    const written = stringOf(node);
    if (!written || !/pillar|grains|config/.test(written)) return [];
    const goesOn = /[ :]$/.test(written) ? GAP : '';
    const text = written.replace(/%s|\{\w*\}/g, (field) => GAP.repeat(field.length)) + goesOn;
    return [{ text, start: node.start + 1, end: node.end - 1 }];
  });
}

function asGlob(pattern: string): string {
  return pattern.replace(/[*?[]/g, GAP);
}

/** The steps of a target before its regular expression. */
function beforeRegex(target: Word): Word {
  const plain = /^[\w-]+(?::[\w-]+(?=:))*/.exec(target.text)?.[0] ?? '';
  return plain === '' ? target : partOf(target, 0, plain.length);
}

function anyOf(read: ReadFile, kind: UseKind, where: Extent): Use {
  const { start, end } = where;
  return { ...use(kind, read, [''], { ...read.place({ start, end }), literal: false }), isDumped: true };
}

/** The keys that `entry` or its arguments name. */
function namedByArguments(read: ReadFile, entry: Entry): [UseKind, Word][] {
  const name = entry.key?.text ?? '';
  if (name === 'test.check_pillar' || entry.children.some(({ value }) => value.text === 'check_pillar'))
    return argumentsOf(entry, CHECKED_ARGUMENT).map((word) => ['pillar', word]);
  if (NAMING_ARGUMENT.test(name) && (entry.isItem || name.includes('pillar')))
    return valuesOf(entry).map((word) => [name.includes('pillar') ? 'pillar' : 'config', word]);
  if (name === 'contents_grains') return valuesOf(entry).map((word) => ['grain', word]);
  const looked = lookedUpBy(entry);
  if (looked.length > 0) return looked;
  const matcher = entry.children.find(({ key }) =>
    /^(match|tgt_type|expr_form|allow_tgt_type)$/.test(key?.text ?? ''),
  );
  const [, store, isRegex] = /^(pillar|grain)(_pcre)?/.exec(matcher?.value.text ?? '') ?? [];
  if (!store) return [];
  const given = entry.children.find(({ key }) => /^(allow_)?tgt$/.test(key?.text ?? ''))?.value;
  const target = read.role === 'top' ? headOf(entry) : given;
  return target ? [[store as UseKind, isRegex ? beforeRegex(target) : target]] : [];
}

function argumentsOf({ children }: Entry, name: RegExp): Word[] {
  return descendants(children)
    .filter(({ key }) => key && name.test(key.text))
    .flatMap(valuesOf);
}

/** The function is the entry's key, its value, or the value of one of its arguments. */
function lookedUpBy(entry: Entry): [UseKind, Word][] {
  const named = [headOf(entry), entry.value, ...entry.children.map(({ value }) => value)];
  const fun = named.find(({ text }) => LOOKUP.test(text));
  if (!fun) return [];
  const kind = KINDS[fun.text.split('.')[0]];
  const bare = entry.children.filter(({ isItem, key }) => isItem && !key).map(({ value }) => value);
  const keys = [...itemsInLine(entry.value), ...bare, ...argumentsOf(entry, KEY_ARGUMENT)].filter(
    ({ text }) => text !== fun.text,
  );
  // With no key in sight it may be any. An argument that names the function leaves that to the entry above it.
  const isAny = keys.length === 0 && fun !== entry.value && !entry.children.some(isOwnCall);
  return (isAny ? [{ ...fun, text: GAP }] : keys).map((word) => [kind, word]);
}

/** As `- fun: pillar.get` with its `args` under it. */
function isOwnCall({ value, children }: Entry): boolean {
  return LOOKUP.test(value.text) && children.length > 0;
}

/** Compound targets in Jinja's strings, as for `mine.get`. */
function inStrings(read: ReadFile, cast: Cast): Use[] {
  const flow = new Flow(cast);
  for (const node of read.outline.scopes.expressions.keys()) {
    if (!stringOf(node)?.match(IN_TARGET)) continue;
    let outer = node;
    for (let parent = read.outline.parentOf(node); parent; parent = read.outline.parentOf(parent)) {
      const isFormat = parent.kind === 'Getattr' || (parent.kind === 'Call' && parent.node === outer);
      if (parent.kind !== 'Concat' && parent.kind !== 'BinExpr' && !isFormat) break;
      outer = parent as Expr;
    }
    const place = read.placeOfValue(outer);
    const texts = spellingsOf(read, outer, cast).map((text) =>
      text.includes('@') ? text : `${stringOf(node)}${GAP}`,
    );
    for (const match of texts.flatMap((text) => [...text.matchAll(IN_TARGET)])) {
      const root = { kind: 'IJ'.includes(match[1]) ? 'pillar' : 'grain', paths: [''] } as const;
      const key = groupOf({ text: match.input, start: node.start + 1, end: node.end - 1 }, match, 3);
      const plain = 'JP'.includes(match[1]) ? beforeRegex(key) : key;
      const { by } = place.literal
        ? flow.spelled(read, root, asGlob(plain.text), plain.start, match[2] || ':')
        : flow.step(read, root, [asGlob(plain.text)], place);
      if (by) by.isDumped = true;
    }
  }
  return flow.uses;
}

/** We do not follow such code, so each key counts whole, and one that is no string may be any. */
function inCode(read: ReadFile, words: readonly Word[] | undefined): Use[] {
  const { source } = read.outline;
  // A pillar file in Python often builds its result in a variable of that name.
  const isStore = ([, , bare]: RegExpMatchArray): boolean =>
    !bare || !new RegExp(`^\\s*${bare} = (\\{|dict\\()`, 'm').test(source);
  const found = (kind: UseKind, key: Word, isOpen: boolean): Use => {
    const pattern = key.text.replace(/\{[^}]*\}|%(\(\w+\))?[sd]/g, GAP) + (isOpen ? GAP : '');
    return { ...use(kind, read, [pattern], { ...placeOfWord(read, key), literal: false }), isDumped: true };
  };
  return (words ?? [{ text: source, start: 0, end: source.length }]).flatMap((word) => [
    ...[...word.text.matchAll(IN_CODE)].filter(isStore).map((match) => {
      const kind = KINDS[match[1] ?? match[2] ?? match[3]];
      if (match[4] === undefined) return anyOf(read, kind, groupOf(word, match, 0));
      return found(kind, groupOf(word, match, 4), match[5]?.trim() === '+');
    }),
    ...[...(isCode(read) ? [] : word.text.matchAll(IN_OTHER_TEMPLATE))].map((match) =>
      found(KINDS[match[1]], groupOf(word, match, 2), false),
    ),
  ]);
}
