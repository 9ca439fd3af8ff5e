/**
 * The syntax tree: Jinja's own `jinja2.nodes`, with its names. Offsets count in `Template.source`.
 *
 *   start, end   all of a node. A statement runs from its first `{%` to its last `%}`.
 *   at           the token that makes it what it is: its operator, its bracket, or the name of its tag or filter.
 */
import type { Extent } from '../../base/lines.js';
import type { Value } from '../../semantics/values/object.js';

export interface LexerOptions {
  readonly block_start_string: string;
  readonly block_end_string: string;
  readonly variable_start_string: string;
  readonly variable_end_string: string;
  readonly comment_start_string: string;
  readonly comment_end_string: string;
  readonly line_statement_prefix: string | null;
  readonly line_comment_prefix: string | null;
  readonly trim_blocks: boolean;
  readonly lstrip_blocks: boolean;
  readonly newline_sequence: string;
  readonly keep_trailing_newline: boolean;
}

export const DEFAULT_LEXER_OPTIONS: LexerOptions = {
  block_start_string: '{%',
  block_end_string: '%}',
  variable_start_string: '{{',
  variable_end_string: '}}',
  comment_start_string: '{#',
  comment_end_string: '#}',
  line_statement_prefix: null,
  line_comment_prefix: null,
  trim_blocks: false,
  lstrip_blocks: false,
  newline_sequence: '\n',
  keep_trailing_newline: false,
};

type Node<Kind extends string, Fields = unknown> = {
  readonly kind: Kind;
  readonly at: number;
} & Extent &
  Readonly<Fields>;

/** A statement as its tag's parser gives it, before the last `%}` is read. */
export type Unclosed<T> = T extends Extent ? Omit<T, keyof Extent> : never;

export interface Arguments {
  readonly args: readonly Expr[];
  readonly kwargs: readonly Node<'Keyword', { key: string; value: Expr }>[];
  readonly dynArgs: Expr | null;
  readonly dynKwargs: Expr | null;
}

export type BinaryOperator = '+' | '-' | '*' | '/' | '//' | '%' | '**';
export type CompareOperator = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not in';

export type Name = Node<'Name', { name: string }>;
/** `node` is null at the start of the chain in a `filter` or `set` block. */
export type Filter = Node<'Filter', { node: Expr | null; name: string; nameEnd: number } & Arguments>;
export type Test = Node<'Test', { node: Expr; name: string; nameEnd: number } & Arguments>;
export type Call = Node<'Call', { node: Expr } & Arguments>;
/** Jinja calls the bounds `start` and `stop`. */
export type Slice = Node<'Slice', { lower: Expr | null; upper: Expr | null; step: Expr | null }>;

export type Expr =
  | Name
  | Node<'Const', { value: Value }>
  | Node<'Tuple' | 'List', { items: readonly Expr[] }>
  | Node<'Dict', { items: readonly { readonly key: Expr; readonly value: Expr }[] }>
  | Node<'CondExpr', { test: Expr; expr1: Expr; expr2: Expr | null }>
  | Node<'BinExpr', { operator: BinaryOperator; left: Expr; right: Expr }>
  | Node<'And' | 'Or', { left: Expr; right: Expr }>
  | Node<'Not' | 'Neg' | 'Pos', { node: Expr }>
  | Node<'Concat', { nodes: readonly Expr[] }>
  | Node<'Compare', { expr: Expr; ops: readonly { readonly op: CompareOperator; readonly expr: Expr }[] }>
  | Node<'Getattr', { node: Expr; attr: string }>
  | Node<'Getitem', { node: Expr; arg: Expr }>
  | Slice
  | Filter
  | Test
  | Call;

export type Target =
  Name | Node<'NSRef', { name: string; attr: string }> | Node<'Tuple', { items: readonly Target[] }>;

export type Body = readonly Stmt[];

/** It starts at the first character kept after trimming, so that each line of `data` can be traced. */
export type TemplateData = Node<'TemplateData', { data: string }>;

export interface Signature {
  readonly args: readonly Name[];
  /** Of the last arguments. */
  readonly defaults: readonly Expr[];
}

/** An `elif` runs from its own tag to the end of its body. */
export type If = Node<'If', { test: Expr; body: Body; elif: readonly If[]; orElse: Body }>;
export type For = Node<
  'For',
  { target: Target; iter: Expr; body: Body; orElse: Body; test: Expr | null; recursive: boolean }
>;
export type Macro = Node<'Macro', { name: string; nameAt: number; body: Body } & Signature>;
export type CallBlock = Node<'CallBlock', { call: Call; body: Body } & Signature>;
export type Block = Node<
  'Block',
  { name: string; nameAt: number; body: Body; scoped: boolean; required: boolean }
>;
export type Include = Node<'Include', { template: Expr; withContext: boolean; ignoreMissing: boolean }>;
/** `via` is the tag's name, for an extension's tag that imports. */
export type Import = Node<
  'Import',
  { template: Expr; target: string; targetAt: number; withContext: boolean; via?: string }
>;
export interface ImportedName {
  readonly name: string;
  readonly at: number;
  readonly alias: string;
  readonly aliasAt: number;
}
export type FromImport = Node<
  'FromImport',
  {
    template: Expr;
    names: readonly ImportedName[];
    withContext: boolean;
  }
>;

/** `extents` has one for each of `nodes`. That of an expression is its whole `{{ }}`. */
export type Output = Node<'Output', { nodes: readonly (TemplateData | Expr)[]; extents: readonly Extent[] }>;

export type Stmt =
  | Output
  | If
  | For
  | Macro
  | CallBlock
  | Block
  | Include
  | Import
  | FromImport
  | Node<'Extends', { template: Expr }>
  | Node<'FilterBlock', { body: Body; filter: Filter }>
  | Node<'With', { targets: readonly Target[]; values: readonly Expr[]; body: Body }>
  | Node<'Assign', { target: Target; node: Expr }>
  | Node<'AssignBlock', { target: Target; filter: Filter | null; body: Body }>
  | Node<'ExprStmt', { node: Expr }>
  | Node<'Autoescape', { value: Expr; body: Body }>
  | Node<'Break' | 'Continue'>;

export interface Template {
  /** The text that offsets count in: the file's, with every line ending as `\n`. */
  readonly source: string;
  readonly body: Body;
}

/** What an extension's tag may ask of the parser. The tag's name is already read, and its `%}` is not. */
export interface TagParser {
  expectName(name: string): void;
  parseExpression(): Expr;
  parseAssignTarget(): Target;
  /** The rest of an `import` tag. */
  parseImport(at: number): Unclosed<Import>;
  /** Reads the tag's `%}`, the body, and the end tag's name. */
  parseStatements(endTag: string): Body;
  /** A variable name that is new in this template, and that no template can spell. */
  freeIdentifier(): string;
}

export type Tags = Readonly<Record<string, (parser: TagParser, at: number) => readonly Unclosed<Stmt>[]>>;
