/** What one minion's run resolves: the IDs, names and keys that its expressions came to. Its renders are kept by the store. */
import { Fault, type Place } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { checkFiles } from '../../salt/analysis/check/files.js';
import { isRequisite } from '../../salt/analysis/forced/links.js';
import { below } from '../../salt/analysis/reading/flow.js';
import { NAMING_ARGUMENT } from '../../salt/analysis/reading/keys.js';
import { COLON } from '../../salt/analysis/reading/use.js';
import { bare, distinct, placesOf } from '../../salt/context/lookups.js';
import { Reach, type Reached } from '../../salt/context/reached.js';
import { firstEntry } from '../../salt/data/traverse.js';
import { Faults, itemPlace, placeOf, targetPlace, valuePlaceOf } from '../../salt/files/faults.js';
import type { Session } from '../../salt/session/session.js';
import { lower, requestedMatches } from '../../salt/states/compile.js';
import { eachState } from '../../salt/states/high.js';
import { mayRender } from '../../salt/states/managed.js';
import { HighState } from '../../salt/states/render.js';
import type { Matches } from '../../salt/top/file.js';
import { highstateMatches } from '../../salt/top/kept.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf, Unknown } from '../../semantics/values/types.js';
import type { Run } from '../check/result.js';
import type { Workspace } from '../workspace.js';
import type { Fact } from './model.js';

/** YAML's anchors can make a dict hold itself. */
const DEEPEST = 32;
const KINDS = { pillar: 'pillar', grains: 'grain', import: 'import', file: 'entry' } as const;

/** Runs the minion's `sls`, or its highstate. Fails with a Fault if the request is refused. Nothing at a limit. */
export function sight<T>(
  workspace: Workspace,
  { minion, sls }: Run,
  take: (sightings: Sightings) => T,
  withTemplates = true,
): T | undefined {
  const request = workspace.requestOf(minion);
  if (!request.has('on_unanswered')) request.set('on_unanswered', 'unknown');
  const own = itemsOf(request.get('sls'))?.map((name) => str(name));
  const outcome = workspace.perform('check', request, {
    read: () => undefined,
    mode: () => 'index',
    run: (session) => take(new Sightings(session, sls ?? own, withTemplates)),
  });
  if (!outcome.fault) return outcome.value;
  const { code } = outcome.fault;
  if (code === 'forbidden' || code === 'bad_request')
    throw new Fault(code, outcome.problem.get('detail') as string);
  return undefined;
}

export class Sightings {
  private readonly faults = new Faults();
  private readonly ofStates: Fact[] = [];
  private readonly highState: HighState;

  constructor(
    private readonly session: Session,
    sls: readonly string[] | undefined,
    withTemplates: boolean,
  ) {
    session.compilePillar(this.faults);
    const matches = this.matchesOf(sls);
    this.highState = new HighState(session, matches, this.faults);
    const high = this.highState.render();
    for (const { sls, place } of [...matches.values()].flat()) this.add('include', sls, place);
    for (const { to, place } of this.highState.includes) this.add('include', to.sls, place);
    this.addStates(high);
    if (!withTemplates) return;
    const { chunks } = lower(session, high, this.faults);
    for (const chunk of chunks) if (mayRender(chunk)) checkFiles(session, chunk, chunks, this.faults);
  }

  /** The states, and what they and the templates refer to. */
  facts(): Fact[] {
    const lookups = distinct(this.session.journal.lookups).flatMap(
      ({ source, key, place, origins }): Fact[] =>
        source === 'opts' || source === 'context'
          ? []
          : [{ kind: KINDS[source], patterns: [key ?? ''], place, origins }],
    );
    return [...this.ofStates, ...lookups];
  }

  /** The lines that set the pillar's keys, outside lists: all of them, or those of the key `only`. */
  keys(only?: string): Fact[] {
    const found: Fact[] = [];
    const visit = (dict: Dict, path: string, depth: number): void => {
      spend(dict.size);
      dict.each((value, key) => {
        const own = below(path, str(key).replaceAll(':', COLON));
        if (only !== undefined && own !== only && !only.startsWith(`${own}:`)) return;
        for (const [index, place] of (only ?? own) === own ? placesOf(dict.originOf(key)).entries() : [])
          found.push({ kind: 'key', patterns: [own], place, isOverridden: index > 0 });
        if (value instanceof Dict && depth < DEEPEST) visit(value, own, depth + 1);
      });
    };
    visit(this.session.pillar, '', 0);
    return found;
  }

  /** A file that is no Jinja has no arms. */
  reached(): Reached[] {
    const { journal } = this.session;
    const reach = new Reach().add(journal.reached);
    const plain = (root: Reached['root'], file: string): Reached[] =>
      reach.of(root, file) === undefined ? [{ root, file, entered: '' }] : [];
    return [
      ...reach.list(),
      ...this.highState.visits.flatMap(({ file, rendered }) =>
        file && rendered ? plain('states', file.path) : [],
      ),
      ...[...journal.pillarFiles].flatMap(([file, isSeen]) => (isSeen ? plain('pillar', file) : [])),
    ];
  }

  /** The files in which a render stopped, so that the rest of them resolved nothing. */
  failed(): string[] {
    const stopped = this.faults.all.filter(({ code }) => code !== 'state');
    return stopped.flatMap(({ place }) => (place ? `${place.file}${place.inPillar ? ' (pillar)' : ''}` : []));
  }

  /** The sources of the pillar that were not run. */
  unseenPillars(): string[] {
    const calls = [...this.session.journal.needs.values()].map((call) => str(call.get('fun') ?? null));
    return calls.filter((fun) => fun.startsWith('ext_pillar.'));
  }

  private matchesOf(sls: readonly string[] | undefined): Matches {
    try {
      return requestedMatches(this.session, sls) ?? highstateMatches(this.session);
    } catch (error) {
      this.faults.add(error);
      return new Map();
    }
  }

  private add(kind: Fact['kind'], name: Value, place: Place | undefined, more?: Partial<Fact>): void {
    if (place && typeof name === 'string' && !name.includes(Unknown.text))
      this.ofStates.push({ kind, patterns: [name], place: bare(place), ...more });
  }

  private addStates(high: Dict): void {
    eachState(high, (id, module, args) => {
      this.add('state', id, placeOf(high, id), { module });
      this.addArguments(args, { module, id: str(id) });
    });
    for (const extension of itemsOf(high.get('__extend__')) ?? []) {
      if (!(extension instanceof Dict)) continue;
      for (const id of extension.keys()) this.add('extend', id, placeOf(extension, id), { module: 'id' });
      eachState(extension, (id, module, args) => this.addArguments(args, { module, id: str(id) }));
    }
  }

  private addArguments(args: readonly Value[], state: Pick<Fact, 'module' | 'id'>): void {
    for (const arg of args) {
      const [keyword, given = null] = firstEntry(arg) ?? [];
      if (typeof keyword !== 'string') continue;
      const items = itemsOf(given);
      if (keyword === 'name') this.add('name', given, valuePlaceOf(arg, keyword), state);
      for (const key of keyword.includes('pillar') && NAMING_ARGUMENT.test(keyword) ? (items ?? [given]) : [])
        this.add('pillar', key, valuePlaceOf(arg, keyword), { isDumped: true });
      if (!items && isUrl(given)) this.add('url', given, valuePlaceOf(arg, keyword));
      for (const [index, item] of items?.entries() ?? []) {
        const [head, target] = firstEntry(item) ?? [item, item];
        // A list that an expression printed has no places of its own.
        const place = () => itemPlace(items ?? [], index) ?? valuePlaceOf(arg, keyword);
        if (keyword === 'names') this.add('name', head, place(), state);
        else if (isRequisite(keyword)) {
          const module = item instanceof Dict ? str(head).split('.')[0] : 'id';
          this.add(module === 'sls' ? 'sls' : 'requisite', target, targetPlace(items ?? [], index), {
            module,
          });
        } else if (isUrl(head)) this.add('url', head, place());
      }
    }
  }
}

function isUrl(value: Value): boolean {
  return typeof value === 'string' && value.startsWith('salt://');
}
