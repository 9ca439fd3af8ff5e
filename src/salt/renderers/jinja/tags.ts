import type { Body, Expr, TagParser, Tags } from '../../../jinja/syntax/nodes.js';

const NO_ARGUMENTS = { args: [], kwargs: [], dynArgs: null, dynKwargs: null };

function filtered(node: Expr, name: string): Expr {
  return { kind: 'Filter', at: node.at, node, name, ...NO_ARGUMENTS };
}

/** `{% load_yaml as x %}...{% endload %}`. Salt makes the body a macro, and so it has a macro's scope. */
function load(format: string): Tags[string] {
  return (parser, at) => {
    parser.expectName('as');
    const target = parser.parseAssignTarget();
    const name = parser.freeIdentifier();
    const body = parser.parseStatements('endload');
    const text: Expr = { kind: 'Call', at, node: { kind: 'Name', at, name }, ...NO_ARGUMENTS };
    return [
      { kind: 'Macro', at, name, args: [], defaults: [], body },
      { kind: 'Assign', at, target, node: filtered(text, `load_${format}`) },
    ];
  };
}

/** `{% import_yaml 'f.yaml' as x %}`: the file is rendered as a template first. */
function importAs(format: string): Tags[string] {
  return (parser, at) => {
    const node = { ...parser.parseImport(at), via: `import_${format}` };
    const target = { kind: 'Name', at, name: node.target } as const;
    return [node, { kind: 'Assign', at, target, node: filtered(target, `load_${format}`) }];
  };
}

/** `{% profile as 'label' %}` only logs a time in Salt, and opens no scope. */
function profile(parser: TagParser, at: number): Body {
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
