import type { Abortable, CallOptions } from './connection.js';
import { SalternError } from './error.js';
import { RouteMethods } from './generated/methods.js';
import type {
  BatchRequest,
  DiffReply,
  DiffRequest,
  HighData,
  LowChunk,
  MinionRequest,
  Problem,
  Replies,
  Reply,
  Route,
  StatesRequest,
  UpgradeReply,
  UpgradeRequest,
} from './generated/types.js';
import { linesOf } from './lines.js';

/** One minion's line of a batch. `ok` tells a reply from a problem. */
export type BatchLine<R extends Route> = BatchLineOf<Replies[R]>;

type BatchLineOf<Success> =
  ({ id: string; status: number; ok: true } & Success) | ({ id: string; ok: false } & Problem);

/** A batch or a diff whose minions come from the server's inventory. */
export type Targeted<T> = Omit<T, 'minions'> & { target: string; minions?: undefined };

/** Each method is the route of its name. It rejects with a SalternError, or as `fetch` does if there is no reply. */
export class SalternClient extends RouteMethods {
  override states(
    request: StatesRequest & { format: 'low' },
    options?: CallOptions,
  ): Promise<Reply<LowChunk[]>>;
  override states(
    request?: StatesRequest & { format?: 'high' },
    options?: CallOptions,
  ): Promise<Reply<HighData>>;
  override states(request: StatesRequest, options?: CallOptions): Promise<Replies['states']>;
  override states(request: StatesRequest = {}, options?: CallOptions): Promise<Replies['states']> {
    return super.states(request, options);
  }

  /**
   * A line for each minion, in order, as it arrives. A minion's failure is a line, and one that needs answers
   * is asked again alone. Leaving the loop stops the server's work.
   */
  async *batch<R extends Route>(
    batch: BatchRequest<R> | Targeted<BatchRequest<R>>,
    options: CallOptions = {},
  ): AsyncGenerator<BatchLine<R>> {
    let { request } = batch;
    // A problem names no revision, so the one that later rounds must share is fixed beforehand.
    if (this.answererOf(options) && !request?.revision) {
      const { revision } = await this.render({ source: '', pillar: {} }, options);
      request = Object.assign({}, request, { revision });
    }
    const response = await this.send('POST', 'batch', { ...batch, request }, options);
    let count = 0;
    for await (const text of linesOf(response.body as NonNullable<Response['body']>)) {
      const line = JSON.parse(text);
      const minion = { ...request, ...(batch.minions?.[count++] ?? { id: line.id }) };
      // Sent alone, shared grains would replace the inventory's and not add to them.
      const canRetry = batch.minions || !(request?.grains || request?.platform);
      yield line.status === 200 || !canRetry
        ? { ...line, ok: line.status === 200 }
        : await this.#retry(batch.route, minion, line, options);
    }
    if (batch.minions && count < batch.minions.length) {
      throw new Error(`the batch ended after ${count} of ${batch.minions.length} minions`);
    }
  }

  override diff(request: DiffRequest | Targeted<DiffRequest>, options?: Abortable): Promise<DiffReply> {
    return super.diff(request as DiffRequest, options);
  }

  override upgrade(
    request: UpgradeRequest | Targeted<UpgradeRequest>,
    options?: Abortable,
  ): Promise<UpgradeReply> {
    return super.upgrade(request as UpgradeRequest, options);
  }

  /** The diff as a comment for a pull request. */
  async diffMarkdown(request: DiffRequest | Targeted<DiffRequest>, options?: Abortable): Promise<string> {
    return (await this.send('POST', 'diff', request, options, 'text/markdown')).text();
  }

  async metrics(options?: Abortable): Promise<string> {
    return (await this.send('GET', 'metrics', undefined, options, 'text/plain')).text();
  }

  async #retry<R extends Route>(
    route: R,
    minion: MinionRequest,
    line: Problem & { id: string },
    options: CallOptions,
  ): Promise<BatchLine<R>> {
    if (line.code !== 'needs_answer' || !this.answererOf(options)) return { ...line, ok: false };
    try {
      return {
        id: line.id,
        status: 200,
        ok: true,
        ...(await this.sendWithAnswers<Replies[R]>(route, minion, options)),
      };
    } catch (error) {
      if (error instanceof SalternError) return { id: line.id, ok: false, ...error.problem };
      throw error;
    }
  }
}
