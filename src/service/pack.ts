/** Values between processes, as typed JSON. Plain JSON would lose what YAML can hold, such as keys that are not strings. */
import { encodeReply, loadJson, withoutTags, withTags } from '../semantics/json/index.js';
import type { Value } from '../semantics/values/object.js';

export type Packed = string;

/** Every tag starts so, and most texts have none. */
const TAG = '"!';

export function pack(value: Value): Packed {
  return encodeReply(withTags(value, { aliases: true }));
}

/** As `pack`, for a value that is at hand as plain JSON. */
export function packJson(json: string): Packed {
  return json.includes(TAG) ? pack(loadJson(json)) : json;
}

/** A fresh copy of what was packed. */
export function unpack(packed: Packed): Value {
  const value = loadJson(packed);
  return packed.includes(TAG) ? withoutTags(value) : value;
}
