/** All that a computed name can be, where the files tell: by each arm, each item of a list and each call of a macro. */
import type { Expr, Macro } from '../../../jinja/syntax/nodes.js';
import type { Cast } from './cast.js';
import type { ReadFile } from './files.js';
import { GAP, patternOf } from './patterns.js';
import type { Binding } from './scopes.js';
import type { Word } from './skeleton.js';

/** With more, the part stays a GAP. */
const MOST_SPELLINGS = 64;
const DEEPEST = 4;
const KEEP_TEXT = /^(string|trim|yaml_encode|yaml_dquote|yaml_squote|safe)$/;

/** An expression, and the file that it stands in. */
type Source = readonly [ReadFile, Expr];

/** Patterns, of which the value of `node` fits at least one. */
export function spellingsOf(read: ReadFile, node: Expr, cast: Cast, depth = 0): string[] {
  const withChoices = (chosen: ReadonlyMap<Expr, string>, room: number): string[] => {
    const parts = new Map(chosen);
    const pattern = patternOf(node, read.outline.scopes, read.paths, parts);
    for (const [part, text] of depth < DEEPEST ? parts : []) {
      const sources = text === GAP && !chosen.has(part) ? sourcesOf(read, part, cast) : undefined;
      if (!sources || sources.length === 0 || sources.length > MOST_SPELLINGS) continue;
      const choices = new Set(
        sources.flatMap(([file, source]) => spellingsOf(file, source, cast, depth + 1)),
      );
      if (choices.has(GAP) || choices.size > room) return withChoices(new Map(chosen).set(part, GAP), room);
      return [...choices].flatMap((choice) =>
        withChoices(new Map(chosen).set(part, choice), room / choices.size),
      );
    }
    return [pattern];
  };
  return [...new Set(withChoices(new Map(), MOST_SPELLINGS))];
}

/** The same for a stretch of a file's text with the expressions in it. */
export function spellingsOfWord(read: ReadFile, word: Word, cast: Cast): string[] {
  if (!word.text.includes(GAP)) return [word.text];
  const { skeleton } = read.outline;
  let all = [new Map<Expr, string>()];
  for (const { node } of skeleton.expressionsIn(word)) {
    const spellings = spellingsOf(read, node, cast);
    const choices = all.length * spellings.length > MOST_SPELLINGS ? [read.patternOf(node)] : spellings;
    all = all.flatMap((chosen) => choices.map((choice) => new Map(chosen).set(node, choice)));
  }
  return [...new Set(all.map((chosen) => skeleton.spell(word, (node) => chosen.get(node) ?? GAP)))];
}

/** The expressions of which `node` has the value of one. Nothing if it may have any other. */
function sourcesOf(read: ReadFile, node: Expr, cast: Cast): Source[] | undefined {
  const own = (...nodes: Expr[]): Source[] => nodes.map((one) => [read, one]);
  switch (node.kind) {
    case 'CondExpr':
      return node.expr2 ? own(node.expr1, node.expr2) : undefined;
    case 'Or':
      return own(node.left, node.right);
    case 'Filter':
      return node.node && KEEP_TEXT.test(node.name) ? own(node.node) : undefined;
    case 'Name': {
      const bindings = read.outline.scopes.reads.get(node)?.bindings ?? [];
      return allOf(bindings.map((binding) => valuesOf(read, binding, cast)));
    }
    default:
      return undefined;
  }
}

function allOf(lists: readonly (Source[] | undefined)[]): Source[] | undefined {
  return lists.length > 0 && lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

function valuesOf(read: ReadFile, { name, by, imported }: Binding, cast: Cast): Source[] | undefined {
  switch (by.kind) {
    case 'Assign':
      return by.target.kind === 'Name' ? [[read, by.node]] : undefined;
    case 'For':
      // A list with a name may have been appended to.
      return by.target.kind === 'Name' &&
        name !== 'loop' &&
        (by.iter.kind === 'List' || by.iter.kind === 'Tuple')
        ? by.iter.items.map((item) => [read, item])
        : undefined;
    case 'FromImport': {
      const target = read.targetOf(by);
      const bindings = target?.outline.scopes.exports().get(imported ?? name) ?? [];
      const assigned = bindings.map((one) =>
        target && one.by.kind === 'Assign' ? valuesOf(target, one, cast) : undefined,
      );
      return allOf(assigned);
    }
    case 'With': {
      const macro = read.outline.scopes.macros.find(({ at }) => at === by.at);
      return macro && argumentsFor(read, macro, name, cast);
    }
    default:
      return undefined;
  }
}

function argumentsFor(home: ReadFile, macro: Macro, name: string, cast: Cast): Source[] | undefined {
  const index = macro.args.findIndex((arg) => arg.name === name);
  const fallback = macro.defaults[index - macro.args.length + macro.defaults.length];
  const given = cast.mentionsOf(home, macro).map(({ read, call }): Source[] | undefined => {
    if (!call || index < 0 || call.dynArgs || call.dynKwargs) return undefined;
    const argument = call.args[index] ?? call.kwargs.find(({ key }) => key === name)?.value;
    if (argument) return [[read, argument]];
    return fallback ? [[home, fallback]] : [];
  });
  return allOf(given);
}
