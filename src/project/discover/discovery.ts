/**
 * What a repository says of itself, when no option does. Each choice carries its reason.
 *
 *   layout.ts        makes a Config of it; find-layout.ts joins the parts that follow
 *   survey.ts        lists and reads the folder. Nothing that is found there is trusted
 *   salt-config.ts   a Saltfile and Salt's own config; mapping.ts lays its paths over the checkout
 *   tops.ts          the roots that top files show; saltenvs.ts, those beside them; references.ts, with no top file
 *   formula.ts       FORMULA and dependencies; kitchen.ts reads Test Kitchen's file
 *   fleet.ts         the minions, in a render process. signs.ts brings it a roster and Test Kitchen's suites
 *   made-up.ts       a minion for each entry of the top files; platforms.ts, the systems that they run
 *   describe.ts      all of it as one Discovery
 */
import type { Site } from '../../salt/files/site.js';
import type { Value } from '../../semantics/values/object.js';
import type { Packed } from '../../service/pack.js';

export type Sign =
  | 'default'
  | 'folder_name'
  | 'top_file'
  | 'references'
  | 'saltfile'
  | 'salt_config'
  | 'roster'
  | 'formula'
  | 'kitchen'
  | 'gitmodules'
  | 'gitignore'
  | 'os_map'
  | 'guard';

export interface Reason {
  readonly sign: Sign;
  /** A clause that can follow "since", such as "it has a top.sls". */
  readonly text: string;
  /** The file that it came from, from the project's folder and with slashes. */
  readonly file?: string;
}

export interface Choice<T> {
  readonly value: T;
  readonly reason: Reason;
}

export interface FoundRoot {
  readonly saltenv: string;
  /** Absolute. It may hold a glob or `__env__`. */
  readonly path: string;
  readonly reason: Reason;
}

/** A key of Salt's config, with any path in it made absolute. */
export interface FoundOption extends Choice<Value> {
  readonly key: string;
}

/** Another formula or repository that the tree counts on. */
export interface Dependency {
  readonly name: string;
  /** Its absolute folder, if the checkout holds it. */
  readonly path?: string;
  /** If it is not here: the globs for `private_files` that stand for it. */
  readonly globs: readonly string[];
  readonly reason: Reason;
}

/** What is known before anything is rendered. A list is empty where the operator or a config has the say. */
export interface Layout {
  readonly folder: string;
  /** In the order in which they are searched. */
  readonly fileRoots: readonly FoundRoot[];
  readonly pillarRoots: readonly FoundRoot[];
  /** Whether those have no top file. It is then kept elsewhere, as under `private_pillar: [top]`. */
  readonly hasNoPillarTop: boolean;
  /** Folders that could be the pillar in place of the chosen ones, such as `pillar/prod` beside `pillar/dev`. */
  readonly otherPillars: readonly FoundRoot[];
  /** The outermost folders with SLS files that lie in none of these, from the project's folder. */
  readonly unserved: readonly string[];
  /** For each kind of root of which the master has more than the checkout, a clause that says so. */
  readonly absentRoots: { file_roots?: string; pillar_roots?: string };
  readonly options: readonly FoundOption[];
  /** Present if the options are a master's, as under `saltern.role: master`. */
  readonly role?: Choice<'master'>;
  /** The absolute path of a salt-ssh roster. */
  readonly roster?: Choice<string>;
  /** What salt-ssh's config gives each entry of the roster. */
  readonly rosterDefaults?: Packed;
  /** Present if a Saltfile or a roster shows that the tree is deployed so. */
  readonly saltSsh?: Site['saltSsh'];
  /** The systems that FORMULA and Test Kitchen name, in their own words. */
  readonly systems: readonly Choice<string>[];
  readonly dependencies: readonly Dependency[];
  /** What a found file names, and we do not follow. */
  readonly leftOut: readonly Choice<string>[];
}

/** A target of a top file that no minion matches. */
export interface Unreached {
  readonly target: string;
  readonly root: 'states' | 'pillar';
  readonly why: string;
}

/** What needs the top files rendered. */
export interface FleetChoices {
  /** Empty if the operator gave the platforms, grains or minions. */
  readonly platforms: readonly Choice<string>[];
  /** Each minion's fields of a request as plain data, if it was made up or comes from a found roster. */
  readonly minions: readonly Choice<Readonly<Record<string, unknown>>>[];
  readonly unreached: readonly Unreached[];
}

/** Git's word on what is not in the checkout. Such paths are unknown with no setting. */
export interface Absent {
  /** Paths from the project's folder. */
  readonly submodules: readonly (Choice<string> & { readonly isCheckedOut: boolean })[];
  /** The lines of `.gitignore` files that name a path in a root. */
  readonly ignored: readonly Choice<string>[];
}

export interface Discovery extends Layout, FleetChoices, Absent {}
