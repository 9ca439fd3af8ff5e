/** The tree's own Python, as the rest of the Salt layer sees it. custom/ has it, and is loaded only where it is on. */

import { type Message, say } from '../../base/message.js';
import type { Builtin } from '../../semantics/values/builtin.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Unknown } from '../../semantics/values/types.js';
import type { ExtPillar } from '../files/site.js';
import type { BuiltinKind } from '../files/tree-additions.js';
import type { RenderContext } from './render-context.js';
import type { Renderer } from './renderer.js';

export const HOW_TO_RUN_PYTHON = say`to run the tree's own Python, pass --python, or set saltern.python in a config that --config names`;

export interface AddedBuiltin {
  readonly kind: BuiltinKind;
  readonly name: string;
  readonly path: string;
}

export interface TreePython {
  /** Python may be called during `work`. All that it has changed is gone afterwards. */
  during<T>(work: () => T): T;
  /**
   * The tree's execution function. A message says why the minion has none of that name, whatever the tree's files
   * or Salt's tables suggest. Nothing leaves the name to Salt.
   */
  function(context: RenderContext, name: string): Builtin<RenderContext> | Message | undefined;
  /** Calls a filter, a test or a global that the file `path` registers. */
  builtin(context: RenderContext, added: AddedBuiltin, args: Value[], kwargs: Dict): Value;
  /** `py`, or one of the tree's `_renderers`. */
  renderer(context: RenderContext, name: string): Renderer | undefined;
  /** Whether there are any `_renderers`, which may also replace Salt's own. */
  hasRenderers(context: RenderContext): boolean;
  /** What the tree's `_pillar` module gives, or an unknown value. Nothing if there is none of that name. */
  extPillar(context: RenderContext, entry: ExtPillar, soFar: Dict): Dict | undefined;
  /** What the tree's `_tops` module gives, or an unknown value. Nothing if there is none of that name. */
  top(context: RenderContext, name: string): Dict | Unknown | undefined;
}

// A Site is in the layer above, which cannot name a RenderContext.
declare module '../files/site.js' {
  interface Site {
    /** Absent while `saltern.python` is off. */
    readonly python?: TreePython;
  }
}
