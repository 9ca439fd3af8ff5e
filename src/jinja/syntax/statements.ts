/** Jinja's tags, with those of its `do` and `loopcontrols` extensions. */

import { say } from '../../base/message.js';
import { strip } from '../../semantics/text/strings.js';
import { BlockParser, type Parsed } from './blocks.js';
import type { Lexer } from './lexer.js';
import { syntaxError } from './literals.js';
import type {
  Body,
  Expr,
  Filter,
  If,
  Import,
  ImportedName,
  Name,
  Signature,
  Stmt,
  TagParser,
  Tags,
  Target,
  Unclosed,
} from './nodes.js';

export class StatementParser extends BlockParser implements TagParser {
  private static readonly TAGS: Readonly<Record<string, (parser: StatementParser, at: number) => Parsed>> = {
    autoescape: (parser, at) => parser.parseAutoescape(at),
    block: (parser, at) => parser.parseBlock(at),
    break: (_parser, at) => ({ kind: 'Break', at }),
    call: (parser, at) => parser.parseCall(at),
    continue: (_parser, at) => ({ kind: 'Continue', at }),
    do: (parser, at) => ({ kind: 'ExprStmt', at, node: parser.parseTuple() }),
    extends: (parser, at) => ({ kind: 'Extends', at, template: parser.parseExpression() }),
    filter: (parser, at) => parser.parseFilterBlock(at),
    for: (parser, at) => parser.parseFor(at),
    from: (parser, at) => parser.parseFrom(at),
    if: (parser, at) => parser.parseIf(at),
    import: (parser, at) => parser.parseImport(at),
    include: (parser, at) => parser.parseInclude(at),
    macro: (parser, at) => parser.parseMacro(at),
    print: (parser, at) => parser.parsePrint(at),
    set: (parser, at) => parser.parseSet(at),
    with: (parser, at) => parser.parseWith(at),
  };

  private identifiers = 0;

  constructor(
    lexer: Lexer,
    private readonly extensionTags: Tags,
  ) {
    super(lexer);
  }

  tagNames(): string[] {
    return ['raw', ...Object.keys(StatementParser.TAGS), ...Object.keys(this.extensionTags)];
  }

  protected parseTag(name: string, at: number): Parsed | undefined {
    if (Object.hasOwn(StatementParser.TAGS, name)) return StatementParser.TAGS[name](this, at);
    return Object.hasOwn(this.extensionTags, name) ? this.extensionTags[name](this, at) : undefined;
  }

  freeIdentifier(): string {
    return `_fi#${++this.identifiers}`;
  }

  parseAssignTarget(withNamespace = false): Target {
    return this.parseTupleOf((): Target => {
      if (!withNamespace || !this.seesNameBefore('.')) return toTarget(this.parsePrimary());
      const { name, at } = this.parseName();
      this.nextToken();
      return { kind: 'NSRef', at, name, attr: this.expect('symbol').value, start: at, end: this.end };
    });
  }

  private parseName(): Name {
    if (!this.sees('symbol')) this.failExpecting(say`a name`);
    return toTarget(this.parsePrimary()) as Name;
  }

  /** Items with commas between them, up to the tag's `%}`. */
  private parseTagItems<T>(parseItem: () => T): T[] {
    const items: T[] = [];
    if (this.sees('block-end')) return items;
    do items.push(parseItem());
    while (this.skip('comma'));
    if (!this.sees('block-end')) this.failExpecting(say`',' or the end of the tag`);
    return items;
  }

  /** The test of an `if` or the items of a `for`, where `if` begins no conditional expression. */
  private parseUnconditional(): Expr {
    return this.parseTupleOf(() => this.parseOr());
  }

  private parsePrint(at: number): Parsed {
    const nodes = this.parseTagItems(() => this.parseExpression());
    return { kind: 'Output', at, nodes, extents: nodes.map(({ start, end }) => ({ start, end })) };
  }

  private parseIf(at: number): Parsed {
    const first = this.parseBranch(at);
    const elif: If[] = [];
    while (this.seesName('elif')) {
      // A body stops after the `{%` of the tag that ends it.
      const start = this.previous.at;
      elif.push({ ...this.parseBranch(this.nextToken().at), start, end: this.previous.at });
    }
    return { ...first, elif, orElse: this.parseElse('endif') };
  }

  private parseBranch(at: number): Unclosed<If> {
    const test = this.parseUnconditional();
    return { kind: 'If', at, test, body: this.parseBody('elif', 'else', 'endif'), elif: [], orElse: [] };
  }

  private parseElse(endTag: string): Body {
    return this.nextToken().value === 'else' ? this.parseStatements(endTag) : [];
  }

  private parseFor(at: number): Parsed {
    const target = this.parseAssignTarget();
    this.expectName('in');
    const iter = this.parseUnconditional();
    const test = this.skipSymbol('if') ? this.parseExpression() : null;
    const recursive = this.skipSymbol('recursive');
    const body = this.parseBody('else', 'endfor');
    return { kind: 'For', at, target, iter, body, orElse: this.parseElse('endfor'), test, recursive };
  }

  private parseSet(at: number): Parsed {
    const target = this.parseAssignTarget(true);
    if (this.skipOperator('=')) return { kind: 'Assign', at, target, node: this.parseTuple() };
    const filter = this.skip('pipe') ? this.parseFilterChain() : null;
    if (!filter && !this.sees('block-end') && !this.sees('colon')) this.failExpecting(say`'='`);
    return { kind: 'AssignBlock', at, target, filter, body: this.parseStatements('endset') };
  }

  private parseFilterChain(): Filter {
    const start = this.at;
    let filter = this.parseFilter(null, start);
    while (this.skip('pipe')) filter = this.parseFilter(filter, start);
    return filter;
  }

  private parseFilterBlock(at: number): Parsed {
    return {
      kind: 'FilterBlock',
      at,
      filter: this.parseFilterChain(),
      body: this.parseStatements('endfilter'),
    };
  }

  private parseWith(at: number): Parsed {
    const targets: Target[] = [];
    const values = this.parseTagItems(() => {
      targets.push(this.parseAssignTarget());
      if (!this.skipOperator('=')) this.failExpecting(say`'='`);
      return this.parseExpression();
    });
    return { kind: 'With', at, targets, values, body: this.parseStatements('endwith') };
  }

  private parseAutoescape(at: number): Parsed {
    return {
      kind: 'Autoescape',
      at,
      value: this.parseExpression(),
      body: this.parseStatements('endautoescape'),
    };
  }

  private parseBlock(at: number): Parsed {
    const { value: name, at: nameAt } = this.expect('symbol');
    const scoped = this.skipSymbol('scoped');
    const required = this.skipSymbol('required');
    if (this.skipOperator('-')) throw syntaxError(say`a block's name cannot hold '-'; use '_'`, at);
    const body = this.parseStatements('endblock');
    if (required && !body.every(isBlank)) {
      throw syntaxError(say`a required block may hold only comments and whitespace`, at);
    }
    this.skipSymbol(name);
    return { kind: 'Block', at, name, nameAt, body, scoped, required };
  }

  private parseMacro(at: number): Parsed {
    const { name, at: nameAt } = this.parseName();
    return {
      kind: 'Macro',
      at,
      name,
      nameAt,
      ...this.parseSignature(),
      body: this.parseStatements('endmacro'),
    };
  }

  private parseCall(at: number): Parsed {
    const signature = this.sees('left-paren') ? this.parseSignature() : { args: [], defaults: [] };
    const call = this.parseExpression();
    if (call.kind !== 'Call') throw syntaxError(say`the 'call' tag needs a call, such as 'name()'`, call.at);
    return { kind: 'CallBlock', at, call, ...signature, body: this.parseStatements('endcall') };
  }

  private parseSignature(): Signature {
    const defaults: Expr[] = [];
    this.expect('left-paren');
    const args = this.parseSeparated('right-paren', () => {
      const arg = this.parseName();
      if (this.skipOperator('=')) defaults.push(this.parseExpression());
      else if (defaults.length > 0) {
        throw syntaxError(say`'${arg.name}' needs a default, since an argument before it has one`, arg.at);
      }
      return arg;
    });
    return { args, defaults };
  }

  /** `with context` or `without context`, or null for neither. */
  private parseContext(): boolean | null {
    return this.seesNameBefore('context') ? this.parseWithContext() : null;
  }

  private parseInclude(at: number): Parsed {
    const template = this.parseExpression();
    const ignoreMissing = this.skipSymbol('ignore');
    if (ignoreMissing) this.expectName('missing');
    return { kind: 'Include', at, template, ignoreMissing, withContext: this.parseContext() ?? true };
  }

  parseImport(at: number): Unclosed<Import> {
    const template = this.parseExpression();
    this.expectName('as');
    const { name: target, at: targetAt } = this.parseName();
    return { kind: 'Import', at, template, target, targetAt, withContext: this.parseContext() ?? false };
  }

  private parseFrom(at: number): Parsed {
    const template = this.parseExpression();
    this.expectName('import');
    const names: ImportedName[] = [];
    let withContext = this.parseContext();
    while (withContext === null) {
      const imported = this.parseName();
      const { name, at: nameAt } = imported;
      if (name.startsWith('_'))
        throw syntaxError(say`'${name}' starts with '_', so it cannot be imported`, nameAt);
      const alias = this.skipSymbol('as') ? this.parseName() : imported;
      names.push({ name, at: nameAt, alias: alias.name, aliasAt: alias.at });
      const more = this.skip('comma');
      withContext = this.parseContext() ?? (more ? null : false);
    }
    return { kind: 'FromImport', at, template, names, withContext };
  }
}

function toTarget(node: Expr): Target {
  if (node.kind === 'Name') return node;
  if (node.kind === 'Tuple') return { ...node, kind: 'Tuple', items: node.items.map(toTarget) };
  throw syntaxError(
    say`cannot assign to ${node.kind === 'Const' ? say`a constant` : say`an expression`}`,
    node.at,
  );
}

function isBlank(node: Stmt): boolean {
  return (
    node.kind === 'Output' &&
    node.nodes.every((part) => part.kind === 'TemplateData' && strip(part.data) === '')
  );
}
