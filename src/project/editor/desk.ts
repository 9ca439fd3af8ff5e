/** A folder that an editor keeps open. It reads the files again by itself, and lays the unsaved texts over them. */
import { BOM } from '../../base/lines.js';
import type { MaskLevel } from '../../base/mask-level.js';
import type { SnapshotRef } from '../../roots/manifest.js';
import { textOrNothing } from '../../salt/files/faults.js';
import { Dict } from '../../semantics/values/dict.js';
import { type Packed, pack } from '../../service/pack.js';
import type { FoundConfig } from '../discover/layout.js';
import { openRoots } from '../open.js';
import { misuse, type Project } from '../project.js';
import { Sources } from '../sources.js';
import { plainView, type Scope, useView, type View } from '../view.js';
import { Audience } from './audience.js';
import { Places } from './places.js';
import { PatientPool } from './pool.js';
import type { FileQuestion, ProjectQuestion, Reader, RootFile } from './question.js';

/** What outlives a Desk, which is opened again when the config changes. */
export interface Sitting {
  /** What the command's options say of the minions. */
  readonly scope: Scope;
  /** The open files' texts, by their paths on this machine. */
  readonly texts: ReadonlyMap<string, string>;
  /** The chosen minion's name. */
  minion?: string;
  mask: MaskLevel;
}

/** A hover lists no more minions. */
const MOST_READERS = 50;
/** A check runs beside the editor all day, so it leaves cores and memory free. */
const MOST_IN_BACKGROUND = 3;

export class Desk {
  readonly places: Places;
  readonly audience = new Audience();
  /** By saltenv, while nothing changes. */
  private readonly views = new Map<string | undefined, { ref: SnapshotRef; view: Promise<View> }>();
  private saved: Sources | undefined;

  /** Fails as `openRoots` does. */
  static async open(
    config: FoundConfig,
    { folder, program }: { folder: string; program: readonly string[] },
    sitting: Sitting,
  ): Promise<Desk> {
    const poolOf = (workers: number): PatientPool =>
      new PatientPool(
        { ...config, settings: { ...config.settings, workers, queue: Infinity } },
        { program, size: 1 },
      );
    // They start while the roots are read.
    const quick = poolOf(1);
    const slow = poolOf(Math.max(1, Math.min(config.settings.workers - 1, MOST_IN_BACKGROUND)));
    try {
      const roots = await openRoots(config, undefined, { skipsLargeFiles: true });
      const project = { config, folder, roots, mayReadPillar: true };
      return new Desk({ ...project, runner: quick }, { ...project, runner: slow }, sitting);
    } catch (error) {
      await Promise.all([quick.close(), slow.close()]);
      throw error;
    }
  }

  private constructor(
    /** It has one process, for answers that the user waits for. */
    readonly project: Project,
    /** The same roots, for work on the whole fleet. */
    readonly background: Project,
    readonly sitting: Sitting,
  ) {
    this.places = new Places(project.config);
  }

  async close(): Promise<void> {
    await Promise.all([
      this.background.runner.close(),
      this.project.runner.close(),
      this.project.roots.close(),
    ]);
  }

  /** Call it after each change of an open file's text. */
  changed(): void {
    this.views.clear();
  }

  pathOf(file: RootFile): string | undefined {
    return this.places.pathOf(file, (path) => this.sitting.texts.has(path));
  }

  /** Fails with a Fault if the minions cannot be found. */
  async question(): Promise<ProjectQuestion> {
    await this.audience.known(() => true);
    return this.questionFor(await this.view(), this.sitting.minion);
  }

  async questionAbout(file: RootFile): Promise<FileQuestion> {
    const { minion } = this.sitting;
    const isShown = ({ minion: { name } }: Reader): boolean => name === (minion ?? name);
    await this.audience.known(() => this.audience.of(file).some(isShown));
    const all = this.readersOf(file);
    const readers = all.slice(0, MOST_READERS);
    const question = this.questionFor(await this.view(file), readers[0]?.minion.name);
    return { ...question, ...file, readers, leftOut: all.length - readers.length };
  }

  /** The shown minion first. There is none only while the fleet is not known. */
  readersOf(file: RootFile): Reader[] {
    const { minions } = this.audience;
    const readers = this.audience.of(file);
    const shown =
      minions.find(({ name }) => name === this.sitting.minion) ?? readers[0]?.minion ?? minions[0];
    if (!shown) return [];
    const own = readers.find(({ minion }) => minion.name === shown.name);
    return [own ?? { minion: shown, isAlone: true }, ...readers.filter((reader) => reader !== own)];
  }

  /** The files as they are now. The roots keep a snapshot for an hour after its last use, so it needs no holding. */
  async view(about?: RootFile): Promise<View> {
    const { scope } = this.sitting;
    const saltenv = (about?.root === 'states' ? about.saltenv : undefined) ?? scope.saltenv;
    const ref = await this.project.roots.current();
    const known = this.views.get(saltenv);
    if (known?.ref === ref) return known.view;
    if (this.saved?.view.ref !== ref) this.saved = new Sources(plainView(ref, true));
    const unsaved = { ...scope, revision: ref.revision, saltenv, ...this.unsavedIn(saltenv ?? 'base') };
    const view = useView(this.project, unsaved, async (made) => made);
    this.views.set(saltenv, { ref, view });
    return view;
  }

  /** An open file's text as it would be saved. Nothing if the latest View had just that on disk. */
  unsavedText(path: string): string | undefined {
    const [text, place] = [this.sitting.texts.get(path), this.places.fileAt(path)];
    if (text === undefined || !place) return undefined;
    const inPillar = place.root === 'pillar' && path !== this.places.sample;
    const file = this.saved?.fileAt(place.file, inPillar, place.saltenv);
    const saved = file && textOrNothing(file);
    // An editor hides a byte order mark and writes it back, and Salt does not overlook it.
    const whole = saved?.startsWith(BOM) && !text.startsWith(BOM) ? BOM + text : text;
    return whole === saved ? undefined : whole;
  }

  /** Whether a View in this saltenv can lay an unsaved text over the file. */
  overlays({ root, saltenv = 'base' }: RootFile, viewed = this.sitting.scope.saltenv ?? 'base'): boolean {
    return saltenv === (root === 'pillar' ? (this.sitting.scope.pillarenv ?? 'base') : viewed);
  }

  private questionFor(view: View, first: string | undefined): ProjectQuestion {
    const { minions } = this.audience;
    if (minions.length === 0) throw misuse('no minion was found');
    const shown = minions.find(({ name }) => name === first) ?? minions[0];
    return { view, mask: this.sitting.mask, minions: [shown, ...minions.filter((one) => one !== shown)] };
  }

  private unsavedIn(saltenv: string): Pick<Scope, 'files' | 'pillarFiles'> {
    const unsaved = { states: new Dict(), pillar: new Dict() };
    for (const path of this.sitting.texts.keys()) {
      const [place, text] = [this.places.fileAt(path), this.unsavedText(path)];
      if (!place || text === undefined || !this.overlays(place, saltenv)) continue;
      unsaved[path === this.places.sample ? 'states' : place.root].set(place.file, text);
    }
    const packed = (texts: Dict): Packed | undefined => (texts.size > 0 ? pack(texts) : undefined);
    // A request that brings its own pillar reads none of the pillar's files.
    const pillarFiles = this.sitting.scope.hasPillar ? undefined : packed(unsaved.pillar);
    return { files: packed(unsaved.states), pillarFiles };
  }
}
