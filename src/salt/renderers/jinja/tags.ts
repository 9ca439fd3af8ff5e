import type { Expr, Name, Stmt, TagParser, Tags, Unclosed } from '../../../jinja/syntax/nodes.js';

const NO_ARGUMENTS = { args: [], kwargs: [], dynArgs: null, dynKwargs: null };

/** Nobody wrote these nodes, so each takes the extent of `node`, which stands for it in a message. */
function filtered(node: Expr, name: string): Expr {
  const { at, start, end } = node;
  return { kind: 'Filter', at, node, name, nameEnd: end, ...NO_ARGUMENTS, start, end };
}

function variable(name: string, at: number, written: string): Name {
  return { kind: 'Name', at, name, start: at, end: at + written.length };
}

/** `{% load_yaml as x %}...{% endload %}`. Salt makes the body a macro, and so it has a macro's scope. */
function load(format: string): Tags[string] {
  return (parser, at) => {
    parser.expectName('as');
    const target = parser.parseAssignTarget();
    const name = parser.freeIdentifier();
    const body = parser.parseStatements('endload');
    const macro = variable(name, at, `load_${format}`);
    const text: Expr = { kind: 'Call', at, node: macro, ...NO_ARGUMENTS, start: at, end: macro.end };
    return [
      { kind: 'Macro', at, name, nameAt: at, args: [], defaults: [], body },
      { kind: 'Assign', at, target, node: filtered(text, `load_${format}`) },
    ];
  };
}

/** `{% import_yaml 'f.yaml' as x %}`: the file is rendered as a template first. */
function importAs(format: string): Tags[string] {
  return (parser, at) => {
    const node = { ...parser.parseImport(at), via: `import_${format}` };
    const target = variable(node.target, node.targetAt, node.target);
    const text = variable(node.target, at, node.via);
    return [node, { kind: 'Assign', at, target, node: filtered(text, `load_${format}`) }];
  };
}

/** `{% profile as 'label' %}` only logs a time in Salt, and opens no scope. */
function profile(parser: TagParser, at: number): Unclosed<Stmt>[] {
  parser.expectName('as');
  return [{ kind: 'ExprStmt', at, node: parser.parseExpression() }, ...parser.parseStatements('endprofile')];
}

/** The tags of Salt's SerializerExtension. */
export const SALT_TAGS: Tags = {
  load_yaml: load('yaml'),
  load_json: load('json'),
  load_text: load('text'),
  import_yaml: importAs('yaml'),
  import_json: importAs('json'),
  import_text: importAs('text'),
  profile,
};
