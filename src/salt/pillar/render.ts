import { Fault, type Place } from '../../base/fault.js';
import { limits, overLimit, spend } from '../../base/limits.js';
import { truthy } from '../../python/operations/truth.js';
import { Dict } from '../../python/values/dict.js';
import type { Value } from '../../python/values/object.js';
import { renderSls } from '../context/jobs.js';
import type { RenderContext } from '../context/render-context.js';
import { firstEntry } from '../data/traverse.js';
import { type Faults, itemPlace, placeOf, startOf } from '../files/faults.js';
import { matchingSls } from '../files/globs.js';
import type { SourceFile, Tree } from '../files/site.js';
import { findSls, missingSls } from '../files/sls.js';
import type { Merging } from './merging.js';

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

/** Renders the SLS files of one pillar environment with their includes, as `Pillar.render_pstate` does. */
export class PillarRenderer {
  /** Each file's own data. A second include of a file gets this, without what that file includes. */
  private readonly rendered = new Map<string, Dict | undefined>();

  constructor(
    private readonly context: RenderContext,
    private readonly environment: PillarEnvironment,
    private readonly merging: Merging,
    private readonly faults: Faults,
  ) {}

  render(sls: string, wantedAt?: Place, defaults?: Dict, depth = 0): Dict | undefined {
    if (depth > limits().recursion)
      throw overLimit('recursion', 'pillar files include one another too deeply');
    const { tree, saltenv } = this.environment;
    const file = findSls(tree, sls);
    if (!file) {
      if (!this.environment.isOptional(sls))
        this.faults.add(missingSls(tree, { sls, saltenv }, wantedAt, 'pillar SLS'));
      return undefined;
    }
    const own = this.renderFile(sls, file, defaults);
    this.rendered.set(sls, own);
    const entries = own?.get('include');
    if (!own || entries === undefined) return own;
    if (!Array.isArray(entries)) {
      this.faults.report(`the include of the pillar SLS '${sls}' is not a list`, placeOf(own, 'include'));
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
      if (!include) {
        this.faults.report('an include is a name, or `name: {defaults, key}`', place);
        continue;
      }
      inForce = include.defaults ?? inForce;
      for (const name of this.resolve(include.pattern, sls, file)) {
        const data = this.rendered.has(name)
          ? this.rendered.get(name)
          : this.render(name, place, inForce, depth + 1);
        if (data?.size) parts.push(nest(data, include.key));
      }
    }
    if (!includesWin) parts.push(own);
    spend(parts.length);
    return parts.reduce((older, newer) => this.merging.merge(older, newer));
  }

  private renderFile(sls: string, file: SourceFile, defaults: Dict | undefined): Dict | undefined {
    const { tree: pillarTree, saltenv } = this.environment;
    try {
      const { data = null, text } = renderSls(this.context, {
        saltenv,
        sls,
        file,
        context: defaults,
        pillarTree,
      });
      this.context.secret(data);
      if (data instanceof Dict) return data;
      if (truthy(data ?? text ?? null)) {
        this.faults.report(`the pillar SLS '${sls}' does not render to a mapping`, startOf(file));
      }
    } catch (error) {
      if (error instanceof Fault) error.place ??= startOf(file);
      this.faults.add(error);
    }
    return undefined;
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

function parseInclude(entry: Value): Include | undefined {
  if (typeof entry === 'string') return { pattern: entry };
  const [pattern, options] = firstEntry(entry) ?? [];
  if (typeof pattern !== 'string' || !(options instanceof Dict)) return undefined;
  const key = options.get('key') ?? null;
  const defaults = options.get('defaults') ?? new Dict();
  if (!(defaults instanceof Dict) || (truthy(key) && typeof key !== 'string')) return undefined;
  return { pattern, defaults, key: typeof key === 'string' ? key : undefined };
}

function nest(data: Dict, key: string | undefined): Dict {
  return key ? key.split(':').reduceRight((inner, name) => new Dict().set(name, inner), data) : data;
}
