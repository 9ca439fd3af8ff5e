/** Variables that nothing binds. */
import { didYouMean, say } from '../../../base/message.js';
import { nearMatches } from '../../../base/near.js';
import { siteOf } from '../../../jinja/compiler/sites.js';
import { findAll } from '../../../jinja/compiler/walk.js';
import { repr } from '../../../semantics/operations/print.js';
import type { Finding } from '../check/findings.js';
import type { ReadFile } from './files.js';
import type { Read } from './scopes.js';

/** Authors stop a render on purpose with a name that reads as a message, as in `{{ error_needs_a_vm }}`. */
const MESSAGE =
  /(?:^|_)(?:error|fail|abort|raise|missing|unsupported|invalid|unknown|undefined|not|must)(?:_|$)/i;

export function readsAsMessage(name: string): boolean {
  return MESSAGE.test(name);
}

/** `isStrict` is false under `allow_undefined`. */
export function unboundNames(read: ReadFile, isStrict: boolean): Finding[] {
  const { given, inherited, loose, outline } = read;
  const unbound = [...outline.scopes.reads.values()].filter(
    ({ node, bindings }) =>
      bindings.length === 0 && ![given, inherited].some((names) => names.has(node.name)),
  );
  // A file that asks once whether it has a name may count on the answer anywhere.
  const optional = new Set(unbound.filter(({ usage }) => usage === 'tested').map(({ node }) => node.name));
  const isGuarded = ({ conditions }: Read): boolean =>
    findAll(conditions, 'Name').some(({ name }) => optional.has(name));
  return unbound
    .filter((use) => !optional.has(use.node.name) && !loose.has(use.node.name) && !isGuarded(use))
    .flatMap(({ node, usage, visible, conditions }): Finding[] => {
      const near = nearMatches(node.name, [...visible(), ...inherited.known, ...given.known]);
      if (conditions.length > 0 && near.length === 0 && readsAsMessage(node.name)) return [];
      return [
        {
          code: 'undefined',
          severity: usage === 'used' && isStrict ? 'error' : 'warning',
          detail: say`${repr(node.name)} is undefined${didYouMean(near)}`,
          place: read.place(siteOf(node)),
        },
      ];
    });
}
