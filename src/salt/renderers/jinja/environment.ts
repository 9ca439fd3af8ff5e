import { Fault } from '../../../base/fault.js';
import { fact, say } from '../../../base/message.js';
import { Context, Variables } from '../../../jinja/runtime/context.js';
import { Environment, type Load, type NameTest } from '../../../jinja/runtime/environment.js';
import type { TemplateModule } from '../../../jinja/runtime/module.js';
import type { Template } from '../../../jinja/runtime/template.js';
import { FlowTracer } from '../../../jinja/tracing/flow.js';
import { Tracer } from '../../../jinja/tracing/tracer.js';
import { dirname, normpath } from '../../../semantics/library/posixpath.js';
import type { Random } from '../../../semantics/library/random.js';
import { str } from '../../../semantics/operations/print.js';
import { truthy } from '../../../semantics/operations/truth.js';
import { Bound, type Builtin } from '../../../semantics/values/builtin.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { isComputed, Unknown } from '../../../semantics/values/types.js';
import { isWatched, unwatched } from '../../../semantics/values/watch.js';
import { additionOf, warnOfAddition } from '../../context/additions.js';
import { askForFile, findGap, gapIn } from '../../context/elsewhere.js';
import { searchedBy } from '../../context/jobs.js';
import type { SaltContext } from '../../context/minion.js';
import { nameBehind, placeholderFor } from '../../context/placeholders.js';
import { reachedBy } from '../../context/reached.js';
import { givesOrigins, notesArms, type RenderContext } from '../../context/render-context.js';
import type { Job } from '../../context/renderer.js';
import { type FileWatcher, watches } from '../../context/watcher.js';
import { textsIn } from '../../data/texts.js';
import { remembered } from '../../files/remembered.js';
import type { SourceFile } from '../../files/site.js';
import { findFile, nearFiles } from '../../files/sls.js';
import { saltObject } from '../../functions/salt-object.js';
import { tplVariables } from '../../releases/path-variables.js';
import { PATH_VARIABLE_NAMES } from '../../releases/variables.js';
import { addedBuiltin } from './added.js';
import { GLOBALS } from './dialect.js';
import { alikeName, peekName } from './host-names.js';
import { forImports, loadingFor } from './loading.js';
import { type Loading, templateOf } from './programs.js';
import { type Result, replaysOf } from './replays.js';

const loaderRecord = remembered(tplVariables);

export function isRelative(name: string): boolean {
  return name[0] === '.' && /^\.\.?(\/|$)/.test(name);
}

/** One run of `render_jinja_tmpl`, with its SaltCacheLoader. */
export class SaltEnvironment extends Environment implements SaltContext {
  private readonly loading: Loading;
  /** For the job's own file. */
  private readonly ownLoading: Loading;
  private readonly given: Variables;
  /**
   * Salt's loader writes `tplfile`, `tpldir` and `tpldot` into the globals at each load, and nothing restores
   * them. Imports without context and relative names both go by this record (test/salt/imports.test.ts).
   */
  private record: Variables;
  /** By path: whether a file has been run by one include and nothing else. */
  private readonly loads = new Map<string, 'included' | 'more'>();

  constructor(
    readonly minion: RenderContext,
    protected readonly job: Job,
  ) {
    const { opts, grains, pillar, trace } = minion;
    const own = loadingFor(minion, job.file.text(), {
      isSls: (job.variables.get('sls') ?? '') !== '',
      traced: trace !== undefined,
      secret: job.secret,
    });
    super(own.dialect, !truthy(opts.get('allow_undefined') ?? false), own.syntax.options.newline_sequence);
    this.ownLoading = own;
    this.loading = forImports(own);
    if (trace)
      this.tracer = minion.ledger ? new FlowTracer(this, trace, minion.ledger) : new Tracer(this, trace);
    const shared = new Dict(['salt', saltObject(minion), 'grains', grains, 'pillar', pillar, 'opts', opts]);
    this.given = this.record = new Variables(job.variables, new Variables(shared));
  }

  get saltenv(): string {
    return this.job.saltenv;
  }

  random(): Random {
    return this.minion.random();
  }

  /** Only while a cache or a Ledger listens. The index and the editor follow each read, and need the real one. */
  private get sparesNames(): boolean {
    const { mode, store, ledger, journal } = this.minion;
    return !!(store || ledger) && isWatched() && !givesOrigins(mode) && !journal.watcher;
  }

  override peekName(holder: Value | undefined, key: string): string | undefined {
    return this.sparesNames ? peekName(holder, key) : undefined;
  }

  override alikeName(holder: Dict, key: string, name: string, test: NameTest, operand: Value): string {
    // Which options the real minion may have goes by their names.
    return alikeName(holder, key, name, test, operand === this.minion.opts ? undefined : operand);
  }

  /** Only the output of the job's own file is sure to stay where it is written. */
  override placeholderFor(holder: Value | undefined, key: string): string | undefined {
    const isNoted = this.job.printedNames && this.frame?.depth === 0 && this.sparesNames;
    return isNoted ? placeholderFor(this.minion, holder, key) : undefined;
  }

  override toPrint(value: Value, start: number): Value {
    const { printedNames } = this.job;
    const name = printedNames && typeof value === 'string' && nameBehind(this.minion, value);
    if (!name) return value;
    printedNames.push({ placeholder: value, start });
    return name;
  }

  /** The job's own file, compiled. Fails with a `syntax` Fault. */
  ownTemplate(): Template {
    return this.compiled(null, this.job.file, this.ownLoading);
  }

  private watcherOf({ path }: SourceFile): FileWatcher | undefined {
    const { watcher } = this.minion.journal;
    return watcher && watches(watcher, { root: this.job.secret ? 'pillar' : 'states', file: path })
      ? watcher
      : undefined;
  }

  private compiled(name: string | null, file: SourceFile, loading: Loading): Template {
    const { minion, job, tracer } = this;
    const watcher = this.watcherOf(file);
    if (!watcher || !tracer) return templateOf(name, file, loading);
    const template = templateOf(name, file, { ...loading, isWatched: true });
    minion.effect('stateful');
    tracer.spy = watcher.spyOn(job, template);
    return template;
  }

  /** The job's own file. Jinja drops a final newline, and Salt puts one back. */
  render(): string {
    return this.run(() => {
      const template = this.ownTemplate();
      const text = template.render(new Context(this, template, this.given));
      const whole = this.job.file.text().endsWith('\n') ? `${text}\n` : text;
      this.watcherOf(this.job.file)?.rendered(this.job, whole);
      return whole;
    });
  }

  /** Imports `path` as the job's file would, and hands the module to `use` while the render is still open. */
  importAlone<T>(path: string, withContext: boolean, use: (module: TemplateModule) => T): T {
    return this.run(() => use(this.import(0, path, withContext ? this.given : undefined, 'from')));
  }

  protected run<T>(work: () => T): T {
    const { journal, mode } = this.minion;
    const result = journal.masking(false, () => journal.within(this, () => this.located(work)));
    if (notesArms(mode) && this.tracer) journal.reached.push(...reachedBy(this.tracer.arms, this.job.secret));
    return result;
  }

  /** A file's first import finds the loader as that of many other files does, so it may have been run before. */
  protected override exportsOf(
    template: Template,
    visible: Variables | undefined,
    names: readonly string[],
  ): Value[] {
    const includes = visible && this.includesBefore(template);
    if (!includes) return super.exportsOf(template, visible, names);
    const earlier = includes.map(({ file }) => file);
    const run = (): Result => {
      const values = super.exportsOf(template, visible, names);
      const templates = [...this.templates.values()].filter((loaded) => !includes.includes(loaded));
      return { values, templates, record: this.record.own };
    };
    const finish = (values: readonly Value[]): boolean =>
      // The loader has those already, so nothing would tell that the result depends on them.
      earlier.every((file) => this.loads.get(file) === 'included') && this.finishTraced(values, earlier);
    const imported = this.minion.trace?.imported ?? [];
    const firstImported = imported.length;
    const situation = [
      template.file,
      this.saltenv,
      this.loading.syntax.key,
      this.strict ? 'strict' : '',
      template.name,
      this.job.tree.file(template.file)?.hash ?? null,
      ...this.record.own.values(),
      `${this.frame?.depth} ${includes.length}`,
      ...includes.map(({ name }) => name),
      ...names,
    ];
    const { values, templates, record } = replaysOf(this.minion).import({
      situation,
      scopes: [visible, this.given],
      tree: this.job.tree,
      program: template.program,
      run,
      finish,
    });
    // A replay tells of the file that first imported the map.
    for (let at = firstImported; at < imported.length; at++)
      imported[at] = { ...imported[at], by: this.job.file.path };
    for (const loaded of templates) {
      this.templates.set(loaded.name ?? '', loaded);
      if (this.job.secret) this.minion.loaded(this.job.tree.file(loaded.file), this.job.file);
    }
    this.record = new Variables(record, this.given);
    return [...values];
  }

  /** The other templates that are loaded, if each was only included, and once. Nothing for an import that must run. */
  private includesBefore(template: Template): Template[] | undefined {
    if (this.loads.has(template.file) || this.templates.get(template.name ?? '') !== template)
      return undefined;
    const includes: Template[] = [];
    for (const loaded of this.templates.values()) {
      if (loaded === template) continue;
      if (this.loads.get(loaded.file) !== 'included') return undefined;
      includes.push(loaded);
    }
    return includes;
  }

  /**
   * Tells the journal of an import's arms, which are those outside the `earlier` files, so that a replay does too. Says
   * whether a copy of `values` is as good as they are.
   */
  private finishTraced(values: readonly Value[], earlier: readonly string[]): boolean {
    if (!this.tracer) return true;
    const { arms, maps } = this.tracer;
    const { journal } = this.minion;
    const others = [this.job.file.path, ...earlier];
    journal.reached.push(...reachedBy(arms, this.job.secret).filter(({ file }) => !others.includes(file)));
    const hasPlaces = (text: string): boolean => text !== '' && !!(maps.mapOf(text) ?? maps.dataOf(text));
    return !journal.unknown && !unwatched(() => textsIn([...values])).some(hasPlaces);
  }

  protected load(name: string): Template | undefined {
    const path = this.resolve(name);
    if (path === undefined) return undefined;
    const tpldir = this.record.get('tpldir') ?? null;
    // A relative name is recorded as it was spelled, and leaves `tpldir` alone.
    const values = isRelative(name)
      ? Dict.of({ tplfile: name, tpldir, tpldot: str(tpldir).replaceAll('/', '.') })
      : loaderRecord(path);
    this.record = new Variables(values, this.given);
    const file = findFile(this.job.tree, path) ?? this.onMaster(path);
    this.minion.loaded(file, this.job.file);
    return file && !file.isEncrypted ? this.compiled(name, file, this.loading) : undefined;
  }

  /** Salt reads a full path from the master's disk. A checkout's pillar lies elsewhere, so we go by the path's end. */
  private onMaster(path: string): SourceFile | undefined {
    const [, root, rest] = (this.job.secret && /^(\/(?:[^/]+\/)*?[^/]*pillar[^/]*)\/(.+)$/.exec(path)) || [];
    const file = rest === undefined ? undefined : findFile(this.job.tree, rest);
    if (file) this.minion.warn('assumed_root', say`${root} is taken to be the master's pillar root`);
    return file;
  }

  /** The path that Salt's rule gives a name. */
  private resolve(name: string): string | undefined {
    if (!isRelative(name)) return name;
    const tpldir = this.record.get('tpldir');
    if (tpldir === undefined) return undefined;
    const path = normpath(`${str(tpldir)}/${name}`);
    return /^\.\.(\/|$)/.test(path) ? undefined : path;
  }

  private besideImporter(name: string): string {
    return normpath(`./${dirname(this.frame?.template.file ?? '')}/${name}`);
  }

  protected substitute(name: string): Template | undefined {
    if (!isRelative(name) || !this.minion.withAdditions) return undefined;
    const file = this.job.tree.file(this.besideImporter(name));
    if (!file) return undefined;
    this.minion.loaded(file, this.job.file);
    this.minion.warn('not_in_salt', say`stock Salt does not find ${name} from here: write ${file.path}`);
    return this.compiled(name, file, this.loading);
  }

  protected override standIn(name: string, isOptional: boolean): Template | Unknown | undefined {
    const { minion, job } = this;
    if (isComputed(name, minion.journal.unknown)) return minion.journal.unknown;
    const path = this.resolve(name);
    const root = job.secret ? 'pillar' : 'states';
    if (!path) return undefined;
    const own = findFile(job.tree, path) ?? this.onMaster(path);
    const gap = own ? gapIn(own, root) : findGap(minion, { tree: job.tree, paths: [path], root, isOptional });
    if (!gap) return undefined;
    const file = askForFile(minion, gap);
    return file instanceof Unknown ? file : this.compiled(name, file, this.loading);
  }

  protected notFound(name: string): Fault {
    const path = this.resolve(name);
    let reason = say``;
    if (name.startsWith('/')) reason = say`: Salt would look on the minion's own disk, which is out of reach`;
    else if (name.startsWith('salt://')) reason = say`: a template is named without salt://`;
    else if (path === undefined) {
      reason =
        this.record.get('tpldir') === undefined
          ? say`: there is no tpldir to start from`
          : say`: it leads out of the roots`;
    } else if (path !== name) reason = say`: Salt reads it as ${path}, from the tpldir of the latest import`;
    const suggestions = nearFiles(
      this.job.tree,
      isRelative(name) ? this.besideImporter(name) : name.replace('salt://', ''),
    );
    const beside = isRelative(name) ? this.job.tree.file(this.besideImporter(name)) : undefined;
    const where = searchedBy(this.job);
    return new Fault(
      'template_not_found',
      say`there is no template '${fact('template', name)}' in ${where}${reason}`,
      {
        exception: 'TemplateNotFound',
        suggestions: beside ? [beside.path] : suggestions,
      },
    );
  }

  protected override findBuiltin(kind: 'filter' | 'test', name: string): Builtin<never> | undefined {
    return super.findBuiltin(kind, name) ?? addedBuiltin(this.minion, kind, name);
  }

  protected globals(): Variables {
    return this.record;
  }

  protected fallback(name: string): Value | undefined {
    const global = GLOBALS.get(name) ?? addedBuiltin(this.minion, 'global', name);
    if (global) return new Bound(name, global, this);
    // Whether there is an addition depends on the file that is being rendered.
    if (PATH_VARIABLE_NAMES.includes(name)) this.minion.effect('stateful');
    const value = additionOf(this.minion, this.job, this.frame?.template.file ?? '', name);
    if (value !== undefined) warnOfAddition(this.minion, this.job, name);
    // A `context` that we know only in part may set any other name.
    return value ?? this.job.variables.unseen;
  }

  protected onLoad(load: Load): void {
    const { name, file } = load.template;
    this.loads.set(file, load.via === 'include' && !this.loads.has(file) ? 'included' : 'more');
    if (name !== null && isRelative(name) && file !== this.besideImporter(name)) {
      const detail = say`Salt loads ${file} for ${name}, not ${this.besideImporter(name)} beside this file: write the path that you mean in full`;
      this.minion.warn('relative_import', detail);
    }
    this.minion.trace?.loaded(load, this.job, this.place());
  }
}
