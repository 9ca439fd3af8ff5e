/** What a diff and an upgrade give. Minions are grouped by their JSON texts, so the reply is first a text too. */
import type { DiffReply, UpgradeReply } from '../../client/generated/types.js';
import { encodeReply, loadJson } from '../../semantics/json/index.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { toPlain } from '../../semantics/values/plain.js';

export type {
  Change,
  DiffReply,
  Effect,
  FileAccount,
  Problem,
  UpgradeReply,
} from '../../client/generated/types.js';

export type PreviewReply = DiffReply | UpgradeReply;

/** An argument's `from` and `to` stay JSON text, since plain data would lose `1.0`, huge ints and the order of keys. */
export function readReply<Reply extends PreviewReply>(json: string): Reply {
  return plain(loadJson(json)) as Reply;
}

function plain(value: Value): unknown {
  if (Array.isArray(value)) return value.map(plain);
  if (!(value instanceof Dict)) return toPlain(value);
  return Object.fromEntries(
    value
      .entries()
      .map(([key, item]) => [key, key === 'from' || key === 'to' ? encodeReply(item) : plain(item)]),
  );
}
