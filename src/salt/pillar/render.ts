import { Fault, type Place } from '../../base/fault.js';
import { limits, overLimit, spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { equals } from '../../semantics/operations/compare.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Unknown } from '../../semantics/values/types.js';
import { describeGap, findGap, gapIn } from '../context/elsewhere.js';
import { renderSls } from '../context/jobs.js';
import type { Gap } from '../context/journal.js';
import { throughCompileTemplate } from '../context/keywords.js';
import type { RenderContext } from '../context/render-context.js';
import { firstEntry } from '../data/traverse.js';
import { type Faults, itemPlace, placeOf, StateFault, startOf } from '../files/faults.js';
import { matchingSls } from '../files/globs.js';
import type { SourceFile, Tree } from '../files/site.js';
import { findSls, missingSls, pathsOfSls } from '../files/sls.js';
import { hideImports, importedSecrets } from './imports.js';
import type { Merging } from './merging.js';
import { explainInvisible, misplacedOption, warnOfInvisibleIndent } from './slips.js';
import { askForPart, unseenPart, watchBranches } from './unseen.js';

export interface PillarEnvironment {
  readonly saltenv: string;
  readonly tree: Tree;
  /** Whether the top file lets this SLS be missing. */
  isOptional(sls: string): boolean;
}

interface Include {
  readonly pattern: string;
  /** The colon path that the included data goes under. */
  readonly key?: string;
  /** Variables for the included file. */
  readonly defaults?: Dict;
}

/** The call whose answer is the data of a pillar SLS that is out of our reach. */
const PILLAR_SLS = 'pillar_sls';
const OF_RENDER_PSTATE = ['saltenv', 'sls', '_pillar_rend'];

/** Renders the SLS files of one pillar environment with their includes, as `Pillar.render_pstate` does. */
export class PillarRenderer {
  /** Each file's own data. A second include of a file gets this, without what that file includes. */
  private readonly rendered = new Map<string, Dict | undefined>();
  /** The `defaults` that each file was rendered with. */
  private readonly given = new Map<string, Dict | undefined>();

  constructor(
    private readonly context: RenderContext,
    private readonly environment: PillarEnvironment,
    private readonly merging: Merging,
    private readonly faults: Faults,
  ) {}

  render(sls: string, wantedAt?: Place, defaults?: Dict, depth = 0): Dict | undefined {
    if (depth > limits().recursion)
      throw overLimit('recursion', say`pillar files include one another too deeply`);
    const { tree } = this.environment;
    const file = findSls(tree, sls);
    if (!file) return this.absent(sls, wantedAt);
    const gap = gapIn(file, 'pillar');
    if (gap) return this.elsewhere(sls, gap, wantedAt);
    const own = this.renderFile(sls, file, defaults);
    this.rendered.set(sls, own);
    this.given.set(sls, defaults);
    const entries = own?.get('include');
    if (!own || entries === undefined) return own;
    if (!Array.isArray(entries)) {
      this.faults.report(say`the include of the pillar SLS '${sls}' is not a list`, placeOf(own, 'include'));
      return undefined;
    }
    own.delete('include');

    const includesWin = truthy(this.context.opts.get('pillar_includes_override_sls') ?? false);
    const parts = includesWin ? [own] : [];
    // In Salt, one entry's defaults stay in force for the plain entries after it.
    let inForce = defaults;
    for (const [index, entry] of entries.entries()) {
      const place = itemPlace(entries, index);
      const include = parseInclude(entry);
      const slip = misplacedOption(entry);
      if (!include) {
        this.faults.report(slip ?? say`an include is a name, or \`name: {defaults, key}\``, place);
        continue;
      }
      if (slip)
        this.context.warn(
          'under_indented',
          say`Salt ignores a part of an include of '${sls}': ${slip}`,
          place,
        );
      inForce = include.defaults ?? inForce;
      for (const name of this.resolve(include.pattern, sls, file)) {
        this.warnOfIgnoredDefaults(name, include, place);
        const data = this.rendered.has(name)
          ? this.rendered.get(name)
          : this.render(name, place, inForce, depth + 1);
        if (data?.size || data?.unseen) parts.push(nest(data, include.key, place));
      }
    }
    if (!includesWin) parts.push(own);
    spend(parts.length);
    return parts.reduce((older, newer) => this.merging.merge(older, newer));
  }

  private warnOfIgnoredDefaults(sls: string, { defaults }: Include, place: Place | undefined): void {
    if (!defaults?.size || !this.given.has(sls) || equals(defaults, this.given.get(sls) ?? null)) return;
    const detail = say`Salt renders the pillar SLS '${sls}' only once, so it ignores the defaults that a second include gives it`;
    this.context.warn('ignored_defaults', detail, place);
  }

  /** An SLS that is not in the roots may live elsewhere, or have a name that we could not work out. */
  private absent(sls: string, wantedAt: Place | undefined): Dict | undefined {
    const { context, environment } = this;
    const { unknown } = context.journal;
    if (unknown && sls.includes(Unknown.text)) return unseenPart(context, unknown.fun);
    const isOptional = environment.isOptional(sls);
    const gap = findGap(context, {
      tree: environment.tree,
      paths: pathsOfSls(sls),
      root: 'pillar',
      isOptional,
    });
    if (gap) return this.elsewhere(sls, gap, wantedAt);
    if (isOptional) return undefined;
    // Its name is often the host's. In the unknown value, it would keep a fleet from sharing any render.
    return this.orUnseen('a pillar SLS that is missing', () => {
      throw missingSls(environment.tree, { sls, saltenv: environment.saltenv }, wantedAt, 'pillar SLS');
    });
  }

  private elsewhere(sls: string, gap: Gap, wantedAt: Place | undefined): Dict | undefined {
    return this.orUnseen(PILLAR_SLS, () => {
      const data = askForPart(this.context, PILLAR_SLS, sls, wantedAt, describeGap(gap));
      if (data.unseen) this.context.journal.gaps.push({ ...gap, place: wantedAt });
      return data;
    });
  }

  private renderFile(sls: string, file: SourceFile, defaults: Dict | undefined): Dict | undefined {
    // With a dot it would pass for a function's name, which has to be masked.
    return this.orUnseen(`the pillar SLS '${sls.replaceAll('.', '/')}'`, () => {
      const { pillarFiles, pillarLoads, secretsFetched } = this.context.journal;
      const firstLoad = pillarLoads.length;
      try {
        pillarFiles.set(file.path, false);
        const data = this.dataOf(sls, file, defaults);
        const hasFetched = this.context.journal.secretsFetched > secretsFetched;
        const imported = importedSecrets(file, data ?? null, pillarLoads.slice(firstLoad), hasFetched);
        if (imported.length > 0) this.context.secret(imported);
        pillarFiles.set(file.path, true);
        warnOfInvisibleIndent(this.context, file);
        return data;
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        error.place ??= startOf(file);
        explainInvisible(error, file);
        hideImports(error, pillarLoads.slice(firstLoad));
        if (error.code === 'unsupported') return this.refused(sls, error);
        throw error;
      }
    });
  }

  private dataOf(sls: string, file: SourceFile, defaults: Dict | undefined): Dict | undefined {
    const { tree: pillarTree, saltenv } = this.environment;
    const passed = defaults && throughCompileTemplate(defaults, OF_RENDER_PSTATE);
    const [{ data = null, text }, unseen] = watchBranches(this.context, () =>
      renderSls(this.context, { saltenv, sls, file, pillarTree, ...passed }),
    );
    if (this.isDecryptedAsText(file)) this.context.secret(data);
    else this.context.pillarData({ data, file, sls });
    if (!(data instanceof Dict)) {
      if (!truthy(data ?? text ?? null)) return undefined;
      throw new StateFault(say`the pillar SLS '${sls}' does not render to a mapping`);
    }
    // The branch that we did not take most likely sets keys under those that the file has.
    for (const value of unseen ? data.values() : []) if (value instanceof Dict) value.unseen = unseen;
    if (unseen && (data.size === 0 || mayHaveMoreKeys(file.text(), data))) data.unseen = unseen;
    return data;
  }

  /** With a pipe such as `gpg|yaml`, any of the file's values may have been in a ciphertext. */
  private isDecryptedAsText(file: SourceFile): boolean {
    const [, shebang] = /^\ufeff?#!(.*)/.exec(file.text()) ?? [];
    return /\bgpg\b.*\|/.test(shebang ?? str(this.context.opts.get('renderer') ?? ''));
  }

  /** A file that only Salt can render is a call too, but one that fails with our refusal. */
  private refused(sls: string, refusal: Fault): Dict {
    try {
      const data = askForPart(this.context, PILLAR_SLS, sls, refusal.place);
      if (data.unseen) this.context.warn('unsupported', refusal.detail, refusal.place);
      return data;
    } catch (error) {
      if (!(error instanceof Fault) || error.code !== 'needs_answer') throw error;
      throw Object.assign(refusal, { members: error.members });
    }
  }

  /** Reports a failure, after which the file's data is unknown. Warnings then say that they depend on `what`. */
  private orUnseen(what: string, work: () => Dict | undefined): Dict | undefined {
    try {
      return work();
    } catch (error) {
      this.faults.add(error);
      return unseenPart(this.context, what);
    }
  }

  /** Salt looks for `.name` both at the root and beside the file, and takes every match of either. */
  private resolve(pattern: string, sls: string, file: SourceFile): string[] {
    const { tree } = this.environment;
    const folder = sls.split('.').slice(0, file.path.endsWith('/init.sls') ? undefined : -1);
    const name = pattern.startsWith('.') ? [...folder, pattern.slice(1)].join('.') : pattern;
    const atRoot = pattern.replace(/^\.+/, '').replaceAll('/', '.');
    const names = [...matchingSls(tree, atRoot), ...matchingSls(tree, name)];
    return names.length > 0 ? names : [name];
  }
}

/** Whether the file's text has a key at the margin that `data` lacks, or includes files that may bring any. */
function mayHaveMoreKeys(text: string, data: Dict): boolean {
  const keys = text.matchAll(/^(?!\{[%#])([^\s#-][^:\n]*):(?=\s|$)/gm);
  return data.has('include') || [...keys].some(([, key]) => !data.has(key.replace(/^['"]|['"]$/g, '')));
}

function parseInclude(entry: Value): Include | undefined {
  if (typeof entry === 'string') return { pattern: entry };
  const [pattern, options] = firstEntry(entry) ?? [];
  if (typeof pattern !== 'string' || !(options instanceof Dict)) return undefined;
  const key = options.get('key') ?? null;
  const defaults = options.get('defaults') ?? new Dict();
  if (!(defaults instanceof Dict) || (truthy(key) && typeof key !== 'string')) return undefined;
  return { pattern, defaults, key: typeof key === 'string' ? key : undefined };
}

function nest(data: Dict, key: string | undefined, place: Place | undefined): Dict {
  return (key ? key.split(':') : []).reduceRight((inner, name) => {
    const outer = Dict.single(name, inner);
    if (place) outer.setOrigin(name, { source: 'file', place });
    return outer;
  }, data);
}
