/**
 * A template often only tests its host's name, as in `grains.id in hosts`. The code for such a test lets the
 * Environment put in another name that gives the same answer, so that a cache need not tell all hosts apart. Where a
 * template only prints the name, the Environment may likewise note that place.
 */
import type { NameTest } from '../runtime/environment.js';
import type { Dialect } from '../runtime/template.js';
import type { Body, Call, Expr, Name } from '../syntax/nodes.js';
import type { AnyNode, Finder } from './walk.js';
import type { Scope, Writer } from './writer.js';

/** A read such as `grains['id']`, as the code for the two arguments `holder, key`. Nothing for any other expression. */
export function hostNameIn(writer: Writer, scope: Scope, node: Expr): string | undefined {
  const [holder, key] = hostEntryIn(writer.dialect, node) ?? [];
  return holder && `${writer.variable(scope, holder.name, holder.at).id},${writer.constant(key)}`;
}

function hostEntryIn(dialect: Dialect, node: Expr): [holder: Name, key: string] | undefined {
  const [holder, key] = entryIn(node) ?? [];
  const fits = holder?.kind === 'Name' && key !== undefined && dialect.isHostName?.(holder.name, key);
  return fits ? [holder, key] : undefined;
}

function entryIn(node: Expr): [holder: Expr, key: string | undefined] | undefined {
  if (node.kind === 'Getattr') return [node.node, node.attr];
  if (node.kind === 'Getitem') return [node.node, constantText(node.arg)];
  if (node.kind !== 'Call' || node.node.kind !== 'Getattr' || methodOf(node) !== 'get') return undefined;
  const isSimple = [1, 2].includes(node.args.length) && node.args.every(({ kind }) => kind === 'Const');
  return isSimple ? [node.node.node, constantText(node.args[0])] : undefined;
}

/** The parts of a call such as `grains.get('site', default)`. */
export function getWithDefault(node: Expr): [holder: Name, key: Expr, fallback: Expr] | undefined {
  if (node.kind !== 'Call' || node.node.kind !== 'Getattr' || methodOf(node) !== 'get') return undefined;
  const [holder, [key, fallback]] = [node.node.node, node.args];
  return holder.kind === 'Name' && node.args.length === 2 && key.kind === 'Const'
    ? [holder, key, fallback]
    : undefined;
}

function constantText(node: Expr): string | undefined {
  return node.kind === 'Const' && typeof node.value === 'string' ? node.value : undefined;
}

/** The method that `call` calls, if all its arguments are plain positional ones. */
export function methodOf({ node, kwargs, dynArgs, dynKwargs }: Call): string | undefined {
  return node.kind === 'Getattr' && kwargs.length === 0 && !dynArgs && !dynKwargs ? node.attr : undefined;
}

/**
 * The code for the host's name and for the operand of its `test`, in the order in which they are worked out.
 * `entry` is from `hostNameIn`, and `name` is the usual code for that expression.
 */
export function testOfName(
  writer: Writer,
  test: NameTest,
  { entry, name, operand, nameFirst }: { entry: string; name: string; operand: string; nameFirst: boolean },
): [first: string, second: string] {
  const [peeked, read, other] = [writer.temporary(), writer.temporary(), writer.temporary()];
  const start = `${peeked}=e.peekName(${entry}),${read}=${peeked}??${name}`;
  const end = `${peeked}===undefined?${read}:e.alikeName(${entry},${peeked},${writer.constant(test)},${other})`;
  return nameFirst
    ? [`(${start},${other}=${operand},${end})`, other]
    : [`(${other}=${operand})`, `(${start},${end})`];
}

/** Whether `node` is the host's name, or a `get` that falls back to it. */
function mayBeHostName(dialect: Dialect, node: Expr): boolean {
  const fallback = getWithDefault(node)?.[2];
  return hostEntryIn(dialect, node) !== undefined || (!!fallback && mayBeHostName(dialect, fallback));
}

/** The variables that may be set to the host's name, and that nothing reads but a print into the template's own output. */
export function printedVariables(dialect: Dialect, body: Body, find: Finder): Set<string> {
  const names = new Set<string>();
  for (const { target, node } of find('Assign'))
    if (target.kind === 'Name' && mayBeHostName(dialect, node)) names.add(target.name);
  if (names.size === 0) return names;
  const inPlace = new Set(runningInPlace(body));
  // Other templates see the variables that are set by the time they are loaded.
  const loads = [...find('Include'), ...find('Import'), ...find('FromImport')];
  if (find('Extends').length > 0 || !loads.every((load) => inPlace.has(load))) return new Set();
  const lastLoad = loads.reduce((last, { start }) => Math.max(last, start), -1);
  for (const { name, start } of find('Store')) if (start < lastLoad) names.delete(name);
  for (const read of find('Name')) if (!inPlace.has(read)) names.delete(read.name);
  return names;
}

/** The statements and printed expressions that run where they stand, and write to the template's own output. */
function runningInPlace(body: Body): AnyNode[] {
  return body.flatMap((node): readonly AnyNode[] => {
    if (node.kind === 'Output') return node.nodes;
    if (node.kind === 'If') return runningInPlace([...node.body, ...node.elif, ...node.orElse]);
    return node.kind === 'For' && !node.recursive ? runningInPlace([...node.body, ...node.orElse]) : [node];
  });
}
