/** The file module's work on names alone. */

import { unsupported } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { requireText } from '../../jinja/arguments.js';
import { basename, dirname, join, normpath } from '../../semantics/library/posixpath.js';
import { add } from '../../semantics/operations/arithmetic.js';
import { latin1Bytes } from '../../semantics/text/codec.js';
import { type Builtin, type Builtins, builtin } from '../../semantics/values/builtin.js';
import type { Value } from '../../semantics/values/object.js';
import { Bytes, Markup } from '../../semantics/values/types.js';
import type { Minion } from '../context/minion.js';

function onPath(change: (path: string) => string, keepsMarkup: boolean): Builtin<Minion> {
  return builtin('path', (_, path) => {
    if (path instanceof Bytes) return latin1Bytes(change(path.data.toString('latin1')));
    const changed = change(requireText(path, say`the path`));
    return keepsMarkup && path instanceof Markup ? new Markup(changed) : changed;
  });
}

/** `os.path.join` uses `+`, which escapes the text that it adds to Markup. */
function joinTwo(path: Value, part: Value): Value {
  if (path instanceof Bytes && part instanceof Bytes)
    throw unsupported(say`file.join of bytes is not supported`);
  const [head, tail] = [
    requireText(path, say`a part of the path`),
    requireText(part, say`a part of the path`),
  ];
  if (tail.startsWith('/')) return part;
  return add(path, add(join(head, '').slice(head.length), part));
}

export const FILE_FUNCTIONS: Builtins<Minion> = {
  'file.basename': onPath(basename, true),
  'file.dirname': onPath(dirname, true),
  'file.normpath': onPath(normpath, false),
  'file.join': builtin('first, /, *args', (_, first, parts: Value[]) => {
    if (parts.length === 0) requireText(first, say`the path`);
    return parts.reduce(joinTwo, first);
  }),
};
