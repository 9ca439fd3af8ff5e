/** Salt's `xml` filter: SerializerExtension.format_xml builds a tree, and minidom prints it. */

import { unsupported } from '../../../../base/fault.js';
import { checkSize, spend } from '../../../../base/limits.js';
import { say } from '../../../../base/message.js';
import { checkDepth } from '../../../../semantics/json/dump.js';
import { toList } from '../../../../semantics/operations/iterate.js';
import { str } from '../../../../semantics/operations/print.js';
import { getItem } from '../../../../semantics/operations/subscript.js';
import { Dict } from '../../../../semantics/values/dict.js';
import { pyError, valueError } from '../../../../semantics/values/exceptions.js';
import { escapeXml } from '../../../../semantics/values/markup.js';
import type { Value } from '../../../../semantics/values/object.js';
import { itemsOf, numberOf, Tuple, textOf, Unknown } from '../../../../semantics/values/types.js';

interface Element {
  readonly tag: Value;
  text: string;
  attributes: [name: Value, text: string][];
  readonly children: Element[];
}

const NAME = /^(?:([A-Za-z_][\w.-]*):)?[A-Za-z_][\w.-]*$/;
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

/** The last key of `value` is the root. A dict's scalars become attributes, and a list repeats its element. */
export function formatXml(value: Value): string {
  const root = build(entriesOf(value), undefined, 0);
  if (!root) throw pyError('AttributeError', say`xml needs a dict whose key names the root element`);
  return `<?xml version="1.0" ?>\n${print(root, '', ['xml'])}`;
}

function isContainer(value: Value | undefined): boolean {
  return value instanceof Dict || Array.isArray(value);
}

/** Salt takes a list that starts with a string for a list of pairs, so it fails on strings of one letter. */
function entriesOf(value: Value): readonly Value[] {
  if (value instanceof Dict) return value.entries().map((entry) => new Tuple(entry));
  const items = itemsOf(value);
  if (!items) throw pyError('TemplateRuntimeError', say`Value is not a dict or list. Cannot render as XML`);
  if (items.length === 0) throw pyError('IndexError', say`xml cannot render an empty list`);
  return textOf(items[0]) === undefined ? [] : items;
}

function holdsContainer(entry: Value): boolean {
  const second = getItem(entry, 1);
  if (second === undefined)
    throw pyError('LookupError', say`after a string, xml needs list items of two or more characters`);
  return isContainer(second);
}

function build(entries: readonly Value[], parent: Element | undefined, depth: number): Element | undefined {
  checkDepth(depth);
  spend(entries.length);
  let element: Element | undefined;
  for (const entry of entries) {
    const pair = toList(entry);
    if (pair.length !== 2) throw valueError(say`xml needs pairs of a name and its content`);
    const [tag, content] = pair;
    if (Array.isArray(content)) for (const item of content) build([[tag, item]], parent, depth + 1);
    else {
      element = { tag, text: '', attributes: [], children: [] };
      parent?.children.push(element);
      if (textOf(content) !== undefined || numberOf(content) !== undefined || content instanceof Unknown) {
        element.text = str(content);
        continue;
      }
      const members = content instanceof Dict ? content.entries() : [];
      element.attributes = members
        .filter(([, item]) => !isContainer(item))
        .map(([name, item]) => [name, str(item)]);
    }
    for (const inner of entriesOf(content).filter(holdsContainer)) build([inner], element, depth + 1);
  }
  return element;
}

function print(
  { tag, text, attributes, children }: Element,
  margin: string,
  outerPrefixes: readonly string[],
): string {
  // minidom lists the declarations of namespaces first.
  const declarations = attributes.filter(([name]) => /^xmlns(:|$)/.test(textOf(name) ?? ''));
  if (declarations.some(([, uri]) => /^$|\s|^http:\/\/www\.w3\.org\/(XML\/1998|2000\/xmlns)/.test(uri))) {
    throw unsupported(say`an empty, reserved or spaced XML namespace is not supported`);
  }
  const prefixes = [...outerPrefixes, ...declarations.map(([name]) => str(name).slice('xmlns:'.length))];
  const name = checkedName(tag, prefixes);
  const inOrder = [...declarations, ...attributes.filter((attribute) => !declarations.includes(attribute))];
  const written = inOrder.map(
    ([key, value]) => ` ${checkedName(key, [...prefixes, 'xmlns'])}="${escaped(value)}"`,
  );
  const open = `${margin}<${name}${written.join('')}`;
  if (text !== '') return `${open}>${escaped(text.replace(/\r\n?/g, '\n'))}</${name}>\n`;
  if (children.length === 0) return `${open}/>\n`;
  let inner = '';
  for (const child of children) {
    inner += print(child, `${margin} `, prefixes);
    checkSize(inner.length);
  }
  return `${open}>\n${inner}${margin}</${name}>\n`;
}

function checkedName(value: Value, prefixes: readonly string[]): string {
  const name = textOf(value) ?? '';
  const match = NAME.exec(name);
  if (match && (match[1] === undefined || prefixes.includes(match[1]))) return name;
  // Salt pastes names in as they are, so these might yet parse as something.
  if (value === null || /[{<>=]|^\s|\s$/.test(name))
    throw unsupported(say`an XML name that holds markup is not supported`);
  throw pyError('ExpatError', say`a key is not a valid XML name, or its prefix is not declared`);
}

function escaped(text: string): string {
  if (NOT_XML.test(text)) throw pyError('ExpatError', say`XML cannot hold control characters`);
  return escapeXml(text);
}
