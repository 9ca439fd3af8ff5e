import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Call, Rendered } from './render-task.js';
import type { IsAbandoned } from './runner.js';

/** How a reply came about: from the store, from another caller's render, or from its own. */
export type CacheUse = 'hit' | 'collapsed' | 'stored' | 'miss' | 'bypass';

export interface Served {
  readonly reply: Rendered;
  readonly use: CacheUse;
}

/** Bytes that an entry costs besides its reply. */
const ENTRY_OVERHEAD = 1000;
/** No reply may take more than this share of the cache. */
const LARGEST_SHARE = 1 / 8;
const MOST_PASSED_KEYS = 2000;

/** Every input of a reply. The revision covers the files, and the rest of the config is fixed for the process. */
export function cacheKey(revision: string, { route, mayReadPillar, form, syntax, bytes }: Call): string {
  const digest = hash('sha256', bytes, 'base64');
  return `${revision} ${route} ${mayReadPillar} ${form} ${syntax} ${digest}`;
}

/** Finished replies, bounded in bytes, and those in the making. */
export class ResultCache {
  readonly uses: Record<CacheUse, number> = { hit: 0, collapsed: 0, stored: 0, miss: 0, bypass: 0 };
  private readonly store?: LRUCache<string, Rendered>;
  private readonly running = new Map<string, { rendering: Promise<Rendered>; callers: IsAbandoned[] }>();
  /** Keys whose last reply was its caller's alone. Their like need not wait for one another. */
  private readonly passed = new LRUCache<string, true>({ max: MOST_PASSED_KEYS });

  constructor(maxSize: number) {
    if (maxSize === 0) return;
    this.store = new LRUCache({
      maxSize,
      maxEntrySize: Math.ceil(maxSize * LARGEST_SHARE),
      sizeCalculation: (reply) => reply.bytes.length + ENTRY_OVERHEAD,
    });
  }

  get bytes(): number {
    return this.store?.calculatedSize ?? 0;
  }

  /** A render that callers share is abandoned only once all of them have left. */
  async serve(
    key: string,
    isAbandoned: IsAbandoned,
    render: (byAll: IsAbandoned) => Promise<Rendered>,
  ): Promise<Served> {
    const stored = this.store?.get(key);
    if (stored) return this.served(stored, 'hit');
    const running = this.running.get(key);
    if (running) {
      running.callers.push(isAbandoned);
      const reply = await running.rendering;
      if (reply.reuse !== 'never') return this.served(reply, 'collapsed');
    }
    const leads = !running && !this.passed.has(key);
    const callers = [isAbandoned];
    const rendering = render(() => callers.every((hasLeft) => hasLeft()));
    if (leads) this.running.set(key, { rendering, callers });
    try {
      const reply = await rendering;
      return this.served(reply, this.keep(key, reply));
    } finally {
      if (leads) this.running.delete(key);
    }
  }

  private keep(key: string, reply: Rendered): CacheUse {
    if (reply.reuse === 'never') {
      this.passed.set(key, true);
      return 'bypass';
    }
    if (reply.reuse === 'share' || !this.store) return 'miss';
    // The bytes are a view of the buffer that the message came in, which is larger and must not be kept alive.
    const bytes = Buffer.allocUnsafeSlow(reply.bytes.length);
    bytes.set(reply.bytes);
    return this.store.set(key, { ...reply, bytes }).has(key) ? 'stored' : 'miss';
  }

  private served(reply: Rendered, use: CacheUse): Served {
    this.uses[use]++;
    return { reply, use };
  }
}
