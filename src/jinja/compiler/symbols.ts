import { type AnyNode, children, targetNodes } from './walk.js';

export interface Variable {
  readonly name: string;
  /** The JavaScript variable. It is numbered, since no template text may become source text. */
  readonly id: string;
  /** Its value on entering the scope: given, read from the context, an outer variable's, or none. */
  readonly initial: 'parameter' | 'context' | Variable | 'missing';
}

/** The variables of one scope, by the rules of `jinja2.idtracking`. */
export class Symbols {
  readonly variables = new Map<string, Variable>();
  private readonly stores = new Set<string>();

  constructor(
    private readonly newId: () => string,
    private readonly parent?: Symbols,
  ) {}

  find(name: string): Variable | undefined {
    return this.variables.get(name) ?? this.parent?.find(name);
  }

  /** The assigned variables in sight, which an include or import with context passes on. */
  assigned(): Variable[] {
    const names = new Set<string>();
    for (let scope: Symbols | undefined = this; scope; scope = scope.parent) {
      for (const name of scope.stores) names.add(name);
    }
    return [...names].flatMap((name) => this.find(name) ?? []);
  }

  declare(name: string): Variable {
    this.stores.add(name);
    return this.define(name, 'parameter');
  }

  /** Notes what `nodes` read and assign, short of the scopes that they open. */
  analyze(nodes: readonly AnyNode[], conditional = false): void {
    for (const node of nodes) {
      if (node.kind === 'Name') {
        if (!this.find(node.name)) this.define(node.name, 'context');
      } else if (node.kind === 'Store') this.store(node.name, conditional);
      else this.analyze(partsInScope(node), conditional || node.kind === 'If');
    }
  }

  private store(name: string, conditional: boolean): void {
    this.stores.add(name);
    if (this.variables.has(name)) return;
    // An assignment under `if` may not happen, and then the context's value shows through.
    this.define(name, this.parent?.find(name) ?? (conditional ? 'context' : 'missing'));
  }

  private define(name: string, initial: Variable['initial']): Variable {
    const variable = { name, id: this.variables.get(name)?.id ?? this.newId(), initial };
    this.variables.set(name, variable);
    return variable;
  }
}

function partsInScope(node: AnyNode): readonly AnyNode[] {
  const store = (name: string): AnyNode => ({
    kind: 'Store',
    name,
    at: node.at,
    start: node.start,
    end: node.end,
  });
  switch (node.kind) {
    case 'Macro':
      return [store(node.name)];
    case 'Import':
      return [node.template, store(node.target)];
    case 'FromImport':
      return [node.template, ...node.names.map(({ alias }) => store(alias))];
    case 'Assign':
      return [node.node, ...targetNodes(node.target)];
    case 'AssignBlock':
      return targetNodes(node.target);
    case 'For':
      return [node.iter];
    case 'CallBlock':
      return [node.call];
    case 'FilterBlock':
      return [node.filter];
    case 'With':
      return node.values;
    case 'Block':
    case 'Autoescape':
      return [];
    default:
      return children(node);
  }
}
