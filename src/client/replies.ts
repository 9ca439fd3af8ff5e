/** What each route gives. */
import type { FaultCode } from '../base/fault.js';
import type { Call, Mapping, Profile, Route } from './requests.js';

export interface Place {
  /** Relative to the roots. */
  file?: string;
  line?: number;
}

export interface Warning extends Place {
  code: string;
  detail: string;
}

export interface Finding extends Warning {
  severity: 'error' | 'warning';
}

/** The server's codes, or any other: a newer server may have more. */
export type ProblemCode = FaultCode | (string & {});

export interface Failure extends Place {
  code: ProblemCode;
  detail: string;
  column?: number;
  excerpt?: string;
  /** The imports that led there. */
  chain?: Place[];
  suggestions?: string[];
}

/** An RFC 9457 problem. */
export interface Problem extends Failure {
  status: number;
  title: string;
  /** Every failure, where there are several. */
  errors?: Failure[];
  needs?: Call[];
}

export interface Reply<Data> {
  data: Data;
  warnings: Warning[];
  logs: (Place & { level: string; message: string })[];
  revision: string;
}

export interface Origin extends Place {
  source: 'file' | 'pillar' | 'grains' | 'opts';
  key?: string;
  overrode?: Origin[];
}

export interface ContextReply extends Reply<Mapping> {
  imports: { file: string; via: string; with_context: boolean; from?: Place; variables: Mapping }[];
  reads: Record<'grains' | 'pillar' | 'opts' | 'functions', string[]>;
  differences?: { file: string; variable: string; values: Partial<Record<Profile, unknown>> }[];
  /** With `compare`: the profiles under which the render fails. */
  failures?: Partial<Record<Profile, Problem>>;
}

export type HighData = Mapping;

export interface LowChunk extends Mapping {
  state: string;
  fun: string;
  name: unknown;
  __id__: string;
  __sls__?: string;
}

export interface Replies {
  /** A file template has `text` and no `data`. */
  render: Reply<unknown> & { text?: string };
  map: Reply<unknown> & { origins?: Record<string, Origin> };
  context: ContextReply;
  states: Reply<HighData | LowChunk[]>;
  top: Reply<Record<string, string[]>>;
  pillar: Reply<Mapping>;
  check: Reply<Finding[]>;
}

/** One minion's line of a batch. `ok` tells a reply from a problem. */
export type BatchLine<R extends Route> = BatchLineOf<Replies[R]>;

type BatchLineOf<Success> =
  ({ id: string; status: number; ok: true } & Success) | ({ id: string; ok: false } & Problem);

export interface Change {
  id: string;
  sls: string;
  kind: 'added' | 'removed' | 'changed';
  state: string;
  name: string;
  arguments?: { name: string; from?: unknown; to?: unknown }[];
  files?: { name: string; diff?: string; error?: Problem; note?: string }[];
}

export type Outcome = 'newly_fails' | 'changes' | 'fixed' | 'still_fails';

export interface DiffReply {
  data: { minions: string[]; outcome: Outcome; changes: Change[]; error?: Problem }[];
  warnings: Warning[];
  /** Counts of minions. */
  summary: Record<'minions' | 'unchanged' | Outcome, number>;
  from_revision: string;
  revision: string;
}

export interface Variable extends Mapping {
  name: string;
  meaning: string;
}

/** Signatures by name. */
export interface Functions
  extends Record<'functions' | 'filters' | 'tests' | 'globals', Record<string, string>> {
  host_filters: string[];
}

export interface RootsReply {
  data: {
    name: string;
    kind: 'file_roots' | 'pillar_roots' | 'gitfs' | 'git_pillar';
    url?: string;
    saltenvs: string[];
    revision?: string;
    commits?: Record<string, string>;
    /** Seconds since it was last read with success. */
    age?: number;
    error?: string;
  }[];
  revision: string;
}
