// Made from the routes' descriptors by `npm run openapi`. Do not edit.
import type { FaultCode } from '../../base/fault.js';

export type Mapping = Record<string, unknown>;

/** The server's codes, or any other: a newer server may have more. */
export type ProblemCode = FaultCode | (string & {});

/** The fields of every rendering request. */
export interface MinionRequest {
  /** Absent: every saltenv for `/top` and the highstate, otherwise `base`. A commit id works too. */
  saltenv?: string;
  /** Absent: every environment of the pillar roots. */
  pillarenv?: string;
  /** Render from an earlier reply's revision. */
  revision?: string;
  /** The minion's id, also `grains.id` and `opts.id`. Default: `grains.id`, else `minion`. */
  id?: string;
  /** A built-in set of grains from `GET /platforms`. `grains` is merged over it. */
  platform?: string;
  /** The minion's grains. */
  grains?: Mapping;
  /** The whole pillar. Absent: compiled from the pillar roots. */
  pillar?: Mapping;
  /** Merged over the pillar, like `pillar=` on Salt's command line. */
  pillar_override?: Mapping;
  /** Merged over the minion's default options. */
  opts?: Mapping;
  /** Options that the minion has and `opts` lacks. A template that reads one fails. */
  withheld_opts?: string[];
  /** Built-in functions that the minion's own modules replace. Their calls need an answer. */
  overridden?: string[];
  /** Results for the functions that need the minion. */
  answers?: Answer[];
  /** What a call with no answer does. Default: `unknown` for `/check` and `/diff`, otherwise `fail`. */
  on_unanswered?: 'fail' | 'unknown';
  /** Texts by path, laid over the saltenv's files. */
  files?: Record<string, string>;
  /** Texts by path, laid over the files of the pillar environment. It needs the scope `pillar`. */
  pillar_files?: Record<string, string>;
  profile?: Profile;
  /** Fixes the clock: an ISO 8601 time, or seconds since 1970. */
  now?: string | number;
  /** Fixes the random filters. */
  seed?: number | string;
  /** `false` neither reads nor writes the result cache. */
  cache?: boolean;
}

export interface Answer {
  /** `module.function`, or `filter.NAME` for a filter that needs the host. */
  fun: string;
  /** What the call returns. */
  result: unknown;
  /** Absent: the answer serves every call of the function. */
  args?: unknown[];
  /** The call's keyword arguments. */
  kwargs?: Mapping;
}

/** The release of Salt to render as. `minion` goes by the grain `saltversion`. */
export type Profile =
  'default' | 'salt-3008' | 'salt-3007' | 'salt-3006' | 'salt-3004' | 'salt-3000' | 'minion';

export interface Reply<Data> {
  data: Data;
  /** What deserves a look. */
  warnings: Warning[];
  /** The templates' `salt.log.*` calls. */
  logs: Log[];
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface Warning {
  /** A stable name. */
  code: string;
  /** What is wrong, and what to do. */
  detail: string;
  /** `detail` with `<pillar KEY>` in place of each `***` whose key is known. */
  detail_by_key?: string;
  /** `detail` without its suggestions and cited lines, if it has any. Compare it between two revisions. */
  gist?: string;
  /** Names close to the missing one. */
  suggestions?: string[];
  /** With `missing_source`: the source's URL. */
  source?: string;
  /** With a state or function that only another release of Salt has: its module. */
  module?: string;
  /** With `unanswered`: the function that was called. */
  function?: string;
  /** The name of an SLS that is missing. */
  sls?: string;
  /** With `template_not_found`: its name. */
  template?: string;
  /** With `undefined`: the lookup that found nothing, such as `pillar.mysql`. */
  lookup?: string;
  /** With `missing_source`: the key that `contents_pillar` names. */
  pillar_key?: string;
  /** With `unknown_state` and `unknown_function`: its name, as `module.function`. */
  callee?: string;
  /** Relative to the roots. */
  file?: string;
  /** The template's own line. */
  line?: number;
  /** Whether `file` is in the pillar or in the states. */
  root?: 'pillar' | 'states';
  /** Where the span starts. It counts UTF-16 units from 1, and leaves out a byte order mark. */
  column?: number;
  /** The line where the span ends. */
  end_line?: number;
  /** The column just after the span. */
  end_column?: number;
}

export interface Log {
  /** Such as `warning`. */
  level: string;
  /** As the template gave it. */
  message: string;
  /** Relative to the roots. */
  file?: string;
  /** The template's own line. */
  line?: number;
  /** Whether `file` is in the pillar or in the states. */
  root?: 'pillar' | 'states';
}

/** An RFC 9457 problem. */
export interface Problem {
  status: number;
  /** The kind of failure, in words. */
  title: string;
  /** A stable name. */
  code: ProblemCode;
  /** What is wrong, and what to do. */
  detail: string;
  /** `detail` with `<pillar KEY>` in place of each `***` whose key is known. */
  detail_by_key?: string;
  /** `detail` without its suggestions and cited lines, if it has any. Compare it between two revisions. */
  gist?: string;
  /** Names close to the missing one. */
  suggestions?: string[];
  /** With `missing_source`: the source's URL. */
  source?: string;
  /** With a state or function that only another release of Salt has: its module. */
  module?: string;
  /** With `unanswered`: the function that was called. */
  function?: string;
  /** The name of an SLS that is missing. */
  sls?: string;
  /** With `template_not_found`: its name. */
  template?: string;
  /** With `undefined`: the lookup that found nothing, such as `pillar.mysql`. */
  lookup?: string;
  /** With `missing_source`: the key that `contents_pillar` names. */
  pillar_key?: string;
  /** With `unknown_state` and `unknown_function`: its name, as `module.function`. */
  callee?: string;
  /** Relative to the roots. */
  file?: string;
  /** The template's own line. */
  line?: number;
  /** Whether `file` is in the pillar or in the states. */
  root?: 'pillar' | 'states';
  /** Where the span starts. It counts UTF-16 units from 1, and leaves out a byte order mark. */
  column?: number;
  /** The line where the span ends. */
  end_line?: number;
  /** The column just after the span. */
  end_column?: number;
  /** The template around that line. */
  excerpt?: string;
  /** The imports that led there. */
  chain?: Place[];
  /** Every failure, where there are several. */
  errors?: Failure[];
  /** With `needs_answer`: the calls to run and send back in `answers`. */
  needs?: Call[];
}

export interface Place {
  /** Relative to the roots. */
  file?: string;
  /** The template's own line. */
  line?: number;
  /** Whether `file` is in the pillar or in the states. */
  root?: 'pillar' | 'states';
}

export interface Failure {
  /** A stable name. */
  code: ProblemCode;
  /** What is wrong, and what to do. */
  detail: string;
  /** `detail` with `<pillar KEY>` in place of each `***` whose key is known. */
  detail_by_key?: string;
  /** `detail` without its suggestions and cited lines, if it has any. Compare it between two revisions. */
  gist?: string;
  /** Names close to the missing one. */
  suggestions?: string[];
  /** With `missing_source`: the source's URL. */
  source?: string;
  /** With a state or function that only another release of Salt has: its module. */
  module?: string;
  /** With `unanswered`: the function that was called. */
  function?: string;
  /** The name of an SLS that is missing. */
  sls?: string;
  /** With `template_not_found`: its name. */
  template?: string;
  /** With `undefined`: the lookup that found nothing, such as `pillar.mysql`. */
  lookup?: string;
  /** With `missing_source`: the key that `contents_pillar` names. */
  pillar_key?: string;
  /** With `unknown_state` and `unknown_function`: its name, as `module.function`. */
  callee?: string;
  /** Relative to the roots. */
  file?: string;
  /** The template's own line. */
  line?: number;
  /** Whether `file` is in the pillar or in the states. */
  root?: 'pillar' | 'states';
  /** Where the span starts. It counts UTF-16 units from 1, and leaves out a byte order mark. */
  column?: number;
  /** The line where the span ends. */
  end_line?: number;
  /** The column just after the span. */
  end_column?: number;
  /** The template around that line. */
  excerpt?: string;
  /** The imports that led there. */
  chain?: Place[];
}

/** A call that only the minion can make. A filter that needs the host is `filter.NAME`. */
export interface Call {
  fun: string;
  args: unknown[];
  /** Keyword arguments. */
  kwargs: Mapping;
}

export type RenderRequest = MinionRequest & {
  /** With `path`: the SLS whose path variables the file gets. */
  from_sls?: string;
  /** More variables. */
  context?: Mapping;
  /** The parts of `context` that are not known yet. Whatever depends on them prints `<computed>`. */
  unknown?: string[];
  /** An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as `jinja|yaml`. */
  renderer?: string;
  /** Adds `lines`: what wrote each line of `text`. */
  explain?: boolean;
} & (
    | {
        /** An SLS name, such as `chrony.config`. */
        sls: string;
        path?: never;
        source?: never;
      }
    | {
        /** The path of a file template in the roots. */
        path: string;
        sls?: never;
        source?: never;
      }
    | {
        /** Inline template text. */
        source: string;
        sls?: never;
        path?: never;
      }
  );

export interface RenderReply extends Reply<unknown> {
  /** The template engine's output. */
  text?: string;
  /** With `explain`: the place that wrote each line of `text`. Liquid gives none. */
  lines?: Place[];
}

export interface MapRequest extends MinionRequest {
  /** A map file, or a `.yaml` or `.json` file. */
  path: string;
  /** The exported value to give. Absent: all of them. */
  value?: string;
  /** Give what an import from this SLS would. */
  from_sls?: string;
  /** Whether the import is `with context`. Default: true. */
  with_context?: boolean;
  /** Adds `origins`: what set each key, and what that overrode. With a path, `data` and `origins` are those of that key. */
  explain?: boolean | string;
}

export interface Origin {
  source: 'file' | 'pillar' | 'grains' | 'opts';
  /** Relative to the roots. */
  file?: string;
  /** The template's own line. */
  line?: number;
  /** Whether `file` is in the pillar or in the states. */
  root?: 'pillar' | 'states';
  /** The colon path in the pillar, the grains or the opts. */
  key?: string;
  /** What it replaced, the latest first. */
  overrode?: Origin[];
}

export interface MapReply extends Reply<unknown> {
  /** With `explain`: what set each key, by its colon path. */
  origins?: Record<string, Origin>;
}

export type ContextRequest = MinionRequest & {
  /** With `path`: the SLS whose path variables the file gets. */
  from_sls?: string;
  /** More variables. */
  context?: Mapping;
  /** The parts of `context` that are not known yet. Whatever depends on them prints `<computed>`. */
  unknown?: string[];
  /** An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as `jinja|yaml`. */
  renderer?: string;
  /** Report `path` as `from_sls` imports it, and not as a file template. */
  imported?: boolean;
  /** Adds `differences` between these profiles. */
  compare?: Profile[];
} & (
    | {
        /** An SLS name, such as `chrony.config`. */
        sls: string;
        path?: never;
      }
    | {
        /** The path of a file template in the roots. */
        path: string;
        sls?: never;
      }
  );

export interface ContextReply extends Reply<Mapping> {
  /** Those of its variables that stock Salt lacks, and the `default` profile adds. */
  not_in_salt?: string[];
  /** Every import and include, in order. */
  imports: {
    file: string;
    /** The tag's name. */
    via: string;
    with_context: boolean;
    from?: Place;
    /** Its path variables. */
    variables: Mapping;
    /** Those of its variables that stock Salt lacks, and the `default` profile adds. */
    not_in_salt?: string[];
    /** The names of the importer's other variables that it sees. */
    inherited?: string[];
  }[];
  /** The keys and the functions that were used. */
  reads: {
    grains: string[];
    pillar: string[];
    opts: string[];
    functions: string[];
  };
  /** With `compare`: what the profiles disagree on. */
  differences?: {
    file: string;
    from?: Place;
    variable: string;
    /** Null where a profile lacks the variable. */
    values: {
      default?: unknown;
      'salt-3008'?: unknown;
      'salt-3007'?: unknown;
      'salt-3006'?: unknown;
      'salt-3004'?: unknown;
      'salt-3000'?: unknown;
      minion?: unknown;
    };
  }[];
  /** With `compare`: the profiles under which the render fails. */
  failures?: {
    default?: Problem;
    'salt-3008'?: Problem;
    'salt-3007'?: Problem;
    'salt-3006'?: Problem;
    'salt-3004'?: Problem;
    'salt-3000'?: Problem;
    minion?: Problem;
  };
}

export interface StatesRequest extends MinionRequest {
  /** Absent: the highstate. */
  sls?: string[];
  /** SLS names by saltenv, to compile in place of what the top files give. */
  top?: Record<string, string[]>;
  /** Adds `top`: what the top files give. */
  show_top?: boolean;
  /** Adds `rendered`. */
  show_rendered?: boolean;
  /** As `state.show_sls` (the default), or as `state.show_lowstate`. */
  format?: 'high' | 'low';
}

export type HighData = Mapping;

export interface LowChunk {
  state: string;
  fun: string;
  name: unknown;
  __id__: string;
  __sls__?: string;
  [field: string]: unknown;
}

export interface StatesReply extends Reply<HighData | LowChunk[]> {
  /** SLS names by saltenv, as `state.show_top` gives them. */
  top?: Record<string, string[]>;
  /** `saltenv:sls` of each file that was rendered, in order, also of one that gave no state. */
  rendered?: string[];
}

export interface TopRequest extends MinionRequest {
  /** Adds `origins`: the line of the top file that names each SLS. */
  explain?: boolean;
}

export interface TopReply extends Reply<Record<string, string[]>> {
  /** With `explain`: what set each key, by its colon path. */
  origins?: Record<string, Origin>;
}

export interface PillarRequest extends MinionRequest {
  /** Adds `origins`: what set each key, and what that overrode. With a path, `data` and `origins` are those of that key. */
  explain?: boolean | string;
  /** Fails if no pillar is mounted, which would give an empty one. */
  require_roots?: boolean;
}

export interface PillarReply extends Reply<Mapping> {
  /** With `explain`: what set each key, by its colon path. */
  origins?: Record<string, Origin>;
}

export interface CheckRequest extends MinionRequest {
  /** Absent: the highstate. */
  sls?: string[];
  /** Which of the pillar's values show as `***`. Default: the setting `mask`, which is `all` unless it is changed. */
  mask?: 'all' | 'secrets' | 'none';
  /** Findings to leave out. */
  ignore?: {
    /** A finding's code. */
    code?: string;
    /** A glob of files. */
    path?: string;
  }[];
  /** Adds `needs`, whose arguments are not masked. */
  show_needs?: boolean;
}

export interface Finding {
  /** A stable name. */
  code: string;
  /** What is wrong, and what to do. */
  detail: string;
  /** `detail` with `<pillar KEY>` in place of each `***` whose key is known. */
  detail_by_key?: string;
  /** `detail` without its suggestions and cited lines, if it has any. Compare it between two revisions. */
  gist?: string;
  /** Names close to the missing one. */
  suggestions?: string[];
  /** With `missing_source`: the source's URL. */
  source?: string;
  /** With a state or function that only another release of Salt has: its module. */
  module?: string;
  /** With `unanswered`: the function that was called. */
  function?: string;
  /** The name of an SLS that is missing. */
  sls?: string;
  /** With `template_not_found`: its name. */
  template?: string;
  /** With `undefined`: the lookup that found nothing, such as `pillar.mysql`. */
  lookup?: string;
  /** With `missing_source`: the key that `contents_pillar` names. */
  pillar_key?: string;
  /** With `unknown_state` and `unknown_function`: its name, as `module.function`. */
  callee?: string;
  /** Relative to the roots. */
  file?: string;
  /** The template's own line. */
  line?: number;
  /** Whether `file` is in the pillar or in the states. */
  root?: 'pillar' | 'states';
  /** Where the span starts. It counts UTF-16 units from 1, and leaves out a byte order mark. */
  column?: number;
  /** The line where the span ends. */
  end_line?: number;
  /** The column just after the span. */
  end_column?: number;
  severity: 'error' | 'warning';
  /** That of the file. It may be left out for `base`, or the one that was asked for. */
  saltenv?: string;
  fix?: Fix;
}

/** An edit of the finding's file. Its span counts as the finding's does. */
export interface Fix {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  /** The text that takes the place of that span. */
  replacement: string;
  /** Whether it can be applied unseen, as `check --fix` does. Otherwise it is a suggestion. */
  sure: boolean;
}

/** How much was seen. */
export interface Coverage {
  /** How many states were checked. */
  states: number;
  /** The SLS files, pillar files and managed templates that rendered with no unknown value. `/project/check` tells which of their lines ran. */
  checked: {
    /** Relative to the roots. */
    file: string;
    /** Whether `file` is in the pillar or in the states. */
    root: 'pillar' | 'states';
  }[];
  /** Those that depend on a call with no answer. */
  in_part: {
    /** Relative to the roots. */
    file: string;
    /** Whether `file` is in the pillar or in the states. */
    root: 'pillar' | 'states';
  }[];
  /** Those that were not seen. */
  skipped: {
    /** Relative to the roots. */
    file: string;
    /** Whether `file` is in the pillar or in the states. */
    root: 'pillar' | 'states';
    reason: string;
  }[];
  /** The functions that were called and had no answer. */
  unanswered: string[];
}

export interface CheckReply extends Reply<Finding[]> {
  coverage: Coverage;
  /** With `show_needs`: the calls that had no answer, as in a `needs_answer` problem. */
  needs?: Mapping[];
}

export interface GraphRequest extends MinionRequest {
  /** Absent: the highstate. */
  sls?: string[];
  /** Which of the pillar's values show as `***`. Default: the setting `mask`, which is `all` unless it is changed. */
  mask?: 'all' | 'secrets' | 'none';
  /** Adds `text`: the graph in this language. */
  format?: 'dot' | 'mermaid';
}

export interface Graph {
  /** The states come in running order. */
  nodes: GraphNode[];
  edges: GraphEdge[];
}

export interface GraphNode {
  /** Names the node within this reply. */
  id: string;
  /** `file` is an imported file. `missing` is named, but is not in the run. */
  kind: 'sls' | 'file' | 'state' | 'missing';
  /** The SLS's name, the file's path or the state's ID. */
  label: string;
  /** For a state: the node of its SLS. */
  group?: string;
  /** For a state: such as `file.managed`. */
  function?: string;
  /** For a state, if the request has `mask: none`: its `name`, or each of its `names`. */
  names?: string[];
  /** For an SLS: it did not render, so its states and includes are not in the graph. The warning at `failed_at` says why. */
  failed?: boolean;
  failed_at?: Place;
  /** It is part of a ring of states that wait for one another. */
  cycle?: boolean;
  /** Relative to the roots. */
  file?: string;
  /** The template's own line. */
  line?: number;
  /** Whether `file` is in the pillar or in the states. */
  root?: 'pillar' | 'states';
}

export interface GraphEdge {
  /** The node that depends on the other. */
  from: string;
  to: string;
  /** `include`, `import`, or a requisite such as `watch`. A `watch_in` is its reverse `watch`. */
  kind: string;
  /** It is part of a ring of states that wait for one another. */
  cycle?: boolean;
  /** Relative to the roots. */
  file?: string;
  /** The template's own line. */
  line?: number;
  /** Whether `file` is in the pillar or in the states. */
  root?: 'pillar' | 'states';
}

export interface GraphReply extends Reply<Graph> {
  /** With `format`. */
  text?: string;
}

export interface BatchRequest<R extends Route> {
  /** The route to ask. */
  route: R;
  minions: Partial<Requests[R]>[];
  /** In place of `minions`: a compound target over the inventory, such as `web* and G@os:Debian`. */
  target?: string;
  /** The route's fields that the minions share. */
  request?: Partial<Requests[R]>;
}

export interface ProjectCheckRequest {
  /** Absent: the highstate, or with no top file each SLS on its own. */
  sls?: string[];
  /** Checks each SLS on its own, though there is a top file. */
  each?: boolean;
  /** Only these minions of the inventory, such as `web* and G@os:Debian`. */
  target?: string;
  /** Each minion that names no platform is checked on each of these. */
  platforms?: string[];
  /** Findings to leave out. */
  ignore?: {
    /** A finding's code. */
    code?: string;
    /** A glob of files. */
    path?: string;
  }[];
  /** Which of the pillar's values show as `***`. Default: the setting `mask`, which is `all` unless it is changed. */
  mask?: 'all' | 'secrets' | 'none';
  /** Adds each file's `arms` to the coverage. */
  arms?: boolean;
  /** Absent: every saltenv for `/top` and the highstate, otherwise `base`. A commit id works too. */
  saltenv?: string;
  /** Absent: every environment of the pillar roots. */
  pillarenv?: string;
  /** Render from an earlier reply's revision. */
  revision?: string;
  /** The minion's id, also `grains.id` and `opts.id`. Default: `grains.id`, else `minion`. */
  id?: string;
  /** The minion's grains. */
  grains?: Mapping;
  /** The whole pillar. Absent: compiled from the pillar roots. */
  pillar?: Mapping;
  /** Merged over the pillar, like `pillar=` on Salt's command line. */
  pillar_override?: Mapping;
  /** Merged over the minion's default options. */
  opts?: Mapping;
  /** Options that the minion has and `opts` lacks. A template that reads one fails. */
  withheld_opts?: string[];
  /** Built-in functions that the minion's own modules replace. Their calls need an answer. */
  overridden?: string[];
  /** Results for the functions that need the minion. */
  answers?: Answer[];
  /** What a call with no answer does. Default: `unknown` for `/check` and `/diff`, otherwise `fail`. */
  on_unanswered?: 'fail' | 'unknown';
  /** Texts by path, laid over the saltenv's files. */
  files?: Record<string, string>;
  /** Texts by path, laid over the files of the pillar environment. It needs the scope `pillar`. */
  pillar_files?: Record<string, string>;
  profile?: Profile;
  /** Fixes the clock: an ISO 8601 time, or seconds since 1970. */
  now?: string | number;
  /** Fixes the random filters. */
  seed?: number | string;
}

export interface ProjectCheckReply {
  /** Each finding once, by file and line. */
  data: FleetFinding[];
  /** No finding has more than one. */
  causes: Cause[];
  /** What could not be seen. */
  warnings: Warning[];
  summary: {
    minions: number;
    /** How many SLS were checked each on its own. */
    entry_points?: number;
    errors: number;
    warnings: number;
  };
  coverage: ProjectCoverage;
  /** What was assumed, such as the minions and their platform. */
  notes: string[];
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface FleetFinding {
  /** A stable name. */
  code: string;
  /** What is wrong, and what to do. */
  detail: string;
  /** `detail` with `<pillar KEY>` in place of each `***` whose key is known. */
  detail_by_key?: string;
  /** `detail` without its suggestions and cited lines, if it has any. Compare it between two revisions. */
  gist?: string;
  /** Names close to the missing one. */
  suggestions?: string[];
  /** With `missing_source`: the source's URL. */
  source?: string;
  /** With a state or function that only another release of Salt has: its module. */
  module?: string;
  /** With `unanswered`: the function that was called. */
  function?: string;
  /** The name of an SLS that is missing. */
  sls?: string;
  /** With `template_not_found`: its name. */
  template?: string;
  /** With `undefined`: the lookup that found nothing, such as `pillar.mysql`. */
  lookup?: string;
  /** With `missing_source`: the key that `contents_pillar` names. */
  pillar_key?: string;
  /** With `unknown_state` and `unknown_function`: its name, as `module.function`. */
  callee?: string;
  /** Relative to the roots. */
  file?: string;
  /** The template's own line. */
  line?: number;
  /** Whether `file` is in the pillar or in the states. */
  root?: 'pillar' | 'states';
  /** Where the span starts. It counts UTF-16 units from 1, and leaves out a byte order mark. */
  column?: number;
  /** The line where the span ends. */
  end_line?: number;
  /** The column just after the span. */
  end_column?: number;
  severity: 'error' | 'warning';
  /** That of the file. It may be left out for `base`, or the one that was asked for. */
  saltenv?: string;
  fix?: Fix;
  /** A state file's lines around the finding. */
  excerpt?: string;
  /** Those that have it. None if it was found with no minion. */
  minions: string[];
}

/** The likely cause of several findings. */
export interface Cause {
  kind: 'pillar' | 'grain' | 'root' | 'files' | 'module' | 'line';
  /** What they share, such as the key or the module. With `kind`, it identifies the cause. */
  subject: string;
  /** The cause, with a count. */
  detail: string;
  /** What to do about it. */
  remedy: string;
  /** Their places in `data`, from 0. All have the same severity. */
  findings: number[];
}

export interface ProjectCoverage {
  /** How many states were checked for the minions. */
  states: number;
  lines: LineCounts;
  /** The files of which every line ran for a minion, with no unknown value. */
  checked: CoveredFile[];
  /** The others of which some lines ran. */
  in_part: CoveredFile[];
  /** Those that were checked only with no minion. */
  read: CoveredFile[];
  /** Those that were not seen at all. */
  skipped: CoveredFile[];
  /** The functions that were called and had no answer. */
  unanswered: string[];
}

/** How many lines were seen, and how. Blank lines are not counted. */
export interface LineCounts {
  /** Those that ran for a minion. */
  ran: number;
  /** Those that were checked with no minion. */
  read: number;
  not_seen: number;
}

export interface CoveredFile {
  /** Relative to the roots. */
  file: string;
  /** Whether `file` is in the pillar or in the states. */
  root: 'pillar' | 'states';
  /** Given where an earlier saltenv has another file of that path. */
  saltenv?: string;
  /** Why it has lines that were not seen. */
  reason?: string;
  lines: LineCounts;
  /** The lines that ran for no minion. */
  not_run?: number[][];
  /** Those of them that were not even read. */
  not_seen?: number[][];
  /** With `arms`, for a file in Jinja. */
  arms?: CoveredArm[];
}

/** A part of a template that a render may or may not enter, with the span of its body. */
export interface CoveredArm {
  /** `rest` follows a `break` or `continue`. */
  kind: 'file' | 'if' | 'else' | 'loop' | 'rest' | 'macro';
  /** The test of an `if`, a loop's items or a macro's name. A pillar file's are left out. */
  condition?: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  /** Whether any minion entered it. */
  entered: boolean;
}

export interface ProjectRefsRequest {
  /** A kind, a colon and a name, such as `pillar:app:port`. The kinds are `pillar`, `grain`, `state`, `sls`, `pillar_sls`, `file`, `macro`. */
  subject: string;
  /** Only these minions of the inventory, such as `web* and G@os:Debian`. */
  target?: string;
  /** Each minion that names no platform is checked on each of these. */
  platforms?: string[];
  /** Absent: every saltenv for `/top` and the highstate, otherwise `base`. A commit id works too. */
  saltenv?: string;
  /** Absent: every environment of the pillar roots. */
  pillarenv?: string;
  /** Render from an earlier reply's revision. */
  revision?: string;
  /** The minion's id, also `grains.id` and `opts.id`. Default: `grains.id`, else `minion`. */
  id?: string;
  /** The minion's grains. */
  grains?: Mapping;
  /** The whole pillar. Absent: compiled from the pillar roots. */
  pillar?: Mapping;
  /** Merged over the pillar, like `pillar=` on Salt's command line. */
  pillar_override?: Mapping;
  /** Merged over the minion's default options. */
  opts?: Mapping;
  /** Options that the minion has and `opts` lacks. A template that reads one fails. */
  withheld_opts?: string[];
  /** Built-in functions that the minion's own modules replace. Their calls need an answer. */
  overridden?: string[];
  /** Results for the functions that need the minion. */
  answers?: Answer[];
  /** What a call with no answer does. Default: `unknown` for `/check` and `/diff`, otherwise `fail`. */
  on_unanswered?: 'fail' | 'unknown';
  /** Texts by path, laid over the saltenv's files. */
  files?: Record<string, string>;
  /** Texts by path, laid over the files of the pillar environment. It needs the scope `pillar`. */
  pillar_files?: Record<string, string>;
  profile?: Profile;
  /** Fixes the clock: an ISO 8601 time, or seconds since 1970. */
  now?: string | number;
  /** Fixes the random filters. */
  seed?: number | string;
}

export interface ProjectRefsReply {
  /** By file and line. */
  data: Reference[];
  /** How many minions were run. */
  minions: number;
  /** What was assumed, and what could not be seen. */
  notes: string[];
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface Reference {
  /** A `use` spells the name out. A `computed` one came to it in a run, and a `possible` one could. `whole` goes through a dict that holds the key, prints it or hands it on. */
  kind: 'declaration' | 'use' | 'computed' | 'possible' | 'whole';
  /** Relative to the roots. */
  file: string;
  /** Whether `file` is in the pillar or in the states. */
  root: 'pillar' | 'states';
  /** Given for a file of another saltenv. */
  saltenv?: string;
  line: number;
  column: number;
  end_line: number;
  /** Just past the last character. */
  end_column: number;
  /** Those that reach it. */
  minions: string[];
}

export interface ProjectUnusedRequest {
  /** Only these minions of the inventory, such as `web* and G@os:Debian`. */
  target?: string;
  /** Each minion that names no platform is checked on each of these. */
  platforms?: string[];
  /** Absent: every saltenv for `/top` and the highstate, otherwise `base`. A commit id works too. */
  saltenv?: string;
  /** Absent: every environment of the pillar roots. */
  pillarenv?: string;
  /** Render from an earlier reply's revision. */
  revision?: string;
  /** The minion's id, also `grains.id` and `opts.id`. Default: `grains.id`, else `minion`. */
  id?: string;
  /** The minion's grains. */
  grains?: Mapping;
  /** The whole pillar. Absent: compiled from the pillar roots. */
  pillar?: Mapping;
  /** Merged over the pillar, like `pillar=` on Salt's command line. */
  pillar_override?: Mapping;
  /** Merged over the minion's default options. */
  opts?: Mapping;
  /** Options that the minion has and `opts` lacks. A template that reads one fails. */
  withheld_opts?: string[];
  /** Built-in functions that the minion's own modules replace. Their calls need an answer. */
  overridden?: string[];
  /** Results for the functions that need the minion. */
  answers?: Answer[];
  /** What a call with no answer does. Default: `unknown` for `/check` and `/diff`, otherwise `fail`. */
  on_unanswered?: 'fail' | 'unknown';
  /** Texts by path, laid over the saltenv's files. */
  files?: Record<string, string>;
  /** Texts by path, laid over the files of the pillar environment. It needs the scope `pillar`. */
  pillar_files?: Record<string, string>;
  profile?: Profile;
  /** Fixes the clock: an ISO 8601 time, or seconds since 1970. */
  now?: string | number;
  /** Fixes the random filters. */
  seed?: number | string;
}

export interface ProjectUnusedReply {
  /** What nothing can use. The span is all of a key or a macro, or a file's start. */
  data: Unused[];
  /** What nothing names, and a computed name or an absent SLS could use all the same. */
  doubtful: Doubtful[];
  /** How many minions were run. */
  minions: number;
  /** What was assumed, and what could not be seen. */
  notes: string[];
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface Unused {
  kind: 'sls' | 'source' | 'macro' | 'pillar';
  /** The SLS's name, the source's path, the macro's name or the pillar's key. */
  name: string;
  /** Relative to the roots. */
  file: string;
  /** Whether `file` is in the pillar or in the states. */
  root: 'pillar' | 'states';
  /** Given for a file of another saltenv. */
  saltenv?: string;
  line: number;
  column: number;
  end_line: number;
  /** Just past the last character. */
  end_column: number;
}

export interface Doubtful {
  kind: 'sls' | 'source' | 'macro' | 'pillar';
  /** The SLS's name, the source's path, the macro's name or the pillar's key. */
  name: string;
  /** Relative to the roots. */
  file: string;
  /** Whether `file` is in the pillar or in the states. */
  root: 'pillar' | 'states';
  /** Given for a file of another saltenv. */
  saltenv?: string;
  line: number;
  column: number;
  end_line: number;
  /** Just past the last character. */
  end_column: number;
  kept_by: {
    /** Relative to the roots. */
    file?: string;
    /** The template's own line. */
    line?: number;
    /** Whether `file` is in the pillar or in the states. */
    root?: 'pillar' | 'states';
    /** What the line does, or else the reason. */
    detail: string;
  };
}

export interface DiffRequest {
  /** The old side: fields laid over `request`, such as `saltenv`, `revision` or `pillar`. */
  from: Omit<StatesRequest, 'format'>;
  /** The new side, in the same way. */
  to: Omit<StatesRequest, 'format'>;
  /** The fields of `/states` that the sides and the minions share. */
  request?: Omit<StatesRequest, 'format'>;
  minions: Omit<StatesRequest, 'format'>[];
  /** In place of `minions`: a compound target over the inventory, such as `web* and G@os:Debian`. */
  target?: string;
  /** Which of the pillar's values show as `***`. Default: the setting `mask`, which is `all` unless it is changed. */
  mask?: 'all' | 'secrets' | 'none';
  /** Shows the pillar's values in the changes, but not in errors. `mask` overrides it. */
  show_pillar?: boolean;
}

export interface DiffReply {
  /** Minions with the same changes share an entry, and those with none are left out. */
  data: {
    minions: string[];
    outcome: Outcome;
    changes: Change[];
    error?: Problem;
  }[];
  /** Of all minions and both sides, each once. */
  warnings: Warning[];
  files: FileAccounts;
  /** Counts of minions. */
  summary: {
    minions: number;
    unchanged: number;
    newly_fails: number;
    changes: number;
    fixed: number;
    still_fails: number;
  };
  coverage: {
    /** How many states were compared. */
    states: number;
    /** The minions of which none was. */
    not_compared: string[];
    /** The minions that the inventory lacks, and that were not compared. */
    did_not_return?: string[];
  };
  /** Names the content of the roots. Send it back to render from the same files. */
  from_revision: string;
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

/** The entries of a diff come in this order. */
export type Outcome = 'newly_fails' | 'changes' | 'fixed' | 'still_fails';

export interface Change {
  id: string;
  sls: string;
  /** What happens to the state. */
  kind: 'added' | 'removed' | 'changed';
  /** Such as `file.managed`. */
  state: string;
  name: string;
  /** Those that differ. A key inside one is named by its colon path. A side that lacks it has no value. */
  arguments?: {
    name: string;
    from?: unknown;
    to?: unknown;
  }[];
  /** The managed files that differ, each with a unified diff, an error or a note. */
  files?: {
    name: string;
    diff?: string;
    error?: Problem;
    note?: string;
  }[];
  /** The same change, with `<pillar KEY>` in place of each `***` whose key is known. */
  by_key?: {
    id: string;
    sls: string;
    /** What happens to the state. */
    kind: 'added' | 'removed' | 'changed';
    /** Such as `file.managed`. */
    state: string;
    name: string;
    /** Those that differ. A key inside one is named by its colon path. A side that lacks it has no value. */
    arguments?: {
      name: string;
      from?: unknown;
      to?: unknown;
    }[];
    /** The managed files that differ, each with a unified diff, an error or a note. */
    files?: {
      name: string;
      diff?: string;
      error?: Problem;
      note?: string;
    }[];
  };
}

/** Each changed file stands under one of these. In an upgrade, so does each file that Salt renders or loads. */
export interface FileAccounts {
  /** Read by a minion, with a part in what `data` shows. */
  shown: FileAccount[];
  /** Proved to reach no compared minion. */
  unreached: FileAccount[];
  /** They may do what `data` does not show. */
  not_compared: FileAccount[];
}

export interface FileAccount {
  /** Only the command sees the files of a checkout that lie outside the roots. */
  root: 'states' | 'pillar' | 'extensions' | 'config' | 'outside';
  /** Its path in that root. */
  file: string;
  /** If it is not the one that is compared. */
  saltenv?: string;
  /** Why it reaches no minion, or was not compared. */
  reason?: string;
}

export interface UpgradeRequest {
  from?: Release;
  to: Release;
  /** The fields of `/states` that the sides and the minions share. */
  request?: Omit<StatesRequest, 'format'>;
  minions: Omit<StatesRequest, 'format'>[];
  /** In place of `minions`: a compound target over the inventory, such as `web* and G@os:Debian`. */
  target?: string;
  /** Which of the pillar's values show as `***`. Default: the setting `mask`, which is `all` unless it is changed. */
  mask?: 'all' | 'secrets' | 'none';
  /** Shows the pillar's values in the changes, but not in errors. `mask` overrides it. */
  show_pillar?: boolean;
}

/** A major version of Salt. An absent `from` is each minion's own, by its `saltversion` grain. */
export type Release = '3006' | '3007' | '3008';

export interface UpgradeReply {
  /** Each effect once, with its minions. */
  data: Effect[];
  /** What could not be seen. */
  warnings: Warning[];
  files: FileAccounts;
  /** Counts of minions. One may count under several kinds. */
  summary: {
    minions: number;
    unaffected: number;
    fails: number;
    gone: number;
    differs: number;
    order: number;
    warns: number;
  };
  coverage: {
    /** How many states were compared. */
    states: number;
    /** The minions with files that fail under both releases. */
    in_part: string[];
    /** The minions of which no state was compared. */
    not_compared: string[];
    /** The minions that the inventory lacks, and that were not compared. */
    did_not_return?: string[];
  };
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface Effect {
  /** The effects come in this order. */
  kind: 'fails' | 'gone' | 'differs' | 'order' | 'warns';
  /** As in an error or a finding. */
  code?: string;
  detail: string;
  /** As in an error. */
  detail_by_key?: string;
  /** Relative to the roots. */
  file?: string;
  /** The template's own line. */
  line?: number;
  /** Whether `file` is in the pillar or in the states. */
  root?: 'pillar' | 'states';
  /** The difference between the releases that brings it about. */
  cause?: string;
  /** With `gone`: the module. Its effects stand together. */
  module?: string;
  /** With `gone`: the extension that has the module now, where Salt's own notice names one. */
  extension?: string;
  /** With `order`: the path, package or service of both states. These effects come first. */
  both_touch?: string;
  change?: Change;
  minions: string[];
}

export interface MinionsRequest {
  /** A compound target, such as `web* and G@os:Debian`. Absent: all minions. */
  target?: string;
  /** Render from an earlier reply's revision. */
  revision?: string;
}

export interface MinionsReply {
  /** By id. Empty if no inventory is mounted. */
  data: {
    id: string;
    /** If the inventory gives it one. */
    platform?: string;
    /** If the inventory has that grain. */
    osfinger?: string;
  }[];
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface VariablesReply {
  data: Variable[];
}

export interface Variable {
  name: string;
  meaning: string;
  [field: string]: unknown;
}

export interface FunctionsReply {
  data: Functions;
}

/** Signatures by name. */
export interface Functions {
  functions: Record<string, string>;
  filters: Record<string, string>;
  tests: Record<string, string>;
  globals: Record<string, string>;
  host_filters: string[];
}

export interface PlatformsReply {
  /** Each platform's grains, by its name. */
  data: Record<string, Mapping>;
}

export interface SlsRequest {
  /** Default: `base`. */
  saltenv?: string;
  /** Render from an earlier reply's revision. */
  revision?: string;
}

export interface SlsReply {
  /** Sorted. */
  data: string[];
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface FilesRequest {
  /** Default: `states`. */
  root?: 'states' | 'pillar';
  /** An environment of that root. Default: `base`, or else its first. */
  saltenv?: string;
  /** Render from an earlier reply's revision. */
  revision?: string;
  /** Adds `matches`: the lines that hold this text, in any case. */
  search?: string;
}

export interface FilesReply {
  /** Every path, sorted. */
  data: string[];
  /** The environment that was listed. */
  saltenv: string;
  /** All environments of that root. */
  saltenvs: string[];
  /** With `search`. */
  matches?: {
    file: string;
    line: number;
    text: string;
  }[];
  /** With `search`: false if it stopped early, at its limit of matches or of text. */
  complete?: boolean;
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface FileRequest {
  /** Relative to the roots. */
  path: string;
  /** Default: `states`. */
  root?: 'states' | 'pillar';
  /** An environment of that root. Default: `base`, or else its first. */
  saltenv?: string;
  /** Render from an earlier reply's revision. */
  revision?: string;
}

export interface FileReply {
  /** As it is stored. */
  text: string;
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface ProjectRolesRequest {
  /** Default: `base`. */
  saltenv?: string;
  /** Render from an earlier reply's revision. */
  revision?: string;
  /** Texts by path, laid over the saltenv's files. */
  files?: Record<string, string>;
}

export interface ProjectRolesReply {
  /** Every file of the saltenv. */
  data: FileRole[];
  /** The path of the top file that is in use. */
  top: string;
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface FileRole {
  /** Relative to the roots. */
  file: string;
  /** `data` is a file that nothing is seen to render or import. */
  role: 'state' | 'orchestration' | 'reactor' | 'winrepo' | 'top' | 'pillar' | 'template' | 'import' | 'data';
  /** The SLS name that leads to it, if one does. */
  sls?: string;
  /** Its template engine, if it has one. For `data`, the one that its name's ending suggests. */
  engine?: string;
}

export interface ProjectHoverRequest {
  /** Its path in the roots, or in `files` or `pillar_files`. */
  file: string;
  /** Default: `states`. `pillar` needs that scope. */
  root?: 'states' | 'pillar';
  /** From 1. */
  line: number;
  /** It counts UTF-16 units from 1, and leaves out a byte order mark. */
  column: number;
  /** The render in which the file is seen, as `/render` names it. */
  render?: {
    /** An SLS name, such as `chrony.config`. */
    sls?: string;
    /** The path of a file template in the roots. */
    path?: string;
    /** With `path`: the SLS whose path variables the file gets. */
    from_sls?: string;
    /** More variables. */
    context?: Mapping;
    /** The parts of `context` that are not known yet. Whatever depends on them prints `<computed>`. */
    unknown?: string[];
    /** An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as `jinja|yaml`. */
    renderer?: string;
  };
  /** In place of `render`: the map in which the file is seen. */
  map?: {
    /** A map file, or a `.yaml` or `.json` file. */
    path: string;
    /** The SLS that imports it. */
    from_sls?: string;
  };
  /** Which of the pillar's values show as `***`. Default: the setting `mask`, which is `all` unless it is changed. */
  mask?: 'all' | 'secrets' | 'none';
  /** The run in which the file is seen. Absent: the highstate. */
  sls?: string[];
  /** Absent: every saltenv for `/top` and the highstate, otherwise `base`. A commit id works too. */
  saltenv?: string;
  /** Absent: every environment of the pillar roots. */
  pillarenv?: string;
  /** Render from an earlier reply's revision. */
  revision?: string;
  /** The minion's id, also `grains.id` and `opts.id`. Default: `grains.id`, else `minion`. */
  id?: string;
  /** A built-in set of grains from `GET /platforms`. `grains` is merged over it. */
  platform?: string;
  /** The minion's grains. */
  grains?: Mapping;
  /** The whole pillar. Absent: compiled from the pillar roots. */
  pillar?: Mapping;
  /** Merged over the pillar, like `pillar=` on Salt's command line. */
  pillar_override?: Mapping;
  /** Merged over the minion's default options. */
  opts?: Mapping;
  /** Options that the minion has and `opts` lacks. A template that reads one fails. */
  withheld_opts?: string[];
  /** Built-in functions that the minion's own modules replace. Their calls need an answer. */
  overridden?: string[];
  /** Results for the functions that need the minion. */
  answers?: Answer[];
  /** What a call with no answer does. Default: `unknown` for `/check` and `/diff`, otherwise `fail`. */
  on_unanswered?: 'fail' | 'unknown';
  /** Texts by path, laid over the saltenv's files. */
  files?: Record<string, string>;
  /** Texts by path, laid over the files of the pillar environment. It needs the scope `pillar`. */
  pillar_files?: Record<string, string>;
  profile?: Profile;
  /** Fixes the clock: an ISO 8601 time, or seconds since 1970. */
  now?: string | number;
  /** Fixes the random filters. */
  seed?: number | string;
  /** `false` neither reads nor writes the result cache. */
  cache?: boolean;
}

export interface ProjectHoverReply {
  data?: Hover;
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

/** Absent if there is nothing to say. */
export interface Hover {
  line: number;
  column: number;
  end_line: number;
  /** Just past the last character. */
  end_column: number;
  /** Several in a loop or a macro. */
  values: {
    /** Python's name for it. */
    type: string;
    /** As Python writes it, and masked. It may have several lines. */
    text: string;
    /** What set it, and then what that replaced. */
    set_by: Setter[];
  }[];
  /** Whether it had further values. */
  has_more: boolean;
  /** For a path variable: what Salt's releases give. */
  by_release: {
    releases: string[];
    values: string[];
  }[];
  /** For a variable that Salt gives. Backticks mark code. */
  meaning?: string;
  /** For a state or an execution function. */
  callable?: {
    /** Such as `file.managed`. */
    name: string;
    release: string;
    /** The parameters, for each platform on which they differ. */
    signatures: string[][];
    /** Its page in Salt's manual. */
    url?: string;
    /** Such as that it is deprecated. */
    note?: string;
  };
  /** What was assumed. */
  notes: string[];
}

export interface Setter {
  /** Only `file` has a place. */
  source: 'file' | 'pillar' | 'grains' | 'opts';
  /** Relative to the roots. */
  file?: string;
  /** The template's own line. */
  line?: number;
  /** Whether `file` is in the pillar or in the states. */
  root?: 'pillar' | 'states';
}

export interface ProjectCompletionsRequest {
  /** Its path in the roots, or in `files` or `pillar_files`. */
  file: string;
  /** Default: `states`. `pillar` needs that scope. */
  root?: 'states' | 'pillar';
  /** From 1. */
  line: number;
  /** It counts UTF-16 units from 1, and leaves out a byte order mark. */
  column: number;
  /** The render in which the file is seen, as `/render` names it. */
  render?: {
    /** An SLS name, such as `chrony.config`. */
    sls?: string;
    /** The path of a file template in the roots. */
    path?: string;
    /** With `path`: the SLS whose path variables the file gets. */
    from_sls?: string;
    /** More variables. */
    context?: Mapping;
    /** The parts of `context` that are not known yet. Whatever depends on them prints `<computed>`. */
    unknown?: string[];
    /** An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as `jinja|yaml`. */
    renderer?: string;
  };
  /** In place of `render`: the map in which the file is seen. */
  map?: {
    /** A map file, or a `.yaml` or `.json` file. */
    path: string;
    /** The SLS that imports it. */
    from_sls?: string;
  };
  /** Which of the pillar's values show as `***`. Default: the setting `mask`, which is `all` unless it is changed. */
  mask?: 'all' | 'secrets' | 'none';
  /** The run in which the file is seen. Absent: the highstate. */
  sls?: string[];
  /** Absent: every saltenv for `/top` and the highstate, otherwise `base`. A commit id works too. */
  saltenv?: string;
  /** Absent: every environment of the pillar roots. */
  pillarenv?: string;
  /** Render from an earlier reply's revision. */
  revision?: string;
  /** The minion's id, also `grains.id` and `opts.id`. Default: `grains.id`, else `minion`. */
  id?: string;
  /** A built-in set of grains from `GET /platforms`. `grains` is merged over it. */
  platform?: string;
  /** The minion's grains. */
  grains?: Mapping;
  /** The whole pillar. Absent: compiled from the pillar roots. */
  pillar?: Mapping;
  /** Merged over the pillar, like `pillar=` on Salt's command line. */
  pillar_override?: Mapping;
  /** Merged over the minion's default options. */
  opts?: Mapping;
  /** Options that the minion has and `opts` lacks. A template that reads one fails. */
  withheld_opts?: string[];
  /** Built-in functions that the minion's own modules replace. Their calls need an answer. */
  overridden?: string[];
  /** Results for the functions that need the minion. */
  answers?: Answer[];
  /** What a call with no answer does. Default: `unknown` for `/check` and `/diff`, otherwise `fail`. */
  on_unanswered?: 'fail' | 'unknown';
  /** Texts by path, laid over the saltenv's files. */
  files?: Record<string, string>;
  /** Texts by path, laid over the files of the pillar environment. It needs the scope `pillar`. */
  pillar_files?: Record<string, string>;
  profile?: Profile;
  /** Fixes the clock: an ISO 8601 time, or seconds since 1970. */
  now?: string | number;
  /** Fixes the random filters. */
  seed?: number | string;
  /** `false` neither reads nor writes the result cache. */
  cache?: boolean;
}

export interface ProjectCompletionsReply {
  /** Absent where we know of nothing. */
  data?: {
    line: number;
    column: number;
    end_line: number;
    /** Just past the last character. */
    end_column: number;
    /** The likeliest first. Each replaces the span, which ends at the place. */
    items: Completion[];
    /** Whether more would fit. */
    partial: boolean;
  };
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface Completion {
  label: string;
  kind:
    | 'keyword'
    | 'module'
    | 'function'
    | 'method'
    | 'argument'
    | 'variable'
    | 'key'
    | 'state'
    | 'value'
    | 'file'
    | 'folder';
  /** A signature, a masked value, or where it is declared. */
  detail?: string;
  /** What to write, if not the label. */
  insert?: string;
  deprecated?: boolean;
  /** A change further left that must go with it. */
  also?: {
    line: number;
    column: number;
    end_line: number;
    /** Just past the last character. */
    end_column: number;
    /** The text that takes the place of that span. */
    replacement: string;
  };
}

export interface ProjectDefinitionsRequest {
  /** Its path in the roots, or in `files` or `pillar_files`. */
  file: string;
  /** Default: `states`. `pillar` needs that scope. */
  root?: 'states' | 'pillar';
  /** From 1. */
  line: number;
  /** It counts UTF-16 units from 1, and leaves out a byte order mark. */
  column: number;
  /** The render in which the file is seen, as `/render` names it. */
  render?: {
    /** An SLS name, such as `chrony.config`. */
    sls?: string;
    /** The path of a file template in the roots. */
    path?: string;
    /** With `path`: the SLS whose path variables the file gets. */
    from_sls?: string;
    /** More variables. */
    context?: Mapping;
    /** The parts of `context` that are not known yet. Whatever depends on them prints `<computed>`. */
    unknown?: string[];
    /** An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as `jinja|yaml`. */
    renderer?: string;
  };
  /** In place of `render`: the map in which the file is seen. */
  map?: {
    /** A map file, or a `.yaml` or `.json` file. */
    path: string;
    /** The SLS that imports it. */
    from_sls?: string;
  };
  /** Which of the pillar's values show as `***`. Default: the setting `mask`, which is `all` unless it is changed. */
  mask?: 'all' | 'secrets' | 'none';
  /** The run in which the file is seen. Absent: the highstate. */
  sls?: string[];
  /** Absent: every saltenv for `/top` and the highstate, otherwise `base`. A commit id works too. */
  saltenv?: string;
  /** Absent: every environment of the pillar roots. */
  pillarenv?: string;
  /** Render from an earlier reply's revision. */
  revision?: string;
  /** The minion's id, also `grains.id` and `opts.id`. Default: `grains.id`, else `minion`. */
  id?: string;
  /** A built-in set of grains from `GET /platforms`. `grains` is merged over it. */
  platform?: string;
  /** The minion's grains. */
  grains?: Mapping;
  /** The whole pillar. Absent: compiled from the pillar roots. */
  pillar?: Mapping;
  /** Merged over the pillar, like `pillar=` on Salt's command line. */
  pillar_override?: Mapping;
  /** Merged over the minion's default options. */
  opts?: Mapping;
  /** Options that the minion has and `opts` lacks. A template that reads one fails. */
  withheld_opts?: string[];
  /** Built-in functions that the minion's own modules replace. Their calls need an answer. */
  overridden?: string[];
  /** Results for the functions that need the minion. */
  answers?: Answer[];
  /** What a call with no answer does. Default: `unknown` for `/check` and `/diff`, otherwise `fail`. */
  on_unanswered?: 'fail' | 'unknown';
  /** Texts by path, laid over the saltenv's files. */
  files?: Record<string, string>;
  /** Texts by path, laid over the files of the pillar environment. It needs the scope `pillar`. */
  pillar_files?: Record<string, string>;
  profile?: Profile;
  /** Fixes the clock: an ISO 8601 time, or seconds since 1970. */
  now?: string | number;
  /** Fixes the random filters. */
  seed?: number | string;
  /** `false` neither reads nor writes the result cache. */
  cache?: boolean;
}

export interface ProjectDefinitionsReply {
  data: Definition[];
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface Definition {
  /** Relative to the roots. */
  file: string;
  /** Whether `file` is in the pillar or in the states. */
  root: 'pillar' | 'states';
  /** Given for a file of another saltenv. */
  saltenv?: string;
  line: number;
  column: number;
  end_line: number;
  /** Just past the last character. */
  end_column: number;
}

export interface ProjectReferencesRequest {
  /** Its path in the roots, or in `files` or `pillar_files`. */
  file: string;
  /** Default: `states`. `pillar` needs that scope. */
  root?: 'states' | 'pillar';
  /** From 1. */
  line: number;
  /** It counts UTF-16 units from 1, and leaves out a byte order mark. */
  column: number;
  /** The render in which the file is seen, as `/render` names it. */
  render?: {
    /** An SLS name, such as `chrony.config`. */
    sls?: string;
    /** The path of a file template in the roots. */
    path?: string;
    /** With `path`: the SLS whose path variables the file gets. */
    from_sls?: string;
    /** More variables. */
    context?: Mapping;
    /** The parts of `context` that are not known yet. Whatever depends on them prints `<computed>`. */
    unknown?: string[];
    /** An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as `jinja|yaml`. */
    renderer?: string;
  };
  /** In place of `render`: the map in which the file is seen. */
  map?: {
    /** A map file, or a `.yaml` or `.json` file. */
    path: string;
    /** The SLS that imports it. */
    from_sls?: string;
  };
  /** Which of the pillar's values show as `***`. Default: the setting `mask`, which is `all` unless it is changed. */
  mask?: 'all' | 'secrets' | 'none';
  /** The run in which the file is seen. Absent: the highstate. */
  sls?: string[];
  /** Absent: every saltenv for `/top` and the highstate, otherwise `base`. A commit id works too. */
  saltenv?: string;
  /** Absent: every environment of the pillar roots. */
  pillarenv?: string;
  /** Render from an earlier reply's revision. */
  revision?: string;
  /** The minion's id, also `grains.id` and `opts.id`. Default: `grains.id`, else `minion`. */
  id?: string;
  /** A built-in set of grains from `GET /platforms`. `grains` is merged over it. */
  platform?: string;
  /** The minion's grains. */
  grains?: Mapping;
  /** The whole pillar. Absent: compiled from the pillar roots. */
  pillar?: Mapping;
  /** Merged over the pillar, like `pillar=` on Salt's command line. */
  pillar_override?: Mapping;
  /** Merged over the minion's default options. */
  opts?: Mapping;
  /** Options that the minion has and `opts` lacks. A template that reads one fails. */
  withheld_opts?: string[];
  /** Built-in functions that the minion's own modules replace. Their calls need an answer. */
  overridden?: string[];
  /** Results for the functions that need the minion. */
  answers?: Answer[];
  /** What a call with no answer does. Default: `unknown` for `/check` and `/diff`, otherwise `fail`. */
  on_unanswered?: 'fail' | 'unknown';
  /** Texts by path, laid over the saltenv's files. */
  files?: Record<string, string>;
  /** Texts by path, laid over the files of the pillar environment. It needs the scope `pillar`. */
  pillar_files?: Record<string, string>;
  profile?: Profile;
  /** Fixes the clock: an ISO 8601 time, or seconds since 1970. */
  now?: string | number;
  /** Fixes the random filters. */
  seed?: number | string;
  /** `false` neither reads nor writes the result cache. */
  cache?: boolean;
}

export interface ProjectReferencesReply {
  /** By file and line. */
  data: Reference[];
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface ProjectFixesRequest {
  /** Its path in the roots, or in `files` or `pillar_files`. */
  file: string;
  /** Default: `states`. `pillar` needs that scope. */
  root?: 'states' | 'pillar';
  /** The render in which the file is seen, as `/render` names it. */
  render?: {
    /** An SLS name, such as `chrony.config`. */
    sls?: string;
    /** The path of a file template in the roots. */
    path?: string;
    /** With `path`: the SLS whose path variables the file gets. */
    from_sls?: string;
    /** More variables. */
    context?: Mapping;
    /** The parts of `context` that are not known yet. Whatever depends on them prints `<computed>`. */
    unknown?: string[];
    /** An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as `jinja|yaml`. */
    renderer?: string;
  };
  /** In place of `render`: the map in which the file is seen. */
  map?: {
    /** A map file, or a `.yaml` or `.json` file. */
    path: string;
    /** The SLS that imports it. */
    from_sls?: string;
  };
  /** Which of the pillar's values show as `***`. Default: the setting `mask`, which is `all` unless it is changed. */
  mask?: 'all' | 'secrets' | 'none';
  /** The run in which the file is seen. Absent: the highstate. */
  sls?: string[];
  /** Absent: every saltenv for `/top` and the highstate, otherwise `base`. A commit id works too. */
  saltenv?: string;
  /** Absent: every environment of the pillar roots. */
  pillarenv?: string;
  /** Render from an earlier reply's revision. */
  revision?: string;
  /** The minion's id, also `grains.id` and `opts.id`. Default: `grains.id`, else `minion`. */
  id?: string;
  /** A built-in set of grains from `GET /platforms`. `grains` is merged over it. */
  platform?: string;
  /** The minion's grains. */
  grains?: Mapping;
  /** The whole pillar. Absent: compiled from the pillar roots. */
  pillar?: Mapping;
  /** Merged over the pillar, like `pillar=` on Salt's command line. */
  pillar_override?: Mapping;
  /** Merged over the minion's default options. */
  opts?: Mapping;
  /** Options that the minion has and `opts` lacks. A template that reads one fails. */
  withheld_opts?: string[];
  /** Built-in functions that the minion's own modules replace. Their calls need an answer. */
  overridden?: string[];
  /** Results for the functions that need the minion. */
  answers?: Answer[];
  /** What a call with no answer does. Default: `unknown` for `/check` and `/diff`, otherwise `fail`. */
  on_unanswered?: 'fail' | 'unknown';
  /** Texts by path, laid over the saltenv's files. */
  files?: Record<string, string>;
  /** Texts by path, laid over the files of the pillar environment. It needs the scope `pillar`. */
  pillar_files?: Record<string, string>;
  profile?: Profile;
  /** Fixes the clock: an ISO 8601 time, or seconds since 1970. */
  now?: string | number;
  /** Fixes the random filters. */
  seed?: number | string;
  /** `false` neither reads nor writes the result cache. */
  cache?: boolean;
}

export interface ProjectFixesReply {
  /** Of the file's first 100 findings, those that have an action. */
  data: Mendable[];
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface Mendable {
  /** As in the finding. */
  code: string;
  detail: string;
  line: number;
  column: number;
  end_line: number;
  /** Just past the last character. */
  end_column: number;
  actions: {
    /** `silence` adds a comment that changes no output. */
    kind: 'fix' | 'silence';
    title: string;
    /** Whether it can be applied unseen. */
    sure: boolean;
    line: number;
    column: number;
    end_line: number;
    /** Just past the last character. */
    end_column: number;
    /** The text that takes the place of that span. */
    replacement: string;
  }[];
}

export interface RootsReply {
  /** The mounts. */
  data: {
    name: string;
    /** The setting that it comes from. */
    kind:
      | 'file_roots'
      | 'pillar_roots'
      | 'gitfs'
      | 'git_pillar'
      | 'stack'
      | 'file_tree'
      | 'extension_modules'
      | 'minions';
    /** Without its credentials. */
    url?: string;
    saltenvs: string[];
    /** Of this root's content. */
    revision?: string;
    /** For git: the commit of each environment. */
    commits?: Record<string, string>;
    /** Seconds since it was last read with success. */
    age?: number;
    /** What is wrong, if anything. */
    error?: string;
    /** The symlinks that lead out of the roots and may hide states. */
    warning?: string;
  }[];
  /** Names the content of the roots. Send it back to render from the same files. */
  revision: string;
}

export interface HealthzReply {
  status: 'ok';
}

export interface ReadyzReply {
  status: 'ok';
}

/** The routes that render for one minion. */
export interface Requests {
  render: RenderRequest;
  map: MapRequest;
  context: ContextRequest;
  states: StatesRequest;
  top: TopRequest;
  pillar: PillarRequest;
  check: CheckRequest;
  graph: GraphRequest;
}

export interface Replies {
  render: RenderReply;
  map: MapReply;
  context: ContextReply;
  states: StatesReply;
  top: TopReply;
  pillar: PillarReply;
  check: CheckReply;
  graph: GraphReply;
}

export type Route = keyof Requests;
