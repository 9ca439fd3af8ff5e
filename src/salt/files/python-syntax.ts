/** A Python file as a tree, for code that reads it without running it. The kinds of node are those of @lezer/python. */
import { createRequire } from 'node:module';
import type { SyntaxNode } from '@lezer/common';

const SCOPES = ['FunctionDefinition', 'ClassDefinition', 'LambdaExpression'];
const NOISE = new Set(['Comment', '(', ')', '[', ']', '{', '}']);
const STRING = /^[a-z]*('''|"""|'|")(.*)\1$/is;

export class PythonNode {
  constructor(
    private readonly node: SyntaxNode,
    private readonly source: string,
  ) {}

  /** Such as `CallExpression`. A keyword's or a comma's kind is its text. */
  get kind(): string {
    return this.node.name;
  }

  get text(): string {
    return this.source.slice(this.node.from, this.node.to);
  }

  get parent(): PythonNode | undefined {
    return this.node.parent ? new PythonNode(this.node.parent, this.source) : undefined;
  }

  /** Without comments and brackets. */
  get children(): PythonNode[] {
    const children: PythonNode[] = [];
    for (let child = this.node.firstChild; child; child = child.nextSibling)
      if (!NOISE.has(child.name)) children.push(new PythonNode(child, this.source));
    return children;
  }

  /** What stands between the quotes, if this is a plain string. Escapes stay as they are written. */
  get string(): string | undefined {
    return this.kind === 'String' ? STRING.exec(this.text)?.[2] : undefined;
  }

  /** The name of a function or a class. */
  get name(): string | undefined {
    return this.child('VariableName')?.text;
  }

  child(kind: string): PythonNode | undefined {
    const child = this.node.getChild(kind);
    return child ? new PythonNode(child, this.source) : undefined;
  }

  /** The children between each `separator`, as the parameters of a function lie between commas. */
  split(separator: string): PythonNode[][] {
    const groups: PythonNode[][] = [[]];
    for (const child of this.children) {
      if (child.kind === separator) groups.push([]);
      else groups[groups.length - 1].push(child);
    }
    return groups.filter((group) => group.length > 0);
  }

  /** The nodes of these kinds at any depth, in the order of the text. The kind of a syntax error is `⚠`. */
  all(...kinds: string[]): PythonNode[] {
    return this.search(kinds, []);
  }

  /** As `all`, but not inside the functions and classes that this node holds. */
  inScope(...kinds: string[]): PythonNode[] {
    return this.search(kinds, SCOPES);
  }

  private search(kinds: readonly string[], closed: readonly string[]): PythonNode[] {
    const found: PythonNode[] = [];
    for (let child = this.node.firstChild; child; child = child.nextSibling) {
      child.cursor().iterate((cursor) => {
        if (kinds.includes(cursor.name)) found.push(new PythonNode(cursor.node, this.source));
        return !closed.includes(cursor.name);
      });
    }
    return found;
  }
}

/** Never fails: the parser goes on after a syntax error. It is loaded here, since most trees have no Python. */
export function parsePython(text: string): PythonNode {
  const { parser }: typeof import('@lezer/python') = createRequire(import.meta.url)('@lezer/python');
  const source = text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  return new PythonNode(parser.parse(source).topNode, source);
}
