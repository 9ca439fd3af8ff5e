import { BOOL, collectionType, DYNAMIC, NUMBER, STRING, type Type } from '../values/types.js';
import type { HclValue } from '../values/value.js';
import { type Functions, fixed, type HclFunction, typed } from './define.js';

/** The call itself converts an argument to its parameter's type. */
function to(type: Type): HclFunction {
  return fixed([{ ...typed<HclValue>(type), nullable: true, unknown: true }], type, (value) => value);
}

export const conversionFunctions: Functions = {
  tobool: to(BOOL),
  tolist: to(collectionType('list', DYNAMIC)),
  tomap: to(collectionType('map', DYNAMIC)),
  tonumber: to(NUMBER),
  toset: to(collectionType('set', DYNAMIC)),
  tostring: to(STRING),
  // These three decide what a plan shows or keeps, and leave the value as it is.
  ephemeralasnull: to(DYNAMIC),
  nonsensitive: to(DYNAMIC),
  sensitive: to(DYNAMIC),
};
