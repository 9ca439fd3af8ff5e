/**
 * Checks each state on its own: its sources, its templates, and the rules that need no other state. Nearly all states of a
 * fleet are alike, so their verdicts are kept by the file cache's rule. A stencil's chunk always has the same places, so
 * its findings are kept too. For any other chunk only a verdict of no findings is, which serves all with its arguments.
 */
import type { Fault } from '../../../base/fault.js';
import { repr } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { numberOf } from '../../../semantics/values/types.js';
import { tell } from '../../../semantics/values/watch.js';
import type { RenderContext } from '../../context/render-context.js';
import { reuse, storeForMany } from '../../context/reuse.js';
import { Faults, placeOf } from '../../files/faults.js';
import { identityOf } from '../../files/reuse/identity.js';
import { unseenVariables } from '../../states/computed.js';
import { eachChunk } from '../../states/each-chunk.js';
import { KeptFiles, type KeptRenders, keptRendersOf } from '../../states/kept-files.js';
import { type ManagedFile, mayRender } from '../../states/managed.js';
import { type LowState, ofStencil } from '../../states/stencil.js';
import { accumulators } from '../../states/template-variables.js';
import { checkFiles } from './files.js';
import type { Finding } from './findings.js';
import type { Doubts } from './rules/doubts.js';
import { applyRules, MINION_RULES, RULES_ACROSS_STATES } from './rules/index.js';
import { type Deployed, type Rule, runOf, State } from './rules/run.js';

type KeptFile = Pick<Deployed, 'template' | 'draft' | 'fault' | 'followsBranch'>;

interface Verdict extends KeptRenders {
  readonly findings: readonly Finding[];
  readonly faults: readonly Fault[];
  readonly files: readonly KeptFile[];
}

/** Most states have no file and no finding, and share this one. */
const SOUND: Verdict = { findings: [], faults: [], files: [], renders: [], unknown: undefined };

/** Bytes, roughly. */
const FILE_SIZE = 200;
const FINDING_SIZE = 1000;

function sizeOf({ findings, faults, files }: Verdict): number {
  const ofFiles = files.reduce((sum, { draft = '' }) => sum + FILE_SIZE + draft.length, 0);
  return ofFiles + (findings.length + faults.length) * FINDING_SIZE;
}

export class StateChecks {
  readonly findings: Finding[] = [];
  /** The files of each state that has any. */
  readonly files = new Map<Dict, readonly Deployed[]>();
  /** What rules read without telling the cache. */
  private readonly setting: string;

  constructor(
    private readonly context: RenderContext,
    private readonly low: LowState,
    private readonly doubts: Doubts,
    private readonly faults: Faults,
  ) {
    const { site, request } = context;
    this.setting = `${identityOf(site.opts)} ${!site.saltSsh} ${repr([...request.overridden])}`;
  }

  run(): this {
    eachChunk<Verdict>(this.context, this.low, {
      key: `check ${this.setting} ${this.doubts.key}`,
      runOwn: (chunk) => this.checkByArguments(chunk),
      run: (chunk, isNew) =>
        isNew ? this.checkByArguments(chunk) : this.record(chunk, () => this.sharedFindings(chunk)),
      replay: (chunk, verdict) => this.replay(chunk, verdict),
      sizeOf,
    });
    return this;
  }

  /** The findings of the rules that compare states. Call it after `run`. */
  compare(): Finding[] {
    const { context, low } = this;
    const concerned = ofStencil(context, low, `concerned ${this.setting}`, ({ chunks }) => {
      const states = chunks.map((chunk) => new State(chunk, false, context.journal.unknown));
      return RULES_ACROSS_STATES.map(({ concerns }) => {
        const own = new Set(concerns(states, context));
        return states.flatMap((state, at) => (own.has(state) ? at : []));
      });
    });
    return RULES_ACROSS_STATES.flatMap(({ judge }, rule) => {
      const states = concerned[rule].map((at) => this.stateOf(low.chunks[at]));
      return states.length > 0 ? judge(states, runOf(context, this.files)) : [];
    });
  }

  private checkByArguments(chunk: Dict): Verdict {
    const { context } = this;
    const { journal } = context;
    const store = storeForMany(context);
    const { unknown } = journal;
    // What a branch in its SLS may add to a template's variables shows in no argument.
    if (!store || (unknown && mayRender(chunk) && unseenVariables(journal, chunk))) return this.record(chunk);
    const { rest, wasKept } = reuse<Verdict>(context, store, {
      key: this.keyOf(chunk),
      roots: [chunk, accumulators(this.low.chunks)],
      run: () => {
        // One read of the whole state is quicker to repeat than all those that the rules make.
        tell(chunk, Dict.ALL);
        const [gaps, warnings] = [journal.gaps.length, journal.repeatableWarnings.length];
        const verdict = this.record(chunk);
        // Each of these has a place in the state.
        const lacksSource =
          journal.gaps.length > gaps ||
          journal.repeatableWarnings.slice(warnings).some(({ code }) => code === 'missing_source');
        const isOnce = verdict.findings.length + verdict.faults.length > 0 || lacksSource;
        return { values: [], rest: verdict, isOnce };
      },
      sizeOf: (_, verdict) => sizeOf(verdict),
    });
    if (rest === SOUND) return SOUND;
    const verdict = { ...rest, unknown };
    if (wasKept) this.replay(chunk, verdict);
    return verdict;
  }

  /** A `name` that is not written is the ID, and only its place tells the two apart. */
  private keyOf(chunk: Dict): string {
    const kind = `${+this.doubts.has(chunk)}${+!!placeOf(chunk, 'name')}`;
    const label = `${chunk.get('state')}\0${chunk.get('__id__')}\0${chunk.get('name')}`;
    return `${this.context.situation}state ${this.setting} ${kind}${label}`;
  }

  private stateOf(chunk: Dict): State {
    return new State(chunk, this.doubts.has(chunk), this.context.journal.unknown);
  }

  private findingsOf(chunk: Dict, rules: readonly Rule[]): readonly Finding[] {
    return applyRules(this.stateOf(chunk), runOf(this.context, this.files), rules);
  }

  /** A template or `contents_grains` may read the host's name, and the arguments of a stencil's chunk are still the same for all. */
  private sharedFindings(chunk: Dict): readonly Finding[] {
    const { context, low, setting, doubts } = this;
    const find = (): readonly Finding[] => this.findingsOf(chunk, MINION_RULES.ofArguments);
    if (!low.store) return find();
    const sources = this.files.get(chunk)?.map(({ file }) => file.file?.hash);
    return reuse(context, low.store, {
      key: `${context.situation}arguments ${identityOf(chunk)} ${sources} ${setting} ${doubts.key}`,
      roots: [],
      run() {
        void context.site;
        return { values: [], rest: find() };
      },
      sizeOf: (_, findings) => findings.length * FINDING_SIZE,
    }).rest;
  }

  private check(
    chunk: Dict,
    ofArguments = () => this.findingsOf(chunk, MINION_RULES.ofArguments),
  ): Pick<Verdict, 'findings' | 'faults'> {
    const { context, files } = this;
    // Its own, since a fault that another state has too is not listed twice.
    const faults = new Faults();
    const deployed = checkFiles(context, chunk, this.low.chunks, faults);
    if (deployed.length > 0) files.set(chunk, deployed);
    const findings = [...ofArguments(), ...this.findingsOf(chunk, MINION_RULES.ofFiles)];
    const found = { findings, faults: faults.all };
    this.report(found);
    return found;
  }

  private report({ findings, faults }: Pick<Verdict, 'findings' | 'faults'>): void {
    for (const fault of faults) this.faults.add(fault);
    for (const finding of findings) this.findings.push(finding);
  }

  private record(chunk: Dict, ofArguments?: () => readonly Finding[]): Verdict {
    const { journal } = this.context;
    const { unknown } = journal;
    void this.context.site;
    const { findings, faults } = this.check(chunk, ofArguments);
    const deployed = this.files.get(chunk) ?? [];
    if (findings.length + faults.length + deployed.length === 0) return SOUND;
    const kept = keptRendersOf(
      this.context,
      deployed.map(({ render }) => render),
      unknown,
    );
    const files = deployed.map(({ template, draft, fault, followsBranch }) => ({
      template,
      draft,
      followsBranch,
      fault,
    }));
    return { findings, faults, files, ...kept };
  }

  private replay(chunk: Dict, verdict: Verdict): void {
    if (verdict.faults.length + verdict.findings.length > 0) this.report(verdict);
    if (verdict.files.length === 0) return;
    const found = new KeptFiles(this.context, chunk, this.low.chunks, verdict).tellRenders();
    this.files.set(
      chunk,
      verdict.files.map((file, index) => new KeptDeployed(file, found, index)),
    );
  }
}

class KeptDeployed implements Deployed {
  readonly template: string | undefined;
  readonly draft: string | undefined;
  readonly fault: Fault | undefined;
  readonly followsBranch: boolean | undefined;

  constructor(
    { template, draft, fault, followsBranch }: KeptFile,
    private readonly files: KeptFiles,
    private readonly index: number,
  ) {
    this.template = template;
    this.draft = draft;
    this.fault = fault;
    this.followsBranch = followsBranch;
  }

  get file(): ManagedFile {
    return this.files.at(this.index);
  }
}

/** The number that the compiler gave a state shifts with the states before it, and means nothing to a check. */
export function forgetPosition(chunk: Dict): void {
  if (!placeOf(chunk, 'order') && numberOf(chunk.get('order')) !== undefined) chunk.set('order', 1);
}
