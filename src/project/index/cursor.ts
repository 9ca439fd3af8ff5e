/** What stands at a position. The file's text is asked first, and a run only for what it computes. */
import type { Expr } from '../../jinja/syntax/nodes.js';
import { type ReadFile, readLinked, type Use } from '../../salt/analysis/reading/index.js';
import { descendants } from '../../salt/analysis/reading/skeleton.js';
import { usesOf } from '../../salt/analysis/reading/uses.js';
import { textOrNothing } from '../../salt/files/faults.js';
import type { Session } from '../../salt/session/session.js';
import { basename } from '../../semantics/library/posixpath.js';
import type { Host } from '../../service/host.js';
import type { Run } from '../check/result.js';
import { type PositionQuestion, type Range, readersOf, type Span } from '../editor/question.js';
import { compare } from '../editor/ranges.js';
import { Workspace } from '../workspace.js';
import { type Fact, holds, rootOf, spanOf } from './model.js';
import { type Sightings, sight } from './sightings.js';
import { filesOf, findIn, indexOf, reading, treesOf } from './tree.js';

/** A line that none of so many minions gets to is answered from the text. */
const MOST_MINIONS = 24;
const MOST_WHOLE_RUNS = 2;
const MOST_USERS = 3;
const DECLARING = ['state', 'name', 'state_call', 'key'];
const OF_DATA = ['pillar', 'grain', 'config'];

/** Gives `work` the cursor. Nothing for a file that is not there, or is no text. */
export function withCursor<T>(
  question: PositionQuestion,
  host: Host,
  work: (cursor: Cursor) => T,
): T | undefined {
  const cursor = reading({ view: question.view, minion: question.minions[0] }, host, (session) => {
    const [tree, file] = findIn(session, question) ?? [];
    if (!tree || !file || textOrNothing(file) === '') return undefined;
    return new Cursor(question, host, session, readLinked(session, tree, question.root, file));
  });
  return cursor && work(cursor);
}

function innermost<T>(all: readonly T[], rangeOf: (one: T) => Range, { position }: PositionQuestion): T[] {
  const around = all.filter((one) => holds(rangeOf(one), position));
  const byDepth = (a: T, b: T): number =>
    compare(rangeOf(b).start, rangeOf(a).start) || compare(rangeOf(a).end, rangeOf(b).end);
  const [first] = around.sort(byDepth);
  return around.filter((one) => byDepth(one, first) === 0);
}

export class Cursor {
  /** The innermost expression. */
  readonly node: Expr | undefined;
  /** The innermost use that the file shows by itself. */
  readonly use: Use | undefined;

  constructor(
    readonly question: PositionQuestion,
    private readonly host: Host,
    readonly session: Session,
    readonly read: ReadFile,
  ) {
    const nodes = [...read.outline.scopes.expressions.keys()];
    [this.node] = innermost(nodes, ({ start, end }) => spanOf(read.place({ start, end })), question);
    this.use = this.pick(usesOf(read));
  }

  /** Whether it is on the key of a lookup, as on `path` in `app.path` or `app.get('path')`. */
  get isOnKey(): boolean {
    const { node } = this;
    const parent = node && this.read.outline.parentOf(node);
    if (node?.kind === 'Const')
      return parent?.kind === 'Getitem' || parent?.kind === 'Call' || parent?.kind === 'Filter';
    return node?.kind === 'Getattr' || node?.kind === 'Getitem';
  }

  /** Runs `work` in a session of its own, with a fresh budget. */
  reading<T>(work: (session: Session) => T): T {
    return reading({ view: this.question.view, minion: this.question.minions[0] }, this.host, work);
  }

  /** The use here that a variable from another file leads to. It needs the whole tree. */
  useInTree(): Use | undefined {
    const { view, minions } = this.question;
    const { uses } = indexOf({ view, minion: minions[0] }, this.host);
    // A map may take one key from several places of the pillar, of which most are not set.
    const set = new Set(uses.flatMap(({ kind, patterns }) => (kind === 'key' ? patterns : [])));
    const isSet = ({ patterns }: Use): boolean => set.has(patterns[0]);
    return this.pick([...uses.filter(isSet), ...uses.filter((use) => !isSet(use))]);
  }

  /** The key of data that it is on, as in a map's defaults. */
  get entry(): { name: string; at: Span } | undefined {
    const keys = descendants(this.read.outline.skeleton.entries).flatMap(({ key }) => key ?? []);
    const [key] = innermost(keys, (word) => spanOf(this.read.place(word)), this.question);
    return key && { name: key.text, at: spanOf(this.read.place(key)) };
  }

  /** The first answer that `take` gives for a run that resolved one of `kinds` here. The chosen minion is asked first. */
  resolve<T>(
    kinds: readonly Fact['kind'][],
    take: (facts: Fact[], sightings: Sightings) => T | undefined,
  ): T | undefined {
    const { question } = this;
    const isHere = ({ kind, place }: Fact): boolean =>
      kinds.includes(kind) && place.file === question.file && rootOf(place) === question.root;
    return this.firstOf(this.runs(), (sightings) => {
      const all = sightings.facts().filter(isHere);
      const inner = innermost(all, ({ place }) => spanOf(place), question);
      // A computed name may be placed at only a part of its text.
      const line =
        this.use && !this.isOnKey ? all.filter(({ place }) => place.line === this.use?.place.line) : [];
      const facts = inner.length > 0 ? inner : line;
      return facts.length > 0 ? take(facts, sightings) : undefined;
    });
  }

  /** The same for the highstates of the first minions, or with an empty `sls` their pillars alone. */
  inFleet<T>(sls: Run['sls'], take: (sightings: Sightings) => T | undefined): T | undefined {
    const runs = readersOf(this.question)
      .slice(0, MOST_WHOLE_RUNS)
      .map(({ minion }) => ({ minion, sls }));
    return this.firstOf(runs, take, false);
  }

  private firstOf<T>(
    runs: Iterable<Run>,
    take: (sightings: Sightings) => T | undefined,
    withTemplates = this.read.role === 'import',
  ): T | undefined {
    const workspace = Workspace.of(this.question.view, this.host);
    for (const run of runs) {
      const found = sight(workspace, run, take, withTemplates);
      if (found !== undefined) return found;
    }
    return undefined;
  }

  /** Those that may get to the file. One that is known to has only the SLS files that lead it there. */
  private *runs(): Generator<Run> {
    const { root, role, file } = this.read;
    const workspace = Workspace.of(this.question.view, this.host);
    const own = role === 'top' ? undefined : workspace.slsAt(file.path);
    for (const { minion, sls, isAlone } of readersOf(this.question).slice(0, MOST_MINIONS)) {
      if (root === 'pillar' || own) yield { minion, sls: root === 'pillar' ? [] : [own as string] };
      else if (!isAlone || role === 'top') yield { minion, sls };
      else yield* this.users().map((path) => ({ minion, sls: [workspace.slsAt(path) ?? path] }));
    }
  }

  /** SLS files of the same top folder that have the file's name in their text. */
  private users(): string[] {
    const { path } = this.read.file;
    const near = filesOf(treesOf(this.session, 'states')[0]).filter(
      (file) => file.path.endsWith('.sls') && file.path.split(/[/.]/)[0] === path.split('/')[0],
    );
    const naming = near.filter((file) => textOrNothing(file).includes(basename(path)));
    return naming.slice(0, MOST_USERS).map((file) => file.path);
  }

  private pick(uses: readonly Use[]): Use | undefined {
    const { question, node } = this;
    const own = uses.filter(({ place }) => place.file === question.file && rootOf(place) === question.root);
    // A key inside a computed name is a key first. So is a variable, unless the name leads somewhere.
    const isOnVariable = (kind: string): boolean =>
      node?.kind === 'Name' && [...OF_DATA, ...DECLARING].includes(kind);
    const fitting = own.filter(
      ({ kind, place }) =>
        place.literal || (!isOnVariable(kind) && (OF_DATA.includes(kind) || !this.isOnKey)),
    );
    return innermost(fitting, ({ place }) => spanOf(place), question)[0];
  }
}
