import { Fault } from '../base/fault.js';
import { nearMatches } from '../base/near.js';
import type { Schema } from '../salt/operations/schema.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import { Float } from '../semantics/values/types.js';

type Kind = NonNullable<Schema['type']>;

/** The schema of a request, or of settings. */
export interface Shape extends Schema {
  readonly items?: Shape;
  readonly properties?: Readonly<Record<string, Shape>>;
  readonly additionalProperties?: boolean | Shape;
  /** Not JSON Schema's. The mapping holds secrets, which a slip can turn into keys. */
  readonly hasSecrets?: boolean;
}

const KIND_NAMES: Record<Kind, string> = {
  object: 'a mapping',
  array: 'a list',
  string: 'a string',
  integer: 'an integer',
  number: 'a number',
  boolean: 'true or false',
  null: 'null',
};

/**
 * Fails with `bad_request` unless `value` fits. It reads our own values, so that a body is parsed once, and it
 * never enters a mapping of free form, such as a pillar. Messages name fields and never quote values.
 */
export function checkShape(shape: Shape, value: Value, where = ''): void {
  const choices = shape.anyOf ?? [shape];
  const chosen = choices.find(({ type }) => type === undefined || isKind(value, type));
  if (!chosen)
    throw misfit(where, `must be ${choices.map(({ type }) => KIND_NAMES[type as Kind]).join(' or ')}`);
  if (typeof value === 'string') checkText(chosen, value, where);
  else if (value instanceof Dict) checkFields(chosen, value, where);
  else if (Array.isArray(value)) checkItems(chosen, value, where);
  else if (isKind(value, 'number'))
    checkRange(chosen, Number(value instanceof Float ? value.value : value), where);
}

function isKind(value: Value, kind: Kind): boolean {
  switch (kind) {
    case 'object':
      return value instanceof Dict;
    case 'array':
      return Array.isArray(value);
    case 'integer':
      return typeof value === 'number' || typeof value === 'bigint';
    case 'number':
      return value instanceof Float || isKind(value, 'integer');
    case 'null':
      return value === null;
    case 'string':
      return typeof value === 'string';
    case 'boolean':
      return typeof value === 'boolean';
  }
}

function checkText(shape: Shape, text: string, where: string): void {
  const { minLength = 0, maxLength = Infinity } = shape;
  if (text.length < minLength) {
    throw misfit(where, minLength === 1 ? 'must not be empty' : `must have at least ${minLength} characters`);
  }
  if (text.length > maxLength) throw misfit(where, `must have at most ${maxLength} characters`);
  if (shape.enum && !shape.enum.includes(text)) {
    throw misfit(where, `must be one of ${shape.enum.join(', ')}`, nearMatches(text, shape.enum));
  }
  if (shape.pattern && !new RegExp(shape.pattern).test(text)) throw misfit(where, `must be ${shape.title}`);
}

function checkRange({ minimum, maximum }: Shape, number: number, where: string): void {
  if (minimum !== undefined && !(number >= minimum)) throw misfit(where, `must be at least ${minimum}`);
  if (maximum !== undefined && !(number <= maximum)) throw misfit(where, `must be at most ${maximum}`);
}

function checkItems({ items, maxItems = Infinity }: Shape, list: Value[], where: string): void {
  if (list.length > maxItems) throw misfit(where, `must have at most ${maxItems} items`);
  if (items) for (const [index, item] of list.entries()) checkShape(items, item, `${where}[${index}]`);
}

function checkFields(shape: Shape, dict: Dict, where: string): void {
  const { properties = {}, additionalProperties: others = true } = shape;
  if (others === true && Object.keys(properties).length === 0) return;
  const inside = (name: string): string => (where ? `${where}.` : '') + name.slice(0, 200);
  dict.each((value, name) => {
    if (typeof name !== 'string') {
      if (others !== true) throw misfit(where, 'must have only strings as keys');
      return;
    }
    const field = Object.hasOwn(properties, name) ? properties[name] : others;
    if (field === false && shape.hasSecrets) throw unknownBesideSecrets(name, Object.keys(properties), where);
    if (field === false) throw unknownField(inside(name), nearMatches(name, Object.keys(properties)));
    if (field !== true) checkShape(field, value, inside(name));
  });
  const missing = shape.required?.find((name) => !dict.has(name));
  if (missing) throw misfit(inside(missing), 'is required');
}

function unknownField(name: string, suggestions: string[]): Fault {
  return new Fault('bad_request', `unknown field "${name}"`, { suggestions });
}

/** In `{token:SECRET}` the key holds the secret. So only a first word is shown, and only one that is no token. */
function unknownBesideSecrets(name: string, known: string[], where: string): Fault {
  const [word] = name.split(/[:=\s]/);
  if (known.includes(word)) return misfit(`${where}.${word}`, 'must be followed by a colon and a space');
  const near = nearMatches(word, known);
  if (near.length > 0 || /^[a-z_]{1,15}$/.test(word)) return unknownField(`${where}.${word}`, near);
  return misfit(where, `has an unknown field (known: ${known.join(', ')})`);
}

function misfit(where: string, what: string, suggestions: string[] = []): Fault {
  return new Fault('bad_request', `${where ? `"${where}"` : 'the top level'} ${what}`, { suggestions });
}
