/**
 * Each SLS of a formula imports the same map, and Salt runs it each time. We run it once, and replay it wherever
 * all that it read is the same. test/salt/replays.test.ts holds both to one result.
 */

import { unsupported } from '../../../base/fault.js';
import { areIdentical } from '../../../base/identical.js';
import { say } from '../../../base/message.js';
import type { Context, Variables } from '../../../jinja/runtime/context.js';
import { TemplateModule } from '../../../jinja/runtime/module.js';
import type { Program, Template } from '../../../jinja/runtime/template.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { isWatched, type Look, tell } from '../../../semantics/values/watch.js';
import type { RenderContext } from '../../context/render-context.js';
import { reuseInAnyRelease } from '../../context/reuse.js';
import { RequestStore } from '../../files/reuse/store.js';
import type { Tree } from '../../files/site.js';
import { WatchedTree } from '../../files/watched-tree.js';

/** What an import gave, and how it left the loader. */
export interface Result {
  readonly values: readonly Value[];
  readonly templates: readonly Template[];
  readonly record: Dict;
}

type Loader = Pick<Result, 'templates' | 'record'>;

export interface Import {
  /** All that it depends on, beside what it reads. The file's path comes first. */
  readonly situation: readonly Value[];
  /** Where it finds the variables that it does not set itself. */
  readonly scopes: readonly Variables[];
  readonly tree: Tree;
  readonly program: Program;
  run(): Result;
  /** Called after a recorded `run`, whose result is kept only if this gives true. */
  finish(values: readonly Value[]): boolean;
}

/** An import that this request has made before. */
interface Met {
  readonly parts: readonly Value[];
  readonly key: string;
  misses: number;
}

const VARIABLE: Look<Variables> = { observe: (scope, name) => scope.get(name as string) };
/** Most maps take only the formula's root from `tpldir`, and so serve all of its folders. */
const FIRST_FOLDER: Look<Variables> = {
  observe(scope, name) {
    const value = scope.get(name as string);
    return typeof value === 'string' ? value.split('/', 1)[0] : value;
  },
};

/** An import that has missed so often in one request is not worth recording again. */
const MOST_MISSES = 3;
/** Bytes, roughly, for a loaded template beside its text. */
const TEMPLATE_SIZE = 256;

/** The maps whose replay a check has had to give up. */
const givenUp = new WeakSet<Program>();

/** A check has met a replayed import that it cannot use. Run it again: that map is then no longer replayed. */
export class ReplayGivenUp extends Error {}

const newReplays = (context: RenderContext): Replays => new Replays(context);

export function replaysOf(context: RenderContext): Replays {
  return context.memo(newReplays);
}

/** Call before rendering many files. For one file, a recording would be wasted. */
export function enableReplays(context: RenderContext): void {
  replaysOf(context).enabled = true;
}

class Replays {
  enabled = false;
  private readonly own = new RequestStore();
  /** By the first part of their situation. */
  private readonly met = new Map<Value, Met[]>();

  constructor(private readonly context: RenderContext) {}

  import({ situation, scopes, tree, program, run, finish }: Import): Result {
    const { context } = this;
    const pointless = !this.enabled || (context.trace && !this.servesCheck(program));
    const met = pointless ? undefined : this.meet(situation);
    if (!met || met.misses > MOST_MISSES) return run();
    // Only a watched tree tells which files the import loaded, which may be others in the next request.
    const store = (tree instanceof WatchedTree && context.store) || this.own;
    if (store === this.own && isWatched()) return run();
    let ran: Result | undefined;
    const { values, rest } = reuseInAnyRelease<Loader>(context, store, {
      key: met.key,
      roots: [tree, ...scopes],
      run: () => {
        met.misses++;
        ran = this.watching(scopes, run);
        const isOnce = !finish(ran.values);
        if (isOnce) met.misses = Infinity;
        return { values: ran.values, rest: ran, isOnce };
      },
      keep: (loader) => copyOf(loader, context.trace && program),
      sizeOf: (values, loader) => values.size() + sizeOf(loader),
    });
    return ran ?? { values, ...copyOf(rest, context.trace && program) };
  }

  /** The other traced renders follow each operation, and so does a check once a value is unknown. */
  private servesCheck(program: Program): boolean {
    const { mode, ledger, journal } = this.context;
    return mode === 'check' && !ledger && !journal.watcher && !journal.unknown && !givenUp.has(program);
  }

  /** Nothing unless the situation is all strings. Its key is spelled out only once. */
  private meet(situation: readonly Value[]): Met | undefined {
    const alike = this.met.get(situation[0]) ?? [];
    const parts = [...situation, this.context.setting];
    const known = alike.find((other) => areIdentical(other.parts, parts));
    if (known || !situation.every((part) => typeof part === 'string')) return known;
    const met = { parts, key: JSON.stringify(parts), misses: 0 };
    this.met.set(situation[0], [...alike, met]);
    return met;
  }

  private watching(scopes: readonly Variables[], run: () => Result): Result {
    const { journal } = this.context;
    for (const scope of scopes) {
      const watcher = (name: string): void => {
        const partly = journal.running?.frame?.template.program.firstFolderOnly.has(name);
        tell(scope, partly ? FIRST_FOLDER : VARIABLE, name);
      };
      scope.watcher = watcher;
    }
    try {
      return run();
    } finally {
      for (const scope of scopes) scope.watcher = undefined;
    }
  }
}

/** `traced` is the map, in a check. */
function copyOf({ templates, record }: Loader, traced: Program | undefined): Loader {
  const copy = (template: Template): Template =>
    template.copy(template.module && new ReplayedModule(template, template.module.text, traced));
  return { templates: templates.map(copy), record };
}

function sizeOf({ templates }: Loader): number {
  return templates.reduce((sum, { module }) => sum + TEMPLATE_SIZE + 2 * (module?.text.length ?? 0), 0);
}

/**
 * A file that the map imported without context, which Jinja keeps for later imports. Its macros and variables
 * belong to the recorded run. Asking for one fails the request, which is then run again traced, without replays.
 */
class ReplayedModule extends TemplateModule {
  constructor(template: Template, text: string, traced: Program | undefined) {
    // The real context would keep the whole recorded request alive.
    const context = {
      template: template.copy(undefined),
      // Each later import asks for this. A check cannot even use the text, which has lost its places.
      get parent(): Variables | undefined {
        if (!traced) return undefined;
        givenUp.add(traced);
        throw new ReplayGivenUp();
      },
    };
    super(context as Context, text);
  }

  override getattr(): never {
    throw unsupported(say`a replayed import cannot give its variables`);
  }

  override exports(): never {
    return this.getattr();
  }
}
