/**
 * The tree's own Python, on top of src/bridge.
 *
 *   folders.ts     which files each of Salt's loaders would see
 *   side.ts        a minion's or the master's modules in the worker, and what they may ask of the render
 *   functions.ts, renderers.ts, master.ts, builtins.ts   each kind of module
 *   utilities.ts   what stands in for `salt.utils`
 */

import { Interpreters, type Launch } from '../../bridge/interpreter.js';
import { Link } from '../../bridge/link.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Journal } from '../context/journal.js';
import type { RenderContext } from '../context/render-context.js';
import type { TreePython } from '../context/tree-python.js';
import { runBuiltin } from './builtins.js';
import { Folders, syncedSaltenvs } from './folders.js';
import { functionOf } from './functions.js';
import { runExtPillar, runTop } from './master.js';
import { rendererOf } from './renderers.js';
import { Side } from './side.js';

/** One attempt at a request. It has one worker, however many minions it renders for. */
class Attempt {
  private link: Link | undefined = undefined;
  /** A minion's contexts share one journal. */
  private readonly minions = new Map<Journal, Side>();
  private readonly masters = new Map<Journal, Side>();

  constructor(private readonly interpreters: Interpreters) {}

  sideOf(context: RenderContext): Side {
    const sides = context.secretFiles ? this.masters : this.minions;
    const known = sides.get(context.journal);
    if (known) return known;
    // The top files, which say what else to sync, may call modules themselves.
    const first = this.add(sides, context, ['base']);
    const saltenvs = context.secretFiles ? [] : syncedSaltenvs(context);
    return saltenvs.some((name) => name !== 'base') ? this.add(sides, context, saltenvs) : first;
  }

  finish(): void {
    this.link?.finish();
  }

  private add(sides: Map<Journal, Side>, context: RenderContext, saltenvs: readonly string[]): Side {
    const side = new Side(new Folders(context, saltenvs), () => {
      this.link ??= new Link(this.interpreters);
      return this.link;
    });
    sides.set(context.journal, side);
    return side;
  }
}

/** `master` has the keys `ext_pillar` and `master_tops`, whose arguments no template sees. Nothing starts before it is needed. */
export function treePython(launch: Launch, master: Dict): TreePython {
  const interpreters = new Interpreters(launch);
  let attempt: Attempt | undefined;
  const sideOf = (context: RenderContext): Side => (attempt as Attempt).sideOf(context);
  const sources = ((master.get('ext_pillar') ?? []) as Value[]).flatMap((entry) =>
    entry instanceof Dict ? entry.entries() : [],
  );
  return {
    during(work) {
      const outer = attempt;
      const own = new Attempt(interpreters);
      attempt = own;
      try {
        return work();
      } finally {
        attempt = outer;
        own.finish();
      }
    },
    function: (context, name) => functionOf(sideOf(context), context, name),
    builtin: (context, added, args, kwargs) => runBuiltin(sideOf(context), context, added, args, kwargs),
    renderer: (context, name) => rendererOf(sideOf(context), context, name),
    hasRenderers: (context) => sideOf(context).folders.modulesOf('renderers').length > 0,
    extPillar(context, entry, soFar) {
      const namesakes = context.site.snapshot.extPillar.filter(({ name }) => name === entry.name);
      const source = sources.filter(([name]) => name === entry.name)[namesakes.indexOf(entry)];
      return source && runExtPillar(sideOf(context), context, entry.name, source[1], soFar);
    },
    top(context, name) {
      const side = sideOf(context.forPillar(new Dict(), context.opts));
      return runTop(side, context, name, master.get('master_tops') ?? null);
    },
  };
}
