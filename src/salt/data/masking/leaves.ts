import { isUtf8 } from 'node:buffer';
import { spend } from '../../../base/limits.js';
import { Namespace } from '../../../jinja/globals.js';
import { TemplateModule } from '../../../jinja/runtime/module.js';
import { toList } from '../../../semantics/operations/iterate.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { PyObject, type Value } from '../../../semantics/values/object.js';
import { SetLike } from '../../../semantics/values/set.js';
import { Bytes, Float, itemsOf, textOf, Unknown } from '../../../semantics/values/types.js';
import { DictValues } from '../../../semantics/values/views.js';

/** The text by which a string, a number, bytes or an import are known. Booleans and None have none, as they are never hidden. */
export function leafText(value: Value): string | undefined {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'bigint' || value instanceof Float) return str(value);
  if (value instanceof Bytes) return isUtf8(value.data) ? value.data.toString() : str(value);
  return value instanceof TemplateModule ? value.text : textOf(value);
}

/** What a container holds, a dict's keys included. Nothing for any other value. */
export function partsOf(value: Value): readonly Value[] | undefined {
  if (value instanceof Dict) return value.pairsForReading().filter((slot) => slot !== undefined);
  if (value instanceof Namespace) return [value.attributes];
  return value instanceof SetLike || value instanceof DictValues ? toList(value) : itemsOf(value);
}

/**
 * The texts of all leaves of `values`. An object that we cannot look into, such as a date or a generator,
 * stands for the values that `opaque` gives.
 */
export function leavesOf(
  values: readonly Value[],
  opaque: (object: PyObject) => readonly Value[] | undefined = () => undefined,
): Set<string> {
  const texts = new Set<string>();
  const seen = new Set<Value>();
  const visit = (value: Value): void => {
    const text = leafText(value);
    if (text !== undefined) texts.add(text);
    if (text !== undefined || typeof value !== 'object' || value === null) return;
    if (value instanceof Unknown || seen.has(value)) return;
    seen.add(value);
    spend(1);
    for (const part of partsOf(value) ?? (value instanceof PyObject ? opaque(value) : undefined) ?? [])
      visit(part);
  };
  values.forEach(visit);
  return texts;
}
