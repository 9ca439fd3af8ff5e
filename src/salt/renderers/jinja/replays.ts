/**
 * Each SLS of a formula imports the same map, and Salt runs it each time. Within one request we run it once,
 * and replay it wherever all that it read is the same. test/salt/replays.test.ts holds both to one result.
 */

import { unsupported } from '../../../base/fault.js';
import type { Variables } from '../../../jinja/runtime/context.js';
import { TemplateModule } from '../../../jinja/runtime/module.js';
import type { Template } from '../../../jinja/runtime/template.js';
import type { Dict } from '../../../python/values/dict.js';
import type { Value } from '../../../python/values/object.js';
import type { RenderContext } from '../../context/render-context.js';
import { saltObject } from '../../functions/salt-object.js';
import { SharedData } from './shared-data.js';

/** What an import gave, and how it left the loader. */
export interface Result {
  readonly values: Value[];
  readonly templates: readonly Template[];
  readonly record: Dict;
}

/** A variable that was looked for outside the imported file, in one of the import's scopes. */
interface Read {
  readonly scope: number;
  readonly name: string;
  readonly firstFolderOnly: boolean;
}

interface Recording {
  readonly shared: SharedData;
  readonly reads: readonly Read[];
  readonly seen: readonly (Value | undefined)[];
  readonly result: Result;
  readonly logs: readonly Dict[];
}

/** After this many recordings of one import, it is not worth another. */
const MOST_TRIES = 3;

const newReplays = (context: RenderContext): Replays => new Replays(context);

export function replaysOf(context: RenderContext): Replays {
  return context.once(newReplays);
}

/** Call before rendering many files. For one file, a recording would be wasted. */
export function enableReplays(context: RenderContext): void {
  replaysOf(context).enabled = true;
}

class Replays {
  enabled = false;
  private readonly imports = new Map<string, { tries: number; recordings: Recording[] }>();

  constructor(private readonly context: RenderContext) {}

  /** `situation` is all that the import depends on, beside `scopes` and the grains, pillar and opts. */
  import(situation: readonly Value[], scopes: readonly Variables[], run: () => Result): Result {
    const pointless = !this.enabled || this.context.trace;
    if (pointless || !situation.every((part) => typeof part === 'string')) return run();
    const key = JSON.stringify(situation);
    const known = this.imports.get(key) ?? { tries: 0, recordings: [] };
    this.imports.set(key, known);
    const fitting = known.recordings.find(
      ({ reads, seen, shared }) =>
        reads.every((read, i) => seenBy(read, scopes) === seen[i]) && shared.isCurrent(),
    );
    if (fitting) return this.replay(fitting);
    return ++known.tries > MOST_TRIES ? run() : this.record(scopes, run, known.recordings);
  }

  private replay({ shared, result, logs }: Recording): Result {
    for (const entry of logs) this.context.journal.addLog(entry);
    return copyOf(result, shared) as Result;
  }

  private record(scopes: readonly Variables[], run: () => Result, recordings: Recording[]): Result {
    const { context } = this;
    const shared = SharedData.of([context.grains, context.pillar, context.opts]);
    if (!shared) return run();
    const firstLog = context.journal.logs.length;
    const { effects } = context.journal;
    const { result, reads } = this.watching(scopes, run);
    const seen = reads.map((read) => seenBy(read, scopes));
    const salt = saltObject(context);
    const repeatable =
      context.journal.effects === effects &&
      seen.every((value) => value === undefined || value === salt || shared.covers(value)) &&
      shared.isCurrent();
    const kept = repeatable ? copyOf(result, shared) : undefined;
    if (kept)
      recordings.push({ shared, reads, seen, result: kept, logs: context.journal.logs.slice(firstLog) });
    return result;
  }

  private watching(scopes: readonly Variables[], run: () => Result): { result: Result; reads: Read[] } {
    const found = scopes.map(() => new Map<string, boolean>());
    for (const [scope, variables] of scopes.entries()) {
      variables.watcher = (name) => {
        const partly =
          this.context.journal.running?.frame?.template.program.firstFolderOnly.has(name) ?? false;
        found[scope].set(name, partly && found[scope].get(name) !== false);
      };
    }
    try {
      const result = run();
      const reads = found.flatMap((names, scope) =>
        Array.from(names, ([name, firstFolderOnly]) => ({ scope, name, firstFolderOnly })),
      );
      return { result, reads };
    } finally {
      for (const variables of scopes) variables.watcher = undefined;
    }
  }
}

function seenBy({ scope, name, firstFolderOnly }: Read, scopes: readonly Variables[]): Value | undefined {
  const value = scopes[scope].get(name);
  return firstFolderOnly && typeof value === 'string' ? value.split('/', 1)[0] : value;
}

function copyOf({ values, templates, record }: Result, shared: SharedData): Result | undefined {
  const copies = shared.copyAround(values);
  const copyTemplate = (template: Template): Template =>
    template.copy(template.module && new ReplayedModule(template.module.context, template.module.text));
  return copies && { values: copies, templates: templates.map(copyTemplate), record };
}

/**
 * A file that the map imported without context, which Jinja keeps for later imports. Its macros and variables
 * belong to the recorded run. Asking for one fails the request, which is then run again traced, without replays.
 */
class ReplayedModule extends TemplateModule {
  override getattr(): never {
    throw unsupported('a replayed import cannot give its variables');
  }
}
