/**
 * JMESPath as Python's jmespath package runs it. The library parses; we evaluate its tree, since its own
 * interpreter works on JavaScript's values, which lose `1.0`, big ints and the order of keys.
 */

import { compile } from '@jmespath-community/jmespath';
import type { Fault } from '../../../../base/fault.js';
import { checkSize, spend } from '../../../../base/limits.js';
import { say } from '../../../../base/message.js';
import { Undefined } from '../../../../jinja/undefined.js';
import { loadJson } from '../../../../semantics/json/index.js';
import { equals, less } from '../../../../semantics/operations/compare.js';
import { getSlice } from '../../../../semantics/operations/subscript.js';
import { truthy } from '../../../../semantics/operations/truth.js';
import { lstrip } from '../../../../semantics/text/strings.js';
import { Dict } from '../../../../semantics/values/dict.js';
import { attempt, valueError } from '../../../../semantics/values/exceptions.js';
import type { Value } from '../../../../semantics/values/object.js';
import { itemsOf, numberOf, textOf, Unknown } from '../../../../semantics/values/types.js';
import { callQueryFunction, QueryExpression } from './json-query-functions.js';

type Node = ReturnType<typeof compile>;

const ORDERINGS = { LT: '<', LTE: '<=', GT: '>', GTE: '>=' } as const;
const QUOTED = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`/gs;

function badQuery(): Fault {
  return valueError(say`json_query's expression is not valid JMESPath`);
}

function literalOf(token: string): Value {
  const text = token.slice(1, -1).replaceAll(`\\${token[0]}`, token[0]);
  if (token[0] === "'") return text;
  const value = attempt(() => loadJson(text));
  return value === undefined ? loadJson(`"${lstrip(text)}"`) : value;
}

/** The result shares its values with `data`. Fails with a ValueError for a query that is not JMESPath. */
export function jsonQuery(data: Value, query: string): Value {
  // The parser sees each literal as its index in `literals`, so that we can read it as Python does.
  const literals: Value[] = [];
  const indexed = query.replace(QUOTED, (token) =>
    token[0] === '"' ? token : `\`${literals.push(literalOf(token)) - 1}\``,
  );
  if (/['"`]/.test(query.replace(QUOTED, ''))) throw badQuery();
  let tree: Node;
  try {
    tree = compile(indexed);
  } catch {
    throw badQuery();
  }
  return new Query(literals).run(tree, data);
}

function isNumber(value: Value): boolean {
  return typeof value !== 'boolean' && numberOf(value) !== undefined;
}

/** Unlike in Python, zero is true. */
function isTrue(value: Value): boolean {
  return isNumber(value) || truthy(value) || (itemsOf(value) !== undefined && !Array.isArray(value));
}

function compare(name: 'EQ' | 'NE' | keyof typeof ORDERINGS, a: Value, b: Value): Value {
  if (name === 'EQ' || name === 'NE') {
    return (isNumber(a) === isNumber(b) && equals(a, b)) === (name === 'EQ');
  }
  const comparable = [a, b].every((value) => isNumber(value) || textOf(value) !== undefined);
  return comparable ? less(ORDERINGS[name], a, b) : null;
}

function dictOf(value: Value): Dict | undefined {
  if (value instanceof Undefined) value.fail();
  return value instanceof Dict ? value : undefined;
}

class Query {
  constructor(private readonly literals: readonly Value[]) {}

  run(node: Node, value: Value): Value {
    spend(1);
    if (value instanceof Unknown) return value;
    switch (node.type) {
      case 'Current':
      case 'Identity':
        return value;
      case 'Literal':
        return this.literals[node.value as number];
      case 'Field':
        return dictOf(value)?.get(node.name) ?? null;
      case 'Index':
        return Array.isArray(value) ? (value.at(node.value) ?? null) : null;
      case 'Slice':
        return Array.isArray(value) ? getSlice(value, node.start, node.stop, node.step) : null;
      case 'Subexpression':
      case 'IndexExpression':
      case 'Pipe':
        return this.run(node.right, this.run(node.left, value));
      case 'Projection':
        return this.project(this.run(node.left, value), node.right);
      case 'FilterProjection':
        return this.project(this.run(node.left, value), node.right, node.condition);
      case 'ValueProjection':
        return this.project(dictOf(this.run(node.left, value))?.values() ?? null, node.right);
      case 'Flatten':
        return flattened(this.run(node.child, value));
      case 'MultiSelectList':
        if (node.children.length === 0) throw badQuery();
        return value === null ? null : node.children.map((child) => this.run(child, value));
      case 'MultiSelectHash':
        return value === null
          ? null
          : Dict.from(node.children.map((pair) => [pair.name, this.run(pair.value, value)]));
      case 'Comparator':
        return compare(node.name, this.run(node.left, value), this.run(node.right, value));
      case 'OrExpression':
      case 'AndExpression': {
        const left = this.run(node.left, value);
        return isTrue(left) === (node.type === 'OrExpression') ? left : this.run(node.right, value);
      }
      case 'NotExpression': {
        const operand = this.run(node.child, value);
        return !isNumber(operand) && !truthy(operand);
      }
      case 'ExpressionReference':
        return new QueryExpression((item) => this.run(node.child, item));
      case 'Function':
        return callQueryFunction(
          node.name,
          node.children.map((child) => this.run(child, value)),
        );
      default:
        // Arithmetic, variables and the library's other extensions.
        throw badQuery();
    }
  }

  private project(items: Value, each: Node, condition?: Node): Value {
    if (!Array.isArray(items)) return null;
    return items
      .filter((item) => !condition || isTrue(this.run(condition, item)))
      .map((item) => this.run(each, item))
      .filter((item) => item !== null);
  }
}

function flattened(items: Value): Value {
  if (!Array.isArray(items)) return null;
  checkSize(items.reduce<number>((size, item) => size + (Array.isArray(item) ? item.length : 1), 0));
  return items.flat();
}
