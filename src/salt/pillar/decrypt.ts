/** The option `decrypt_pillar`, which names the keys to decrypt once the pillar is whole. */

import { Fault, unsupported } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { contains } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { RenderContext } from '../context/render-context.js';
import { placeOf } from '../files/faults.js';
import { Decrypter } from '../renderers/gpg.js';

/**
 * Changes `pillar` in place, as `Pillar.decrypt_pillar` does. No key is used on what stands where `override` has a
 * value, since that came with the request. Fails with every ciphertext's fault in `errors`.
 */
export function decryptPillar(context: RenderContext, pillar: Dict, override: Dict | undefined): void {
  const { opts } = context;
  const wanted = opts.get('decrypt_pillar') ?? null;
  if (!truthy(wanted)) return;
  const decrypter = new PillarDecrypter(context);
  for (const [path, renderer] of keysOf(wanted).entries()) {
    const steps = str(path).split(str(opts.get('decrypt_pillar_delimiter') ?? ':'));
    if ((at(pillar, steps) ?? null) === null) continue;
    requireGpg(truthy(renderer) ? renderer : (opts.get('decrypt_pillar_default') ?? 'gpg'), opts);
    decrypter.entry(at(pillar, steps.slice(0, -1)) as Dict, steps[steps.length - 1], at(override, steps));
  }
  decrypter.finish();
}

/** The same for every key. */
export function decryptAll(context: RenderContext, pillar: Dict, override: Dict | undefined): void {
  const decrypter = new PillarDecrypter(context);
  for (const key of pillar.keys()) decrypter.entry(pillar, key, override?.get(key));
  decrypter.finish();
}

class PillarDecrypter {
  private readonly mounted: Decrypter;
  private readonly given: Decrypter;

  constructor(context: RenderContext) {
    this.mounted = new Decrypter(context, true);
    this.given = new Decrypter(context, false);
  }

  /** `sent` is what the request has in that place. */
  entry(parent: Dict, key: Value, sent: Value | undefined): void {
    const value = parent.get(key) as Value;
    if (value instanceof Dict && sent instanceof Dict) {
      for (const inner of value.keys()) this.entry(value, inner, sent.get(inner));
      return;
    }
    const decrypter = sent === undefined ? this.mounted : this.given;
    parent.adopt(parent, key, decrypter.value(value, placeOf(parent, key)));
  }

  finish(): void {
    for (const fault of this.given.faults.all) this.mounted.faults.add(fault);
    this.mounted.faults.throwIfAny();
  }
}

/** Salt's `traverse_dict`, which enters no list. */
function at(data: Value | undefined, steps: readonly string[]): Value | undefined {
  return steps.reduce((inner, step) => (inner instanceof Dict ? inner.get(step) : undefined), data);
}

/** The renderer for each colon path. The option is a mapping, or a list of paths and of `path: renderer` items. */
function keysOf(option: Value): Dict {
  if (option instanceof Dict) return option;
  const keys = new Dict();
  for (const item of Array.isArray(option) ? option : [null]) {
    if (typeof item === 'string') keys.set(item, null);
    else if (item instanceof Dict && item.size === 1) keys.update(item);
    else
      throw new Fault(
        'runtime',
        say`decrypt_pillar must be a list of keys, each alone or as \`key: renderer\``,
      );
  }
  return keys;
}

function requireGpg(renderer: Value, opts: Dict): void {
  const allowed = opts.get('decrypt_pillar_renderers') ?? null;
  if (truthy(allowed) && !contains(allowed, renderer))
    throw new Fault('runtime', say`decrypt_pillar_renderers does not list the renderer ${str(renderer)}`);
  if (renderer !== 'gpg')
    throw unsupported(say`decrypt_pillar cannot use the renderer ${str(renderer)}, only gpg`);
}
