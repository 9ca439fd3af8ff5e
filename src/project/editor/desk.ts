/** A folder that an editor keeps open. It reads the files again by itself, and lays the unsaved texts over them. */
import type { MaskLevel } from '../../base/mask-level.js';
import { Dict } from '../../semantics/values/dict.js';
import { type Packed, pack } from '../../service/pack.js';
import type { Minion } from '../check/plan.js';
import { discover } from '../discover/plan.js';
import type { OpenProject } from '../open.js';
import { type Scope, useView, type View } from '../view.js';
import { Places } from './places.js';
import type { ProjectQuestion, RootFile } from './question.js';

/** What the user has chosen. It outlives a Desk, which is opened again when the config changes. */
export interface Preferences {
  /** A minion's name. Absent or unknown: the first. */
  minion?: string;
  mask: MaskLevel;
}

export class Desk {
  readonly places: Places;
  /** By saltenv, while no text changes. */
  private readonly views = new Map<string | undefined, View>();
  private fleet: Promise<readonly Minion[]> | undefined;

  /** `texts` are the open files', by their paths on this machine. Call `changed` after each change of them. */
  constructor(
    readonly project: OpenProject,
    private readonly scope: Scope,
    private readonly texts: ReadonlyMap<string, string>,
    private readonly preferences: Preferences,
  ) {
    this.places = new Places(project.config);
  }

  changed(): void {
    this.views.clear();
  }

  pathOf(file: RootFile): string | undefined {
    return this.places.pathOf(file, (path) => this.texts.has(path));
  }

  /** The files as they are now, for a question about `about`. */
  async question(about?: RootFile): Promise<ProjectQuestion> {
    const view = await this.view(about);
    this.fleet ??= discover(this.project, 'planCheck', { view }).then(({ minions }) => minions);
    const all = await this.fleet;
    const { minion, mask } = this.preferences;
    const chosen = all.find(({ name }) => name === minion) ?? all[0];
    return { view, mask, minions: [chosen, ...all.filter((one) => one !== chosen)] };
  }

  /** The roots keep a snapshot for an hour after its last use, so a View needs no holding. */
  private async view(about?: RootFile): Promise<View> {
    const saltenv = (about?.root === 'states' ? about.saltenv : undefined) ?? this.scope.saltenv;
    const { revision } = await this.project.roots.current();
    const known = this.views.get(saltenv);
    if (known?.ref.revision === revision) return known;
    const view = await useView(this.project, this.scopeIn(saltenv), async (made) => made);
    this.views.set(saltenv, view);
    return view;
  }

  private scopeIn(saltenv: string | undefined): Scope {
    const unsaved = { states: new Dict(), pillar: new Dict() };
    for (const [path, text] of this.texts) {
      const place = this.places.fileAt(path);
      if (place) unsaved[path === this.places.sample ? 'states' : place.root].set(place.file, text);
    }
    const packed = (texts: Dict): Packed | undefined => (texts.size > 0 ? pack(texts) : undefined);
    return { ...this.scope, saltenv, files: packed(unsaved.states), pillarFiles: packed(unsaved.pillar) };
  }
}
