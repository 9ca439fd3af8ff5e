/** TOML as `toml.dumps` of Python's package toml 0.10 writes it, which Salt's serializer calls. */

import { unsupported } from '../../base/fault.js';
import { checkSize, spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { isIterable, toList } from '../../semantics/operations/iterate.js';
import { repr } from '../../semantics/operations/print.js';
import { join } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import { pyError } from '../../semantics/values/exceptions.js';
import { typeName, type Value } from '../../semantics/values/object.js';
import { numberOf, textOf, Unknown } from '../../semantics/values/types.js';

interface Table {
  readonly path: string;
  readonly dict: Dict;
}

interface Written extends Table {
  /** Its plain entries, then its arrays of tables. */
  readonly body: string;
  readonly children: Table[];
}

/** Fails as the package does for anything but a dict, and with `unsupported` for what it would garble. */
export function dumpToml(value: Value): string {
  const root = write({ path: '', dict: tableOf(value) });
  let text = root.body;
  for (const { path, body, children } of descendants(root, true)) {
    if (body === '' && children.length > 0) continue;
    text += `${text === '' || text.endsWith('\n\n') ? '' : '\n'}[${path}]\n${body}`;
    checkSize(text.length);
  }
  return text;
}

/** Level by level. Outside arrays, the library takes a dict that it met on an earlier level for a cycle. */
function* descendants(top: Written, refusesRepeats: boolean): Generator<Written> {
  const above = new Set([top.dict]);
  for (let level = top.children; level.length > 0; ) {
    if (refusesRepeats && level.some(({ dict }) => above.has(dict)))
      throw pyError('SerializationError', say`toml cannot write one dict at two depths`);
    for (const { dict } of level) above.add(dict);
    const written = level.map(write);
    yield* written;
    level = written.flatMap(({ children }) => children);
  }
}

function write({ path, dict }: Table): Written {
  spend(dict.size + path.length);
  const entries: string[] = [];
  const arrays: string[] = [];
  const children: Table[] = [];
  dict.each((value, key) => {
    const name = keyOf(key);
    const inner = path === '' ? name : `${path}.${name}`;
    if (value instanceof Dict) children.push({ path: inner, dict: value });
    else if (Array.isArray(value) && value.some((item) => item instanceof Dict))
      for (const item of value) arrays.push(arrayItem({ path: inner, dict: tableOf(item) }));
    else if (value !== null) entries.push(`${name} = ${inline(value)}\n`);
  });
  return { path, dict, children, body: join('', entries.concat(arrays)) };
}

function arrayItem(table: Table): string {
  const item = write(table);
  const parts = [`[[${table.path}]]\n`, item.body.startsWith('[') ? `\n${item.body}` : `${item.body}\n`];
  for (const { path, body } of descendants(item, false)) if (body !== '') parts.push(`[${path}]\n${body}`);
  return join('', parts);
}

function tableOf(value: Value): Dict {
  if (value instanceof Dict) return value;
  if (isIterable(value) && toList(value).length === 0) return new Dict();
  throw pyError('SerializationError', say`toml needs a dict here, not ${term(typeName(value))}`);
}

function keyOf(key: Value): string {
  const name = textOf(key);
  if (name === undefined) throw pyError('SerializationError', say`toml takes only strings as keys`);
  return /^[\w-]+\n?$/.test(name) ? name : quoted(name);
}

function inline(value: Value): string {
  if (typeof value === 'boolean') return String(value);
  if (numberOf(value) !== undefined) return repr(value).replace(/(e[+-])0/, '$1');
  if (typeof value === 'string') return quoted(value);
  if (value === null || value instanceof Unknown) return `"${repr(value)}"`;
  if (!isIterable(value)) throw unsupported(say`a ${term(typeName(value))} in toml is not supported`);
  const items = toList(value).map((item) => ` ${inline(item)},`);
  return `[${join('', items)}]`;
}

/** The library rewrites Python's `repr`, and garbles it around a `\x`. */
function quoted(text: string): string {
  const literal = repr(text);
  if (literal.includes('\\x')) throw unsupported(say`a control character or \\x in toml is not supported`);
  const inner = literal.slice(1, -1);
  return `"${literal.startsWith("'") ? inner.replaceAll("\\'", "'").replaceAll('"', '\\"') : inner}"`;
}
