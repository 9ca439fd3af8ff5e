/** Which part of a node a message points at. It is the part that a fix would change, where there is one. */
import type { Site } from '../runtime/template.js';
import type { Expr, Stmt, Target } from '../syntax/nodes.js';

export function wholeSite({ start, at, end }: Expr | Target): Site {
  return { start, at, end, literal: false };
}

export function nameSite(at: number, end: number): Site {
  return { start: at, at, end, literal: true };
}

export function siteOf(node: Expr | Target | Stmt): Site {
  switch (node.kind) {
    case 'Name':
    case 'Getattr':
      return nameSite(node.at, node.end);
    case 'Filter':
    case 'Test':
      return nameSite(node.at, node.nameEnd);
    case 'Getitem':
      return valueSite(node.arg);
    case 'Include':
    case 'Import':
    case 'FromImport':
    case 'Extends':
      return valueSite(node.template);
    case 'Macro':
    case 'Block':
      return nameSite(node.nameAt, node.nameAt + node.name.length);
    case 'For':
      return tagSite(node.at, node.iter.end);
    case 'If':
      return tagSite(node.at, node.test.end);
    case 'CallBlock':
      return tagSite(node.at, node.call.end);
    case 'FilterBlock':
      return tagSite(node.at, node.filter.end);
    case 'Assign':
    case 'ExprStmt':
      return tagSite(node.at, node.node.end);
    case 'AssignBlock':
      return tagSite(node.at, node.target.end);
    case 'Autoescape':
      return tagSite(node.at, node.value.end);
    case 'With':
      return tagSite(node.at, node.values.at(-1)?.end ?? node.at);
    default:
      return { start: node.start, at: node.at, end: node.end, literal: false };
  }
}

/** The inside of a string that is written as it reads, or else all of the expression. */
export function valueSite(node: Expr): Site {
  const isPlain =
    node.kind === 'Const' &&
    typeof node.value === 'string' &&
    node.value.length === node.end - node.start - 2;
  return isPlain ? nameSite(node.start + 1, node.end - 1) : wholeSite(node);
}

/** A tag from its name on, without the body. */
function tagSite(at: number, end: number): Site {
  return { start: at, at, end, literal: false };
}
