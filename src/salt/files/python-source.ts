/**
 * What Salt's loader would find in a Python file, read from its text without running it. These are the rules of
 * `_process_virtual` and `_load_module`. For code that does run, python-worker's loader.py has them.
 */
import { type PythonNode, parsePython } from './python-syntax.js';

export interface PythonFile {
  /** The names that it may load under. */
  readonly names: readonly string[];
  /** Each public function, with its signatures as tables/ spells them. None where only running it would tell. */
  readonly functions: ReadonlyMap<string, readonly string[]>;
  /** It may make functions that its text does not name. */
  readonly open: boolean;
  /** Every text in quotes, among which are the keys that it reads from `**kwargs`. */
  readonly strings: readonly string[];
}

interface Assignment {
  readonly targets: readonly string[];
  readonly value: PythonNode;
}

const FUNCTION_COPIERS = ['alias_function', 'namespaced_function', 'partial'];

/** `stem` is the file's name without `.py`, or the folder of a package. */
export function readPython(stem: string, text: string): PythonFile {
  const script = parsePython(text);
  const virtuals = script.inScope('FunctionDefinition').filter(({ name }) => name === '__virtual__');
  // `__virtual__` runs as the file loads, and may set the file's variables.
  const loading = [script, ...virtuals];
  const variables = loading
    .flatMap((scope) => scope.inScope('AssignStatement', 'UpdateStatement'))
    .map(assignmentOf);
  const valuesOf = (name: string): PythonNode[] =>
    variables.filter(({ targets }) => targets.includes(name)).map(({ value }) => value);
  const names = virtuals.length > 0 ? virtualNames(stem, virtuals, valuesOf) : [stem];
  return {
    names: [...new Set([...names, ...valuesOf('__virtual_aliases__').flatMap(stringsIn)])],
    functions: exported(definedFunctions(script), valuesOf),
    // A definition may be lost in what the parser could not read.
    open: loading.some(makesFunctions) || script.all('⚠').length > 0,
    strings: stringsIn(script),
  };
}

function assignmentOf(statement: PythonNode): Assignment {
  const sides = statement.split(statement.kind === 'AssignStatement' ? 'AssignOp' : 'UpdateOp');
  const last = sides.pop() ?? [];
  // Several values are a tuple without brackets, which has no node of its own.
  return { targets: sides.map(([first]) => first.text), value: last.length === 1 ? last[0] : statement };
}

function stringsIn(node: PythonNode): string[] {
  return [node, ...node.all('String')].flatMap(({ string }) => string ?? []);
}

/** `__virtualname__` counts only where there is a `__virtual__`, and then wins over what that returns. */
function virtualNames(
  stem: string,
  virtuals: readonly PythonNode[],
  valuesOf: (name: string) => PythonNode[],
): string[] {
  const constants = (name: string): string[] => valuesOf(name).flatMap(({ string }) => string ?? []);
  const declared = constants('__virtualname__');
  if (declared.length > 0) return declared;
  const returned = virtuals.flatMap((virtual) => virtual.inScope('ReturnStatement'));
  return outcomesOf(returned.flatMap(({ children }) => children.slice(1, 2))).flatMap((value) => {
    if (value.text === 'False' || value.text === 'None') return [];
    const texts = value.string === undefined ? constants(value.text) : [value.string];
    // Any true value that is no text keeps the file's name.
    return texts.length > 0 ? texts : [stem];
  });
}

/** The parts of `values` that may be their result, where that is true. Of a tuple, Salt takes the first. */
function outcomesOf(values: readonly PythonNode[]): PythonNode[] {
  const outcomes: PythonNode[] = [];
  const waiting = values.toReversed();
  for (let value = waiting.pop(); value; value = waiting.pop()) {
    const { kind, children } = value;
    const [first, operator] = children;
    const last = children[children.length - 1];
    if (kind === 'ParenthesizedExpression' || kind === 'TupleExpression')
      waiting.push(...children.slice(0, 1));
    else if (kind === 'ConditionalExpression' || operator?.kind === 'or') waiting.push(last, first);
    else if (operator?.kind === 'and') waiting.push(last);
    else outcomes.push(value);
  }
  return outcomes;
}

function exported(
  defined: ReadonlyMap<string, readonly string[]>,
  valuesOf: (name: string) => PythonNode[],
): Map<string, readonly string[]> {
  const lists = valuesOf('__load__').length > 0 ? valuesOf('__load__') : valuesOf('__all__');
  const listed = lists.flatMap(stringsIn);
  const pairs = valuesOf('__func_alias__').flatMap((value) => value.split(','));
  const aliases = new Map(pairs.map(([key, , alias]) => [key.string, alias?.string]));
  const functions = new Map<string, readonly string[]>();
  for (const [name, signatures] of defined) {
    if (name.startsWith('_') || (listed.length > 0 && !listed.includes(name))) continue;
    functions.set(aliases.get(name) ?? name, signatures);
  }
  return functions;
}

/** The functions at the top of the file, also under an `if` or a `try`, and the other names that they are given. */
function definedFunctions(script: PythonNode): Map<string, readonly string[]> {
  const functions = new Map<string, readonly string[]>();
  const definitions = new Map<string, PythonNode>();
  for (const statement of script.inScope('FunctionDefinition', 'AssignStatement', 'ImportStatement')) {
    if (statement.kind === 'FunctionDefinition') {
      const name = statement.name ?? '';
      definitions.set(name, statement);
      const earlier = functions.get(name);
      // A decorator may change the arguments.
      const isHidden = statement.parent?.kind === 'DecoratedStatement' || earlier?.length === 0;
      functions.set(name, isHidden ? [] : [...(earlier ?? []), signatureOf(statement)]);
    } else if (statement.kind === 'AssignStatement') {
      const { targets, value } = assignmentOf(statement);
      const signatures = functions.get(value.text) ?? (givesFunction(value, definitions) ? [] : undefined);
      if (signatures) for (const target of targets) functions.set(target, signatures);
    } else if (isRelativeImport(statement)) {
      for (const group of statement.split(',')) functions.set(group[group.length - 1].text, []);
      functions.delete('*');
    }
  }
  return functions;
}

function givesFunction(value: PythonNode, definitions: ReadonlyMap<string, PythonNode>): boolean {
  if (value.kind !== 'CallExpression') return value.kind === 'LambdaExpression';
  const callee = value.children[0].text;
  if (FUNCTION_COPIERS.includes(callee.slice(callee.lastIndexOf('.') + 1))) return true;
  const definition = definitions.get(callee);
  return definition !== undefined && isFactory(definition);
}

function isFactory(definition: PythonNode): boolean {
  return definition
    .all('FunctionDefinition', 'LambdaExpression')
    .some(({ kind, parent }) => kind === 'FunctionDefinition' || parent?.kind === 'ReturnStatement');
}

function isRelativeImport({ children: [keyword, source] }: PythonNode): boolean {
  return keyword.kind === 'from' && source.text.startsWith('.');
}

/** By `globals()[name] = ...`, `globals().update(...)`, `setattr(...)` or `from .part import *`. */
function makesFunctions(scope: PythonNode): boolean {
  return scope.inScope('AssignStatement', 'CallExpression', 'ImportStatement').some((node) => {
    if (node.kind === 'ImportStatement') return isRelativeImport(node) && node.text.endsWith('*');
    const { text } = node.children[0];
    return node.kind === 'AssignStatement'
      ? text.startsWith('globals()[')
      : text === 'globals().update' || text === 'setattr';
  });
}

function signatureOf(definition: PythonNode): string {
  const parameters = definition.child('ParamList')?.split(',') ?? [];
  return parameters
    .flatMap(([first, ...rest]) => {
      if (first.text === '**' || first.text === '*') return [first.text + (rest[0]?.text ?? '')];
      if (first.kind !== 'VariableName') return [];
      return [rest.some(({ kind }) => kind === 'AssignOp') ? `${first.text}=...` : first.text];
    })
    .join(',');
}
