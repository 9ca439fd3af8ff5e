import { say } from '../../base/message.js';
import { syntaxError } from '../syntax/literals.js';
import type { Expr, For } from '../syntax/nodes.js';
import { Expressions } from './expressions.js';
import { wholeSite } from './sites.js';
import { compileBody, compileStore, declareTarget } from './statements.js';
import { findAll, readsUndeclared, targetNodes } from './walk.js';
import type { Scope, Writer } from './writer.js';

export function compileFor(writer: Writer, scope: Scope, node: For): string {
  const assigned = (['For', 'Assign', 'AssignBlock'] as const)
    .flatMap((kind) => findAll([node], kind))
    .flatMap(({ target }) => targetNodes(target))
    .find((part) => part.kind === 'Store' && part.name === 'loop');
  if (assigned) throw syntaxError(say`the special variable 'loop' cannot be assigned in a loop`, assigned.at);
  const source = new Expressions(writer, scope).value(node.iter);
  if (!node.recursive) return compileRounds(writer, scope, node, source, '');

  const recurse = writer.temporary();
  const body = writer.framedBody((buffer) => {
    const inside = { ...scope, buffer, stream: undefined, inLoop: false };
    return `f.at=${writer.site(node)};${compileRounds(writer, inside, node, 'source', `,${recurse},depth`)}`;
  }, false);
  const start = writer.write(scope.buffer, node, 'asText', `${recurse}(${source},0)`);
  return `${recurse}=function(source,depth)${body};${start}`;
}

function compileRounds(writer: Writer, outer: Scope, node: For, source: string, recursion: string): string {
  const scope = writer.inner(outer, { inLoop: true });
  const needsLoop =
    node.recursive ||
    readsUndeclared(node.body, 'loop') ||
    findAll([node], 'Block').some((block) => block.scoped);
  const loop = needsLoop ? scope.symbols.declare('loop').id : undefined;
  declareTarget(scope, node.target);
  scope.symbols.analyze(node.body);

  let items = writer.traced ? `T.looped(${writer.site(wholeSite(node.iter))},${source})` : source;
  if (node.test) items = `new PyIterator(${compileFilter(writer, outer, node, node.test)}(${items}))`;
  const { arms } = writer;
  const arm = arms.add({ kind: 'loop', head: node.iter, body: node.body, at: node.iter.end });
  items = arms.rounds(arm, items);
  const item = writer.temporary();
  const head = loop
    ? `for(${loop}=new LoopContext(e,${items}${recursion});(${item}=${loop}.advance())!==undefined;)`
    : `for(${item} of iterate(${items}))`;
  const start = `f.at=${writer.site(node)};round(${scope.buffer}.length);${compileStore(writer, scope, node.target, item)}`;
  const body = `${start}${writer.enter(scope)}${arms.inside(arm, () => compileBody(writer, scope, node.body))}`;
  if (node.orElse.length === 0) return `${head}{${body}}${writer.leave(scope)}`;

  // As in Jinja, only a round that reaches its end counts, so a `break` in the first one runs the `else`.
  const ran = writer.temporary();
  const otherwise = writer.inner(outer);
  otherwise.symbols.analyze(node.orElse);
  const elseArm = arms.add({ kind: 'else', body: node.orElse, previous: arm, at: node.end });
  const orElse = arms.inside(
    elseArm,
    () =>
      `${writer.enter(otherwise)}${compileBody(writer, otherwise, node.orElse)}${writer.leave(otherwise)}`,
  );
  return `${ran}=false;${head}{${body}${ran}=true;}${writer.leave(scope)}if(!${ran}){${orElse}}`;
}

/** A generator function, so that each item is tested only when the loop asks for it. */
function compileFilter(writer: Writer, outer: Scope, node: For, test: Expr): string {
  const body = writer.functionBody(() => {
    const scope = writer.inner(outer);
    declareTarget(scope, node.target);
    scope.symbols.analyze([test]);
    const expressions = new Expressions(writer, scope);
    const store = compileStore(writer, scope, node.target, 'item');
    // The item is packed again from its names, since unpacking may have used it up.
    const kept = `if(${expressions.condition(test)})yield ${expressions.value(node.target as Expr)};`;
    return `${writer.enter(scope)}for(var item of iterate(items)){round(0);${store}${kept}}`;
  });
  return `(function*(items)${body})`;
}
