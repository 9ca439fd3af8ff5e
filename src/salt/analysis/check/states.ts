/**
 * Checks each state on its own: its sources, its templates, and the rules that need no other state. Nearly all states
 * of a fleet are alike and sound, so that verdict is kept by the file cache's rule. A state with a finding is always
 * checked afresh, since only then do its places count.
 */
import { repr } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { numberOf, type Unknown } from '../../../semantics/values/types.js';
import { spoilWatchers, tell } from '../../../semantics/values/watch.js';
import type { RenderContext } from '../../context/render-context.js';
import type { Job, Render } from '../../context/renderer.js';
import { reuse, storeForCheck } from '../../context/reuse.js';
import { Faults, placeOf } from '../../files/faults.js';
import { detached } from '../../files/reuse/detached.js';
import { identityOf } from '../../files/watched-tree.js';
import { unseenVariables } from '../../states/computed.js';
import { type ManagedFile, managedFiles, mayRender } from '../../states/managed.js';
import { accumulators } from '../../states/template-variables.js';
import { checkFiles } from './files.js';
import type { Finding } from './findings.js';
import { applyRules, MINION_RULES } from './rules/index.js';
import type { Deployed } from './rules/run.js';

/** What is kept of a sound state's file. `rendered` names the template, which may be the state's own `contents`. */
interface KeptFile extends Pick<Deployed, 'template' | 'text'> {
  readonly rendered: string | undefined;
}

/** Bytes, roughly. */
const FILE_SIZE = 200;

export class StateChecks {
  readonly findings: Finding[] = [];
  /** Each state's files. */
  readonly files = new Map<Dict, readonly Deployed[]>();
  /** What rules read without telling the cache. */
  private readonly setting: string;

  constructor(
    private readonly context: RenderContext,
    private readonly chunks: readonly Dict[],
    private readonly faults: Faults,
  ) {
    this.setting = `${identityOf(context.site.opts)} ${repr([...context.request.overridden])}`;
  }

  run(isDoubtful: (chunk: Dict) => boolean): this {
    const { context, chunks } = this;
    const { journal } = context;
    const store = storeForCheck(context);
    for (const chunk of chunks) {
      forgetPosition(chunk);
      const doubtful = isDoubtful(chunk);
      // What a branch in its SLS may add to a template's variables shows in no argument.
      if (!store || (journal.unknown && mayRender(chunk) && unseenVariables(journal, chunk))) {
        this.check(chunk, doubtful);
        continue;
      }
      const { unknown } = journal;
      const { rest } = reuse<readonly KeptFile[]>(context, store, {
        key: this.keyOf(chunk, doubtful),
        roots: [chunk, accumulators(chunks)],
        run: () => ({ values: [], rest: this.record(chunk, doubtful) }),
        keep: (files) => files.map((file) => ({ ...file, text: detached(file.text) })),
        sizeOf: (_, files) => files.reduce((sum, { text = '' }) => sum + FILE_SIZE + text.length, 0),
      });
      if (!this.files.has(chunk)) this.files.set(chunk, this.revived(chunk, rest, unknown));
    }
    return this;
  }

  /** A `name` that is not written is the ID, and only its place tells the two apart. */
  private keyOf(chunk: Dict, doubtful: boolean): string {
    const kind = `${+doubtful}${+!!placeOf(chunk, 'name')}`;
    const label = `${chunk.get('state')}\0${chunk.get('__id__')}\0${chunk.get('name')}`;
    return `${this.context.situation}state ${this.setting} ${kind}${label}`;
  }

  /** Says whether the state is sound. */
  private check(chunk: Dict, doubtful: boolean): boolean {
    const { context, files } = this;
    // Its own, since a fault that another state has too is not listed twice.
    const faults = new Faults();
    files.set(chunk, checkFiles(context, chunk, this.chunks, faults));
    const findings = applyRules(context, [chunk], files, () => doubtful, MINION_RULES);
    for (const fault of faults.all) this.faults.add(fault);
    for (const finding of findings) this.findings.push(finding);
    return faults.all.length + findings.length === 0;
  }

  private record(chunk: Dict, doubtful: boolean): KeptFile[] {
    const { journal } = this.context;
    const { renders, unknown } = journal;
    const firstRender = renders.length;
    // One read of the whole state is quicker to repeat than all those that the rules make.
    tell(chunk, Dict.ALL);
    void this.context.site;
    if (!this.check(chunk, doubtful)) spoilWatchers();
    const deployed = this.files.get(chunk) ?? [];
    // `revived` makes every job as the first was made.
    if (deployed.length > 1 && !unknown && journal.unknown) spoilWatchers();
    const paths = renders.slice(firstRender).map(({ path }) => path);
    return deployed.map(({ template, text }) => ({
      template,
      text,
      rendered: text === undefined ? undefined : paths.shift(),
    }));
  }

  /** Only a rule across states or a masked message asks for a kept state's files, so they are looked up only then. */
  private revived(chunk: Dict, kept: readonly KeptFile[], unknown: Unknown | undefined): Deployed[] {
    if (kept.length === 0) return [];
    const { context, chunks } = this;
    const { journal } = context;
    let files: ManagedFile[] | undefined;
    const fileAt = (index: number): ManagedFile => {
      files ??= journal.aside(unknown, () => managedFiles(context, chunk, chunks));
      return files[index];
    };
    return kept.map(({ template, text, rendered }, index) => {
      const job = (): Job => journal.aside(unknown, () => fileAt(index).job() as Job);
      if (rendered !== undefined) journal.renders.push(new KeptRender(rendered, chunk, text, job));
      return new KeptDeployed(template, text, () => fileAt(index));
    });
  }
}

class KeptDeployed implements Deployed {
  constructor(
    readonly template: string | undefined,
    readonly text: string | undefined,
    private readonly find: () => ManagedFile,
  ) {}

  get file(): ManagedFile {
    return this.find();
  }
}

class KeptRender implements Render {
  readonly pipe = 'jinja';
  private made: Job | undefined = undefined;

  constructor(
    readonly path: string,
    readonly chunk: Dict,
    readonly output: string | undefined,
    private readonly make: () => Job,
  ) {}

  get job(): Job {
    this.made ??= this.make();
    return this.made;
  }
}

/** The number that the compiler gave a state shifts with the states before it, and means nothing to a check. */
function forgetPosition(chunk: Dict): void {
  if (!placeOf(chunk, 'order') && numberOf(chunk.get('order')) !== undefined) chunk.set('order', 1);
}
