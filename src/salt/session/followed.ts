import type { Message } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Look, Watcher } from '../../semantics/values/watch.js';
import { leafText, leavesOf, partsOf } from '../data/masking/leaves.js';
import type { Ledger } from '../data/masking/ledger.js';
import { textOrNothing } from '../files/faults.js';
import type { Environments, SourceFile } from '../files/site.js';
import { Scope, type Shared } from './scope.js';

/** A request as it was before any state was rendered. */
export interface Start {
  readonly shared: Shared;
  readonly opts: Dict;
  readonly fileRoots: Environments;
  readonly pillar: Dict;
}

/** The dicts of a Start that have been reached. One of the pillar has its path, with a colon after it. */
export type Positions = Map<object, string | undefined>;

/**
 * The context of a render that is repeated with a Ledger. It hears of each read of the pillar as the file cache does,
 * so it misses none, whichever engine or function makes it.
 */
export class FollowedScope extends Scope implements Watcher {
  readonly secretFiles = false;
  readonly pillar: Dict;

  constructor(
    { shared, opts, fileRoots, pillar }: Start,
    override readonly ledger: Ledger,
    private readonly positions: Positions,
  ) {
    const request = { ...shared.request, cache: false, onUnanswered: 'unknown' } as const;
    super({ ...shared, request, mode: 'traced' }, opts, fileRoots);
    this.pillar = pillar;
    this.reach(pillar, '');
    for (const dict of [this.grains, opts]) this.reach(dict, undefined);
  }

  saw(subject: object, look: Look, key: Value): void {
    if (!(subject instanceof Dict) || !this.positions.has(subject) || look.onlyDecides) return;
    const prefix = this.positions.get(subject);
    if (look.whole) this.hear(subject, prefix?.slice(0, -1), new Set());
    else if (look === Dict.VALUE) this.hearEntry(subject, key, prefix, undefined);
    else for (const text of leavesOf([look.observe(subject as never, key) ?? null])) this.ledger.read(text);
  }

  spoil(): void {
    // Only a cache cares.
  }

  override ask(fun: string, args: readonly Value[], kwargs?: Dict, why?: Message): Value {
    const answer = super.ask(fun, args, kwargs, why);
    for (const text of leavesOf([answer])) this.ledger.read(text);
    return answer;
  }

  override secret(value: Value): void {
    super.secret(value);
    this.ledger.secret(value);
  }

  override loaded(file: SourceFile | undefined): void {
    if (file) this.ledger.file(textOrNothing(file));
  }

  compilePillar(): void {
    // Its pillar is given.
  }

  private reach(dict: Dict, prefix: string | undefined): void {
    if (!this.positions.has(dict)) this.positions.set(dict, prefix);
    dict.watched = true;
  }

  private hearEntry(dict: Dict, key: Value, prefix: string | undefined, whole: Set<Value> | undefined): void {
    const value = dict.get(key);
    if (value === undefined) return;
    const path = prefix === undefined ? undefined : prefix + str(key);
    if (path !== undefined) dict.setOrigin(key, { source: 'pillar', key: path });
    this.hear(value, path, whole);
  }

  /** A dict tells of its own reads, unless it is read `whole`. That set holds the containers that were seen. */
  private hear(
    value: Value,
    path: string | undefined,
    whole: Set<Value> | undefined,
    lists?: Set<Value>,
  ): void {
    const text = leafText(value);
    if (text !== undefined) {
      this.ledger.read(text, path);
      return;
    }
    const seen = whole ?? lists ?? new Set();
    if (seen.has(value)) return;
    seen.add(value);
    const below = path ? `${path}:` : path;
    if (!(value instanceof Dict)) {
      for (const [at, item] of (partsOf(value) ?? []).entries())
        this.hear(item, below && below + at, whole, seen);
      return;
    }
    this.reach(value, below);
    for (const key of whole ? value.keys() : []) {
      this.hear(key, undefined, whole);
      this.hearEntry(value, key, this.positions.get(value), whole);
    }
  }
}
