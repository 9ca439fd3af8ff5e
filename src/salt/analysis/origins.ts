import { spend } from '../../base/limits.js';
import { amended, type Origin } from '../../base/origin.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { placeFields } from '../context/places.js';

/** The `origins` of a reply: for each key at any depth, what set it and what that replaced. */
export function originsOf(dict: Dict, inherited?: Origin, prefix = '', origins = new Dict()): Dict {
  spend(dict.size);
  dict.each((value, key) => {
    const path = prefix + str(key);
    const origin = dict.originOf(key) ?? inherited;
    if (origin) origins.set(path, withHistory(origin));
    if (value instanceof Dict)
      originsOf(value, origin && amended(origin, { overrode: undefined }), `${path}:`, origins);
  });
  return origins;
}

function withHistory(origin: Origin): Dict {
  const overrode: Value[] = [];
  for (let older = origin.overrode; older; older = older.overrode) overrode.push(describe(older));
  return overrode.length > 0 ? describe(origin).set('overrode', overrode) : describe(origin);
}

function describe({ source, place, key }: Origin): Dict {
  return Dict.of({ source, ...placeFields(place), key });
}
