import { errorOf, SalternError } from './error.js';
import { linesOf } from './lines.js';
import type {
  BatchLine,
  DiffReply,
  Functions,
  HighData,
  LowChunk,
  Problem,
  Replies,
  Reply,
  RootsReply,
  Variable,
} from './replies.js';
import type {
  Answer,
  BatchRequest,
  Call,
  DiffRequest,
  Mapping,
  MinionRequest,
  Requests,
  Route,
  StatesRequest,
} from './requests.js';

/** Gives a call's result, or a promise of it. `undefined` refuses the call; `null` is Python's None. */
export type Answerer = (call: Call, minion: MinionRequest) => unknown;

export interface CallOptions {
  signal?: AbortSignal;
  /** Absent: `needs_answer` is an error like any other. */
  answer?: Answerer;
  /** How often one request may be sent again with more answers. Default: 100. */
  maxRounds?: number;
}

export interface ClientOptions extends Omit<CallOptions, 'signal'> {
  /** Default: `http://127.0.0.1:8080`. It may have a path. */
  url?: string | URL;
  token?: string;
}

type Abortable = Pick<CallOptions, 'signal'>;

const DEFAULT_ROUNDS = 100;

/** Each method is the route of its name. It rejects with a SalternError, or as `fetch` does if there is no reply. */
export class SalternClient {
  // Private to the language too, so that logging a client does not print its token.
  readonly #options: ClientOptions;
  readonly #base: URL;

  constructor(options: ClientOptions = {}) {
    this.#options = { ...options };
    this.#base = new URL(options.url ?? 'http://127.0.0.1:8080');
    if (!this.#base.pathname.endsWith('/')) this.#base.pathname += '/';
  }

  render(request: Requests['render'], options?: CallOptions): Promise<Replies['render']> {
    return this.#ask('render', request, options);
  }

  map(request: Requests['map'], options?: CallOptions): Promise<Replies['map']> {
    return this.#ask('map', request, options);
  }

  context(request: Requests['context'], options?: CallOptions): Promise<Replies['context']> {
    return this.#ask('context', request, options);
  }

  states(request: StatesRequest & { format: 'low' }, options?: CallOptions): Promise<Reply<LowChunk[]>>;
  states(request?: StatesRequest & { format?: 'high' }, options?: CallOptions): Promise<Reply<HighData>>;
  states(request: StatesRequest, options?: CallOptions): Promise<Replies['states']>;
  states(request: StatesRequest = {}, options?: CallOptions): Promise<Replies['states']> {
    return this.#ask('states', request, options);
  }

  top(request: Requests['top'] = {}, options?: CallOptions): Promise<Replies['top']> {
    return this.#ask('top', request, options);
  }

  pillar(request: Requests['pillar'] = {}, options?: CallOptions): Promise<Replies['pillar']> {
    return this.#ask('pillar', request, options);
  }

  check(request: Requests['check'] = {}, options?: CallOptions): Promise<Replies['check']> {
    return this.#ask('check', request, options);
  }

  /**
   * A line for each minion, in order, as it arrives. A minion's failure is a line, and one that needs answers
   * is asked again alone. Leaving the loop stops the server's work.
   */
  async *batch<R extends Route>(
    batch: BatchRequest<R>,
    options: CallOptions = {},
  ): AsyncGenerator<BatchLine<R>> {
    let { request } = batch;
    // A problem names no revision, so the one that later rounds must share is fixed beforehand.
    if ((options.answer ?? this.#options.answer) && !request?.revision) {
      const { revision } = await this.render({ source: '', pillar: {} }, options);
      request = Object.assign({}, request, { revision });
    }
    const response = await this.#send('POST', 'batch', { ...batch, request }, options);
    let count = 0;
    for await (const text of linesOf(response.body as ReadableStream<Uint8Array>)) {
      const line = JSON.parse(text);
      const minion = { ...request, ...batch.minions[count++] };
      yield line.status === 200
        ? { ...line, ok: true }
        : await this.#retry(batch.route, minion, line, options);
    }
    if (count < batch.minions.length) {
      throw new Error(`the batch ended after ${count} of ${batch.minions.length} minions`);
    }
  }

  diff(request: DiffRequest, options?: Abortable): Promise<DiffReply> {
    return this.#json('POST', 'diff', request, options);
  }

  /** The diff as a comment for a pull request. */
  async diffMarkdown(request: DiffRequest, options?: Abortable): Promise<string> {
    return (await this.#send('POST', 'diff', request, options, 'text/markdown')).text();
  }

  variables(options?: Abortable): Promise<{ data: Variable[] }> {
    return this.#json('GET', 'variables', undefined, options);
  }

  functions(options?: Abortable): Promise<{ data: Functions }> {
    return this.#json('GET', 'functions', undefined, options);
  }

  platforms(options?: Abortable): Promise<{ data: Record<string, Mapping> }> {
    return this.#json('GET', 'platforms', undefined, options);
  }

  sls(
    { saltenv, revision }: Pick<MinionRequest, 'saltenv' | 'revision'> = {},
    options?: Abortable,
  ): Promise<{ data: string[]; revision: string }> {
    const query = new URLSearchParams({ ...(saltenv && { saltenv }), ...(revision && { revision }) });
    return this.#json('GET', `sls?${query}`, undefined, options);
  }

  roots(options?: Abortable): Promise<RootsReply> {
    return this.#json('GET', 'roots', undefined, options);
  }

  /** `POST /roots/refresh`. */
  refresh(options?: Abortable): Promise<RootsReply> {
    return this.#json('POST', 'roots/refresh', undefined, options);
  }

  healthz(options?: Abortable): Promise<{ status: 'ok' }> {
    return this.#json('GET', 'healthz', undefined, options);
  }

  readyz(options?: Abortable): Promise<{ status: 'ok' }> {
    return this.#json('GET', 'readyz', undefined, options);
  }

  async metrics(options?: Abortable): Promise<string> {
    return (await this.#send('GET', 'metrics', undefined, options, 'text/plain')).text();
  }

  /** The answer loop. */
  async #ask<T>(route: Route, request: MinionRequest, options: CallOptions = {}): Promise<T> {
    const { answer = this.#options.answer, maxRounds = this.#options.maxRounds ?? DEFAULT_ROUNDS } = options;
    const answers: Answer[] = [...(request.answers ?? [])];
    for (let round = 0; ; round++) {
      try {
        return await this.#json<T>('POST', route, { ...request, answers }, options);
      } catch (error) {
        const needs = error instanceof SalternError && error.code === 'needs_answer' && error.problem.needs;
        if (!needs || !answer || round >= maxRounds) throw error;
        for (const call of needs) {
          // The answer must repeat the arguments as they were asked, whatever the answerer does to them.
          const result = await answer(structuredClone(call), request);
          if (result === undefined) throw error;
          answers.push({ ...call, result });
        }
      }
    }
  }

  async #retry<R extends Route>(
    route: R,
    minion: MinionRequest,
    line: Problem & { id: string },
    options: CallOptions,
  ): Promise<BatchLine<R>> {
    if (line.code !== 'needs_answer' || !(options.answer ?? this.#options.answer))
      return { ...line, ok: false };
    try {
      return { id: line.id, status: 200, ok: true, ...(await this.#ask<Replies[R]>(route, minion, options)) };
    } catch (error) {
      if (error instanceof SalternError) return { id: line.id, ok: false, ...error.problem };
      throw error;
    }
  }

  async #json<T>(method: string, path: string, body: object | undefined, options?: Abortable): Promise<T> {
    return (await (await this.#send(method, path, body, options, 'application/json')).json()) as T;
  }

  async #send(
    method: string,
    path: string,
    body: object | undefined,
    { signal }: Abortable = {},
    accept = '*/*',
  ): Promise<Response> {
    const { token } = this.#options;
    const response = await fetch(new URL(path, this.#base), {
      method,
      signal,
      // Following a redirect would hand the pillar to another server.
      redirect: 'manual',
      headers: {
        accept,
        ...(body && { 'content-type': 'application/json' }),
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw await errorOf(response);
    return response;
  }
}
