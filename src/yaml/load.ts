/**
 * YAML as Salt reads it, with libyaml and PyYAML's version 1.1 types.
 *
 *   quick.ts      reads the common kind of document alone, with layout.ts for its places; all others take the three steps below
 *   lift.ts       checks the tokens as libyaml does, and respells what js-yaml would read otherwise
 *   compose.ts    js-yaml's events become nodes; aliases and nesting are limited here
 *   construct.ts  nodes become values, by Salt's rules for keys, merges and numbers
 *   yamlex.ts     the same by the rules of yamlex, with aggregate.ts for its repeated keys
 */
import { say } from '../base/message.js';
import type { Value } from '../semantics/values/object.js';
import { compose } from './compose.js';
import { construct, type LoadOptions, type Observer } from './construct.js';
import { yamlFault } from './fault.js';
import { Layout } from './layout.js';
import { loadQuickly } from './quick.js';
import { constructYamlex } from './yamlex.js';

export type { LoadOptions, Observer } from './construct.js';

const UNPRINTABLE = /[^\t\n\r\x20-\x7e\x85\xa0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

/**
 * `salt.utils.yaml.safe_load`. A document that Salt rejects is a Fault `yaml` with an `offset`; its detail
 * quotes nothing of the text but a repeated key.
 */
export function loadYaml(text: string, options: LoadOptions = {}): Value {
  const { observer, stock, ordered = false } = options;
  const layout = observer && new Layout();
  const quick = loadQuickly(text, ordered, undefined, layout, stock);
  if (quick === undefined) return loadFully(text, options);
  if (observer) layout?.tell(observer);
  return quick;
}

/** `loadYaml` without its short cut. */
export function loadFully(text: string, options: LoadOptions = {}): Value {
  const root = compose(normalize(text));
  return root ? construct(root, options) : null;
}

/** `salt.serializers.yamlex.deserialize`. It fails as `loadYaml` does. */
export function loadYamlex(text: string, observer?: Observer): Value {
  const root = compose(normalize(text));
  return root ? constructYamlex(root, observer) : null;
}

/** Keeps every offset. A leading byte order mark reads as an empty line. */
function normalize(text: string): string {
  const at = text.search(UNPRINTABLE);
  if (at >= 0) throw yamlFault(say`control characters are not allowed: escape them in double quotes`, at);
  return text.replace(/^\ufeff|\r(?!\n)|\x85/g, '\n');
}
