import { errorOf, SalternError } from './error.js';
import type { Answer, Call, MinionRequest, Route } from './generated/types.js';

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
  /** Default: `JSON.stringify` and `JSON.parse`, which lose `1.0`, large integers and the order of numeric keys. */
  codec?: Codec;
}

/** How requests are written, and how replies and failures are read. The lines of a batch do not go through it. */
export interface Codec {
  /** The media type of what `encode` gives. */
  readonly type: string;
  encode(request: object): string;
  decode(json: string): unknown;
}

export type Abortable = Pick<CallOptions, 'signal'>;

const DEFAULT_ROUNDS = 100;
const PLAIN_JSON: Codec = { type: 'application/json', encode: JSON.stringify, decode: JSON.parse };

/** How requests reach the server. */
export class Connection {
  // Private to the language too, so that logging a client does not print its token.
  readonly #options: ClientOptions;
  readonly #base: URL;

  constructor(options: ClientOptions = {}) {
    this.#options = { ...options };
    this.#base = new URL(options.url ?? 'http://127.0.0.1:8080');
    if (!this.#base.pathname.endsWith('/')) this.#base.pathname += '/';
  }

  protected answererOf(options: CallOptions): Answerer | undefined {
    return options.answer ?? this.#options.answer;
  }

  /** The answer loop. */
  protected async sendWithAnswers<T>(
    route: Route,
    request: MinionRequest,
    options: CallOptions = {},
  ): Promise<T> {
    const { answer = this.#options.answer, maxRounds = this.#options.maxRounds ?? DEFAULT_ROUNDS } = options;
    const answers: Answer[] = [...(request.answers ?? [])];
    for (let round = 0; ; round++) {
      try {
        return await this.sendForJson<T>('POST', route, { ...request, answers }, options);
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

  protected async sendForJson<T>(
    method: string,
    path: string,
    fields: object | undefined,
    options?: Abortable,
  ): Promise<T> {
    const response = await this.send(method, path, fields, options, 'application/json');
    return (this.#options.codec ?? PLAIN_JSON).decode(await response.text()) as T;
  }

  /** `fields` are the query of a GET, and the body of a POST. */
  protected async send(
    method: string,
    path: string,
    fields: object | undefined,
    { signal }: Abortable = {},
    accept = '*/*',
  ): Promise<Response> {
    const { token, codec = PLAIN_JSON } = this.#options;
    const url = new URL(path, this.#base);
    const [query, body] = method === 'GET' ? [fields, undefined] : [undefined, fields];
    for (const [name, value] of Object.entries(query ?? {})) if (value) url.searchParams.set(name, value);
    const response = await fetch(url, {
      method,
      signal,
      // Following a redirect would hand the pillar to another server.
      redirect: 'manual',
      headers: {
        accept,
        ...(body && { 'content-type': codec.type }),
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: body && codec.encode(body),
    });
    if (!response.ok) throw await errorOf(response, (json) => codec.decode(json));
    return response;
  }
}
