import { type Node, type Repeat, widthOf } from './tree.js';

/** Where a node stands: outside any loop, in every round of one, or where the engines differ over a group. */
type Setting = 'once' | 'every round' | 'differs';

/**
 * The JavaScript source that matches just as `node` does in Python, if there is one. There is none where the
 * engines differ: JavaScript forgets a group at each round of a loop, refuses a round that matches nothing,
 * lets a reference to an unset group match, reads a lookbehind backwards, and has no conditions. Python may
 * keep a group from a dead end in a lazy loop or a negative lookaround.
 */
export function translate(node: Node, setting: Setting = 'once'): string | undefined {
  switch (node.kind) {
    case 'character':
    case 'anchor':
      return node.source;
    case 'sequence':
      return joinAll(node.items, '', setting);
    case 'choice':
      return wrap('(?:', joinAll(node.items, '|', node.items.length > 1 ? optional(setting) : setting), ')');
    case 'group':
      return setting === 'differs' ? undefined : wrap('(', translate(node.body, setting), ')');
    case 'look': {
      const opening = `(?${node.behind ? '<' : ''}${node.negated ? '!' : '='}`;
      return wrap(opening, translate(node.body, node.behind || node.negated ? 'differs' : setting), ')');
    }
    case 'repeat':
      return translateRepeat(node, setting);
    default:
      return undefined;
  }
}

function optional(setting: Setting): Setting {
  return setting === 'once' ? setting : 'differs';
}

function wrap(before: string, source: string | undefined, after: string): string | undefined {
  return source === undefined ? undefined : before + source + after;
}

function joinAll(nodes: readonly Node[], separator: string, setting: Setting): string | undefined {
  const sources = nodes.map((node) => translate(node, setting));
  return sources.includes(undefined) ? undefined : sources.join(separator);
}

/** V8 treats a larger count as having no bound. */
const LARGEST_COUNT = 2 ** 30;

function translateRepeat({ min, max, lazy, body }: Repeat, outer: Setting): string | undefined {
  const setting = min === 0 ? optional(outer) : outer;
  const looping = lazy || setting === 'differs' ? 'differs' : 'every round';
  const source = translate(body, max > 1 ? looping : setting);
  if (widthOf(body)[0] > 0 && min < LARGEST_COUNT) {
    return wrap('(?:', source, `){${min},${max === Infinity ? '' : max}}${lazy ? '?' : ''}`);
  }
  // As a choice, an optional part may match nothing and still set its groups.
  if (min === 0 && max === 1) return lazy ? wrap('(?:|', source, ')') : wrap('(?:', source, '|)');
  return undefined;
}
