/** A computed name, such as `tplroot ~ '/map.jinja'`, as far as the file's own text tells it. */
import type { Expr } from '../../../jinja/syntax/nodes.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { Scopes } from './scopes.js';

/** Stands in a pattern for any text. */
export const GAP = '\0';

const DEEPEST = 16;
const LONGEST = 1000;

/**
 * The text of `node` with a GAP for each part that only a run can tell. `given` has the path variables.
 * `known` may give the text of some parts, and gets that of all the others, inner ones first.
 */
export function patternOf(node: Expr, scopes: Scopes, given: Dict, known = new Map<Expr, string>()): string {
  const textOf = (part: Expr, depth: number): string => {
    const text = known.get(part) ?? (depth > DEEPEST ? GAP : fold(part, (inner) => textOf(inner, depth + 1)));
    known.set(part, text.length > LONGEST ? GAP : text);
    return known.get(part) as string;
  };
  const fold = (part: Expr, inner: (node: Expr) => string): string => {
    switch (part.kind) {
      case 'Const':
        return typeof part.value === 'string' ? part.value : GAP;
      case 'Concat':
        return part.nodes.map(inner).join('');
      case 'BinExpr':
        if (part.operator === '%') return inner(part.left).replace(/%(\(\w+\))?[sd]/g, GAP);
        return part.operator === '+' ? inner(part.left) + inner(part.right) : GAP;
      case 'Name': {
        const value = scopes.isGiven(part, part.name) ? given.get(part.name) : undefined;
        if (typeof value === 'string') return value;
        const by = scopes.soleBinding(part)?.by;
        return by?.kind === 'Assign' && by.target.kind === 'Name' ? inner(by.node) : GAP;
      }
      case 'Getitem': {
        const whole = constantOf(part.arg) === 0 ? subjectOf(part.node, 'split', '/') : undefined;
        const first = whole ? inner(whole).split('/')[0] : GAP;
        return first.includes(GAP) ? GAP : first;
      }
      case 'Call': {
        const [format, replaced] = [subjectOf(part, 'format'), subjectOf(part, 'replace')];
        const [from, to] = part.args.map(stringOf);
        const text = replaced && from && to !== undefined && part.args.length === 2 ? inner(replaced) : GAP;
        if (!text.includes(GAP)) return text.split(from as string).join(to);
        return format ? inner(format).replace(/\{[^}]*\}/g, GAP) : GAP;
      }
      default:
        return GAP;
    }
  };
  return textOf(node, 0);
}

/** `x` in `x.method(argument, ...)`. */
function subjectOf(node: Expr, method: string, argument?: string): Expr | undefined {
  if (node.kind !== 'Call' || node.node.kind !== 'Getattr' || node.node.attr !== method) return undefined;
  return argument === undefined || constantOf(node.args[0]) === argument ? node.node.node : undefined;
}

function constantOf(node: Expr | undefined): unknown {
  return node?.kind === 'Const' ? node.value : undefined;
}

/** The string that `node` spells out, if it is one. */
export function stringOf(node: Expr | null | undefined): string | undefined {
  return node?.kind === 'Const' && typeof node.value === 'string' ? node.value : undefined;
}

/** Whether `text` could be what `pattern` stands for. */
export function fits(pattern: string, text: string): boolean {
  const [first, ...rest] = pattern.split(GAP);
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of rest) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** Whether a pattern has so little text that it could be nearly any path. */
export function isBlank(pattern: string): boolean {
  return pattern.includes(GAP) && !/\w/.test(pattern.replace(/\.\w+$/, ''));
}
