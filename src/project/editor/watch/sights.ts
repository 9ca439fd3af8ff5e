/** Gathers the values of one file's expressions, over all the renders of a session that load it. */
import type { Place } from '../../../base/fault.js';
import type { Origin } from '../../../base/origin.js';
import type { Template } from '../../../jinja/runtime/template.js';
import type { Spy, Watched } from '../../../jinja/tracing/spy.js';
import type { Job } from '../../../salt/context/renderer.js';
import type { FileWatcher } from '../../../salt/context/watcher.js';
import { Secrets } from '../../../salt/data/masking/secrets.js';
import type { Session } from '../../../salt/session/session.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { unwatched } from '../../../semantics/values/watch.js';
import type { Range, RootFile } from '../question.js';
import { rangeOfPlace } from '../ranges.js';
import { inOneLine, type Sketch, sketchOf } from './sketch.js';

/** The render in which something was seen. */
export interface Scene {
  readonly job: Job;
  /** Its index in the journal's `renders`. One of the pillar has none there. */
  readonly render: number;
}

export interface Seen {
  readonly sketch: Sketch;
  readonly origin: Origin | undefined;
  readonly scene: Scene;
}

/** All that one expression gave. */
export interface Sight extends Pick<Watched, 'kind' | 'name'> {
  readonly range: Range;
  /** By how they print. */
  readonly values: Map<string, Seen>;
  /** How often it was worked out. */
  count: number;
  hasMore: boolean;
}

const MOST_VALUES = 6;
/** Later rounds of a loop are not looked at. */
const MOST_ROUNDS = 100;

export class Sights implements FileWatcher {
  readonly root: RootFile['root'];
  readonly file: string;
  /** The file, as the latest render compiled it. */
  template: Template | undefined;
  /** What its first own render wrote. A file that is only imported has none. */
  output: { readonly text: string; readonly scene: Scene } | undefined;
  /** Of a pillar file's values, since not all of them get into the pillar. */
  readonly secrets: Secrets;
  private readonly byExtent = new Map<string, Sight>();

  constructor(
    private readonly session: Session,
    { root, file }: RootFile,
  ) {
    this.root = root;
    this.file = file;
    this.secrets = new Secrets(session.site.secrets ?? []);
  }

  get all(): Sight[] {
    return [...this.byExtent.values()];
  }

  rendered(job: Job, text: string): void {
    this.output ??= { text, scene: this.sceneOf(job) };
  }

  spyOn(job: Job, loaded: Template): Spy {
    this.template = loaded;
    const scene = this.sceneOf(job);
    const trail = new OriginTrail(job);
    return {
      saw: (template, part, value, lookedUp) =>
        unwatched(() => {
          const origin = trail.follow(template, part, value, lookedUp);
          this.add(this.sightOf(template, part), value, origin, scene);
        }),
    };
  }

  private sceneOf(job: Job): Scene {
    return { job, render: this.session.journal.renders.length - 1 };
  }

  private sightOf(template: Template, { kind, name, site }: Watched): Sight {
    const { start, end } = template.program.sites[site];
    const key = `${start} ${end}`;
    let sight = this.byExtent.get(key);
    if (!sight) {
      const range = rangeOfPlace(template.place(site));
      sight = { kind, name, range, values: new Map(), count: 0, hasMore: false };
      this.byExtent.set(key, sight);
    }
    return sight;
  }

  private add(sight: Sight, value: Value, origin: Origin | undefined, scene: Scene): void {
    sight.hasMore ||= ++sight.count > MOST_ROUNDS;
    if (sight.hasMore) return;
    // A loop over a dict often names its keys so, and they are no secret.
    const name = sight.name === 'key' ? '' : (sight.name ?? '');
    if (this.root === 'pillar') this.secrets.addPillar(() => Dict.single(name, value));
    const sketch = sketchOf(value);
    const key = inOneLine(sketch, (text) => text);
    if (sight.values.has(key)) return;
    if (sight.values.size < MOST_VALUES) sight.values.set(key, { sketch, origin, scene });
    else sight.hasMore = true;
  }
}

/** Hands an origin on from an expression to the one around it, and through a variable. */
class OriginTrail {
  private readonly variables = new Map<string, { value: Value; origin: Origin }>();
  private latest: { value: Value; origin: Origin | undefined; start: number } | undefined;

  constructor(private readonly job: Job) {}

  follow(template: Template, part: Watched, value: Value, lookedUp: Origin | undefined): Origin | undefined {
    const { kind, name, site } = part;
    const { start } = template.program.sites[site];
    const { latest } = this;
    let origin = lookedUp;
    if (kind === 'read' && name !== undefined) origin = this.ofVariable(name, value);
    else if (latest && latest.value === value && latest.start >= start) origin ??= latest.origin;
    if (kind === 'set' && name !== undefined)
      this.variables.set(name, { value, origin: origin ?? setAt(template.place(site)) });
    this.latest = { value, origin, start };
    return origin;
  }

  private ofVariable(name: string, value: Value): Origin | undefined {
    const own = this.variables.get(name);
    if (own?.value === value) return own.origin;
    const { chunk, variables } = this.job;
    if (variables.get(name) !== value) return undefined;
    const given = [chunk?.get('context'), chunk?.get('defaults'), chunk];
    return given.find((dict): dict is Dict => dict instanceof Dict && dict.has(name))?.originOf(name);
  }
}

function setAt(place: Place): Origin {
  return { source: 'file', place };
}
