/** HCL's types. Two types are the same when their `key`s are. */
import { checkSize, spend } from '../../base/limits.js';

export type CollectionKind = 'list' | 'set' | 'map';

export type Type = { readonly key: string } & (
  | { readonly kind: 'string' | 'number' | 'bool' | 'dynamic' }
  | { readonly kind: CollectionKind; readonly element: Type }
  /** An object's `names` are sorted, and a tuple has none. */
  | {
      readonly kind: 'tuple' | 'object';
      readonly members: readonly Type[];
      readonly names: readonly string[];
    }
);

export const STRING: Type = { kind: 'string', key: 's' };
export const NUMBER: Type = { kind: 'number', key: 'n' };
export const BOOL: Type = { kind: 'bool', key: 'b' };
/** The type of a bare `null`, and of an unknown value that could be anything. As a target, it takes any value. */
export const DYNAMIC: Type = { kind: 'dynamic', key: '?' };

export function collectionType(kind: CollectionKind, element: Type): Type {
  return { kind, element, key: `${kind}(${element.key})` };
}

export function structureType(
  kind: 'tuple' | 'object',
  members: readonly Type[],
  names: readonly string[] = [],
): Type {
  const size = members.reduce((sum, { key }) => sum + key.length, 0);
  checkSize(size);
  spend(members.length + (size >> 4));
  return { kind, members, names, key: `${kind}${JSON.stringify(names)}(${members.map(({ key }) => key)})` };
}

/** Whether both are tuples of one length, or objects with the same attributes. */
export function sameShape(a: Type, b: Type): boolean {
  if (a.kind !== b.kind || !('members' in a && 'members' in b)) return false;
  return a.members.length === b.members.length && a.names.every((name, at) => name === b.names[at]);
}

/** The types inside: one for a collection, each member's for a tuple or object. */
export function innerTypes(type: Type): readonly Type[] {
  return 'element' in type ? [type.element] : 'members' in type ? type.members : [];
}

/** For a message: "a list of strings". */
export function describeType(type: Type): string {
  if (type.kind === 'dynamic') return 'null';
  if ('element' in type && type.element !== DYNAMIC) return `a ${type.kind} of ${type.element.kind}s`;
  return type.kind === 'object' ? 'an object' : `a ${type.kind}`;
}
