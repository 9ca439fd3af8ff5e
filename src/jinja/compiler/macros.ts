import { say } from '../../base/message.js';
import type { MacroSignature } from '../runtime/macro.js';
import { syntaxError } from '../syntax/literals.js';
import type { CallBlock, Expr, Macro } from '../syntax/nodes.js';
import { Expressions } from './expressions.js';
import { compileBody } from './statements.js';
import { readsUndeclared } from './walk.js';
import type { Scope, Writer } from './writer.js';

/** The expression that makes a Macro, for a `macro` tag or for the body of a `call` block. */
export function compileMacro(writer: Writer, outer: Scope, node: Macro | CallBlock): string {
  const signature = signatureOf(node);
  const special = [
    signature.caller && !signature.arguments.includes('caller') ? ['caller'] : [],
    signature.catchKwargs ? ['kwargs'] : [],
    signature.catchVarargs ? ['varargs'] : [],
  ].flat();
  const firstDefault = node.args.length - node.defaults.length;
  // The author never wrote a call to a macro that an extension made, so errors leave it out of their chain.
  const written = node.kind === 'CallBlock' || /^\p{ID_Continue}+$/u.test(node.name);
  const { arms } = writer;
  const arm = written
    ? arms.add({ kind: 'macro', head: headOf(node), body: node.body, at: node.end })
    : undefined;

  const body = writer.framedBody((buffer) => {
    const scope = writer.inner(outer, { buffer, stream: undefined, inLoop: false, mutedByExtends: false });
    const ids = [...signature.arguments, ...special].map((name) => scope.symbols.declare(name).id);
    scope.symbols.analyze([...node.defaults, ...node.body]);
    const expressions = new Expressions(writer, scope);
    const defaults = node.args.map(({ name }, i) => {
      const value =
        i < firstDefault
          ? `e.undefined(${writer.constant(`parameter '${name}' was not provided`)})`
          : expressions.value(node.defaults[i - firstDefault]);
      return `if(${ids[i]}===undefined)${ids[i]}=${value};`;
    });
    const received = ids.map((id, i) => `${id}=args[${i}];`).join('');
    const start = `f.at=${writer.site(node)};${received}${writer.enter(scope)}${defaults.join('')}`;
    const write = (): string => compileBody(writer, scope, node.body);
    return `${start}${arm === undefined ? write() : arms.inside(arm, write)}`;
  }, written);
  const macro = `new Macro(e,${writer.constant(signature)},function(args)${body})`;
  return arm === undefined ? macro : arms.macro(arm, macro);
}

function headOf(node: Macro | CallBlock): Expr {
  if (node.kind === 'CallBlock') return node.call;
  const { name, nameAt: at } = node;
  return { kind: 'Name', at, name, start: at, end: at + name.length };
}

export function signatureOf(node: Macro | CallBlock): MacroSignature {
  const names = node.args.map(({ name }) => name);
  const repeated = node.args.find(({ name }, i) => names.indexOf(name) < i);
  if (repeated) throw syntaxError(say`the parameter '${repeated.name}' is repeated`, repeated.at);
  const caller = readsUndeclared(node.body, 'caller');
  const callerIndex = names.indexOf('caller');
  if (caller && callerIndex >= 0 && callerIndex < names.length - node.defaults.length) {
    throw syntaxError(say`the special parameter 'caller' must be left out or have a default`, node.at);
  }
  const catches = (name: string): boolean => !names.includes(name) && readsUndeclared(node.body, name);
  return {
    name: node.kind === 'Macro' ? node.name : null,
    arguments: names,
    caller,
    catchKwargs: catches('kwargs'),
    catchVarargs: catches('varargs'),
  };
}
