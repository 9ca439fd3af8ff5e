/** What each route takes. test/client.test.ts holds these fields to the server's schemas. */

export type Mapping = Record<string, unknown>;

export type Profile = 'default' | 'salt-3007' | 'salt-3004' | 'salt-3000';

/** A call that only the minion can make. A filter that needs the host is `filter.NAME`. */
export interface Call {
  fun: string;
  args: unknown[];
  kwargs: Mapping;
}

/** With no `args`, it serves every call of the function. */
export interface Answer extends Partial<Call> {
  fun: string;
  result: unknown;
}

/** The fields of every rendering request. */
export interface MinionRequest {
  saltenv?: string;
  pillarenv?: string;
  /** An earlier reply's revision. */
  revision?: string;
  id?: string;
  /** A built-in set of grains, such as `debian-12`. `grains` is merged over it. */
  platform?: string;
  grains?: Mapping;
  /** The whole pillar. Absent: compiled from the pillar roots. */
  pillar?: Mapping;
  pillar_override?: Mapping;
  opts?: Mapping;
  answers?: Answer[];
  on_unanswered?: 'fail' | 'unknown';
  /** Texts by path, laid over the saltenv's files. */
  files?: Record<string, string>;
  profile?: Profile;
  /** An ISO 8601 time, or seconds since 1970. */
  now?: string | number;
  seed?: string | number;
  cache?: boolean;
}

interface TemplateRequest extends MinionRequest {
  context?: Mapping;
  /** A pipe such as `jinja` or `jinja|yaml`. */
  renderer?: string;
}

type FileTarget = { sls: string; path?: never } | { path: string; from_sls?: string; sls?: never };

export type RenderRequest = TemplateRequest &
  ((FileTarget & { source?: never }) | { source: string; sls?: never; path?: never });

export type ContextRequest = TemplateRequest & FileTarget & { compare?: Profile[] };

export interface MapRequest extends MinionRequest {
  path: string;
  /** Absent: all exported values. */
  value?: string;
  from_sls?: string;
  with_context?: boolean;
  explain?: boolean;
}

export interface StatesRequest extends MinionRequest {
  /** Absent: the highstate. */
  sls?: string[];
  format?: 'high' | 'low';
}

export interface CheckRequest extends MinionRequest {
  sls?: string[];
  ignore?: { code?: string; path?: string }[];
}

/** The routes that render for one minion. */
export interface Requests {
  render: RenderRequest;
  map: MapRequest;
  context: ContextRequest;
  states: StatesRequest;
  top: MinionRequest;
  pillar: MinionRequest;
  check: CheckRequest;
}

export type Route = keyof Requests;

export interface BatchRequest<R extends Route> {
  route: R;
  request?: Partial<Requests[R]>;
  /** Each is laid over `request`. */
  minions: Partial<Requests[R]>[];
}

type Side = Omit<StatesRequest, 'format'>;

export interface DiffRequest {
  request?: Side;
  from: Side;
  to: Side;
  minions: Side[];
  show_pillar?: boolean;
}
