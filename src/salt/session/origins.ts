import { groupBy } from '../../base/groups.js';
import { repr } from '../../semantics/operations/print.js';
import type { Dict } from '../../semantics/values/dict.js';
import { textOf } from '../../semantics/values/types.js';
import type { Render } from '../context/renderer.js';
import type { Entry } from '../data/masking/entries.js';
import { keysOf, type Mark, merged, NO_MARKS, type Piece, shifted, unnamed } from '../data/masking/marks.js';
import {
  type Circle,
  type Lookout,
  type Origins,
  type Quoted,
  type Whereabouts,
  whereaboutsOf,
} from '../data/masking/origins.js';
import { type Account, Sources } from '../data/masking/sources.js';
import type { Trail } from '../data/masking/trail.js';
import { identityOf } from '../files/reuse/identity.js';
import type { SlsName } from '../files/sls.js';
import type { Trails } from './trails.js';

const CIRCLES: readonly Circle[] = ['own', 'others'];

/** Looks for each text in the Trail of the render that made it. */
export class TrailedOrigins implements Origins {
  private byChunk: Map<Dict | undefined, Render[]> | undefined;

  constructor(
    private readonly trails: Trails,
    private readonly lookout: Lookout,
    /** Every SLS of the run. */
    private readonly run: () => readonly SlsName[],
    private readonly withNames: (output: string) => string,
  ) {}

  inStates(text: string, where: Whereabouts): readonly Mark[] {
    const own = where.sls && this.trails.ofSls(where.sls);
    const only = onlyEntry(own?.states.get(where.id ?? ''), text);
    if (only) return only.marks;
    const first = this.inState(text, own, where);
    if (first.unexplained.length === 0) return closed(first);
    const trails: Trail[] = [];
    for (const name of this.run()) {
      const trail = this.trails.ofSls(name);
      const other = this.inState(text, trail, where);
      if (other.unexplained.length === 0) return closed(other);
      if (trail) trails.push(trail);
    }
    const accounts = trails.map((trail) => this.account(text, trail.ofAll));
    return closed(accounts.find(({ unexplained }) => unexplained.length === 0) ?? first);
  }

  inData(text: string): readonly Mark[] {
    return this.inTrail(text, this.trails.ofData());
  }

  inLatest(text: string): readonly Mark[] {
    const render = this.trails.renders.at(-1);
    return render ? this.inTrail(text, this.trailOf(render)) : this.inData(text);
  }

  inFile(text: string, chunk: Dict): readonly Mark[] {
    this.byChunk ??= groupBy(this.trails.renders, (render) => render.chunk);
    const render = this.byChunk
      .get(chunk)
      ?.find(({ output }) => output !== undefined && this.withNames(output) === text);
    return render ? this.inTrail(text, this.trailOf(render)) : this.inContents(text, chunk);
  }

  inRender(text: string, render: number): readonly Mark[] {
    const trail = this.trailOf(this.trails.renders[render]);
    const known = trail.known.get(text);
    if (known) return known;
    const account = trail.ofAll.accountFor(text, this.lookout.looks);
    // A template can hold a dict of the pillar without reading all of it.
    return (account.unexplained.length > 0 && this.trails.ofData().known.get(text)) || closed(account);
  }

  inMessage(text: string, file: string): Quoted {
    const marks: Mark[] = [];
    const asked: Trail[] = [];
    const circles: Circle[] = [];
    for (const circle of CIRCLES) {
      const trails = this.trailsIn(circle, file);
      circles.push(circle);
      asked.push(...trails);
      const known = trails
        .map((trail) => trail.known.get(text) ?? inQuotes(text, trail))
        .filter((one) => one !== undefined);
      const accounts = known.length > 0 ? [] : trails.map((trail) => trail.ofAll.accountFor(text, () => []));
      marks.push(...known.flat(), ...accounts.flatMap((account) => account.marks));
      if (known.length > 0 || accounts.some(({ unexplained }) => unexplained.length === 0)) break;
    }
    return {
      marks: merged(marks),
      circles,
      spells: (span) => asked.some((trail) => trail.ofFiles.spellsAround(text, span)),
    };
  }

  trailsOf(circle: Circle, file: string): string {
    return this.trailsIn(circle, file).map(identityOf).join();
  }

  private trailsIn(circle: Circle, file: string): Trail[] {
    const { renders } = this.trails;
    const own = renders.filter(({ path }) => path === file);
    // Any render may have imported the file. Else only another SLS can have a part, as with an ID that is suggested.
    const isOther = ({ path, chunk }: Render): boolean => path !== file && (own.length === 0 || !chunk);
    return (circle === 'own' ? own : renders.filter(isOther)).map((render) => this.trailOf(render));
  }

  private inState(
    text: string,
    trail: Trail | undefined,
    { id = '', under, beside = [] }: Whereabouts,
  ): Account {
    const entries = trail?.states.get(id) ?? [];
    const alike = entries.filter((entry) => entry.text === text);
    const here = alike.filter((entry) => entry.under === under);
    if (alike.length > 0)
      return {
        marks: merged((here.length > 0 ? here : alike).flatMap(({ marks }) => marks)),
        unexplained: NO_MARKS,
      };
    const known = trail?.known.get(text);
    if (known) return { marks: [...known], unexplained: [] };
    const pieces: Piece[] = [...entries, ...beside.map((text) => ({ text, marks: [] }))];
    return this.account(text, new Sources(pieces));
  }

  /** That a text looks like a hidden value hides it, but does not end the search for the file that spells it out. */
  private account(text: string, sources: Sources): Account {
    const { unexplained } = sources.accountFor(text, () => []);
    return { marks: sources.accountFor(text, this.lookout.looks).marks, unexplained };
  }

  private inContents(text: string, chunk: Dict): readonly Mark[] {
    const isData = ['contents_pillar', 'contents_grains'].some((key) => (chunk.get(key) ?? null) !== null);
    if (isData) return this.inData(text);
    // Salt adds a final line break, which moves no mark.
    const contents = textOf(chunk.get('contents'));
    const given = text.endsWith('\n') && contents === text.slice(0, -1) ? contents : text;
    return this.inStates(given, { ...whereaboutsOf(chunk), under: 'contents' });
  }

  private inTrail(text: string, trail: Trail): readonly Mark[] {
    return trail.known.get(text) ?? closed(trail.ofAll.accountFor(text, this.lookout.looks));
  }

  private trailOf(render: Render): Trail {
    const { chunk, file, saltenv } = render.job;
    return this.trails.ofRender(render, (text) => {
      if (!chunk) return [unnamed([0, text.length])];
      if (text === file.text()) return this.inContents(text, chunk);
      return this.inStates(text, { ...whereaboutsOf(chunk), beside: [file.path, saltenv] });
    });
  }
}

/** Most texts stand once in their state. */
function onlyEntry(entries: readonly Entry[] = [], text: string): Entry | undefined {
  let found: Entry | undefined;
  for (const entry of entries) {
    if (entry.text !== text) continue;
    if (found) return undefined;
    found = entry;
  }
  return found;
}

/** The marks of a text that a message quotes as Python writes it. Its escapes move each mark, so it is hidden whole. */
function inQuotes(quoted: string, { known }: Trail): readonly Mark[] | undefined {
  if (!/^(['"]).*\1$/s.test(quoted)) return undefined;
  const inside = quoted.slice(1, -1);
  if (!inside.includes('\\')) return known.has(inside) ? shifted(known.get(inside) ?? [], 1) : undefined;
  const [, marks] =
    [...known].find(
      ([text, own]) => own.length > 0 && text.length < quoted.length && repr(text) === quoted,
    ) ?? [];
  return marks && [{ start: 1, end: quoted.length - 1, keys: keysOf(marks), whole: false }];
}

/** What nothing accounts for is hidden. */
function closed({ marks, unexplained }: Account): readonly Mark[] {
  return merged(unexplained.length === 0 ? marks : [...marks, ...unexplained]);
}
