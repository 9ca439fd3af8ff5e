/** The pillar compiler: top.ts picks a minion's files, render.ts renders each, and merging.ts joins them. */

import { truthy } from '../../python/operations/truth.js';
import { Dict } from '../../python/values/dict.js';
import type { Value } from '../../python/values/object.js';
import { Faults } from '../files/faults.js';
import { expandSls } from '../files/globs.js';
import type { Environments } from '../files/site.js';
import type { Session } from '../session/session.js';
import { Merging } from './merging.js';
import { PillarRenderer } from './render.js';
import { readPillarTop } from './top.js';

/** The minion's pillar from the pillar roots and the git pillars. Fails with every file's fault in `errors`. */
export function compilePillar(session: Session): Dict {
  const { pillarRoots, gitPillars } = session.site.snapshot;
  const compiler = new PillarCompiler(session);
  const external = (): Dict => session.withPillar(new Dict(), () => compiler.fromGit(gitPillars));
  let pillar: Dict;
  if (truthy(session.opts.get('ext_pillar_first') ?? false)) {
    const first = external();
    pillar = compiler.merging.merge(
      first,
      session.withPillar(first, () => compiler.fromRoots(pillarRoots)),
    );
  } else {
    pillar = session.withPillar(new Dict(), () => compiler.fromRoots(pillarRoots));
    if (gitPillars.length > 0) pillar = compiler.merging.accumulate(pillar, external());
  }
  compiler.faults.throwIfAny();
  makePlain(pillar, new Set());
  return pillar;
}

class PillarCompiler {
  readonly faults = new Faults();
  readonly merging: Merging;
  private readonly pillarenv: string | undefined;

  constructor(private readonly session: Session) {
    const followsSaltenv = truthy(session.opts.get('pillarenv_from_saltenv') ?? false);
    this.pillarenv = session.pillarenv ?? (followsSaltenv ? session.requestedSaltenv : undefined);
    this.merging = new Merging(session.opts);
  }

  fromRoots(roots: Environments): Dict {
    const saltenv = this.session.requestedSaltenv ?? 'base';
    if (this.pillarenv) return this.compile(roots, [this.pillarenv]);
    if (this.merging.strategy === 'none') return this.compile(roots, [saltenv]);
    const names = roots.names().map((name) => (name === '__env__' ? saltenv : name));
    return this.compile(roots, [...new Set(['base', ...names])]);
  }

  /** git_pillar compiles each branch as a pillar of its own, whose top file speaks only for that branch. */
  fromGit(sources: readonly Environments[]): Dict {
    let pillar = new Dict();
    for (const source of sources) {
      for (const name of source.names()) {
        const saltenv =
          name === '__env__' ? (this.pillarenv ?? this.session.requestedSaltenv ?? 'base') : name;
        if (this.pillarenv && saltenv !== this.pillarenv) continue;
        const branch = {
          names: () => [saltenv],
          tree: (env: string) => (env === saltenv ? source.tree(env) : undefined),
        };
        pillar = this.merging.accumulate(pillar, this.compile(branch, [saltenv]));
      }
    }
    return pillar;
  }

  private compile(roots: Environments, topEnvironments: readonly string[]): Dict {
    const { session, merging, faults } = this;
    const { matches, optional } = readPillarTop(session, roots, topEnvironments, this.pillarenv, faults);
    let pillar = new Dict();
    for (const [saltenv, wanted] of matches) {
      const tree = roots.tree(saltenv);
      if (!tree) {
        // Salt always knows `base`, and passes over the names in it if it has no root.
        if (wanted.length > 0 && saltenv !== 'base') {
          faults.report(`there is no pillar environment '${saltenv}'`, wanted[0].place);
        }
        continue;
      }
      const isOptional = (sls: string): boolean => optional.has(`${saltenv}:${sls}`);
      const renderer = new PillarRenderer(session, { saltenv, tree, isOptional }, merging, faults);
      for (const { sls: pattern, place } of wanted) {
        for (const sls of expandSls(tree, pattern)) {
          const data = renderer.render(sls, place);
          if (data) pillar = merging.accumulate(pillar, data);
        }
      }
    }
    return pillar;
  }
}

/** The master sends the pillar as msgpack, which has no OrderedDict. */
function makePlain(value: Value, seen: Set<Value>): void {
  if (!(value instanceof Dict || Array.isArray(value)) || seen.has(value)) return;
  seen.add(value);
  if (value instanceof Dict) value.ordered = false;
  for (const item of value instanceof Dict ? value.values() : value) makePlain(item, seen);
}
